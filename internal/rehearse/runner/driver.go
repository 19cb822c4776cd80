package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
)

// applyParallelism lets the provider's fixed pauses overlap. The simulator has no rate limit.
const applyParallelism = 128

// noPrompts makes git and ssh fail where they would ask. terraform-exec starts the engine in a
// background process group, in which a question at the terminal would hang for ever.
var noPrompts = map[string]string{"GIT_TERMINAL_PROMPT": "0", "SSH_ASKPASS_REQUIRE": "force"}

// Driver runs one command at a time through terraform-exec.
type Driver struct {
	// Watch, if set, is told of each event in the log of a plan or an apply as it happens.
	Watch func(Event)

	runner    Runner
	terraform *tfexec.Terraform
}

// NewDriver drops from r.Env what terraform-exec keeps to itself, such as TF_VAR_* and TF_LOG.
func NewDriver(r Runner) (Driver, error) {
	terraform, err := tfexec.NewTerraform(r.Dir, r.Engine)
	if err == nil {
		// This fails only on Windows, where an interrupt kills at once.
		_ = terraform.SetWaitDelay(stopGrace)
	}
	return Driver{runner: r, terraform: terraform}, err
}

// Get downloads the stack's modules.
func (d Driver) Get(ctx context.Context) error {
	return d.command(ctx, "get", func(io.Writer) error { return d.terraform.Get(ctx) }).quietly()
}

// Prepare seals the copy, and installs its modules and the providers that may run. If init fails
// with an error that needsUpgrade accepts, it runs once more with -upgrade.
func (d Driver) Prepare(ctx context.Context, box *sandbox.Sandbox, needsUpgrade func(error) bool) ([]sandbox.Omission, error) {
	return box.Prepare(func() error { return d.Get(ctx) }, func() error {
		err := d.initialise(ctx, false)
		if err != nil && needsUpgrade(err) {
			return d.initialise(ctx, true)
		}
		return err
	})
}

// Install adds the providers that a prepared copy's state has come to need.
func (d Driver) Install(ctx context.Context, box *sandbox.Sandbox) error {
	return box.Install(func() error { return d.initialise(ctx, false) })
}

func (d Driver) initialise(ctx context.Context, upgrade bool) error {
	return install(d.command(ctx, "init", func(io.Writer) error {
		return d.terraform.Init(ctx, tfexec.Get(false), tfexec.Upgrade(upgrade))
	}))
}

// Version returns the engine's.
func (d Driver) Version(ctx context.Context) (text string, err error) {
	err = d.command(ctx, "version", func(io.Writer) error {
		version, _, err := d.terraform.Version(ctx, false)
		if err == nil {
			text = version.String()
		}
		return err
	}).quietly()
	return text, err
}

// Validate returns the errors that show without a plan.
func (d Driver) Validate(ctx context.Context) ([]Diagnostic, error) {
	var text bytes.Buffer
	// The decoded diagnostics lack their addresses.
	err := d.command(ctx, "validate", func(io.Writer) error {
		_, err := d.terraform.Validate(ctx)
		return err
	})(&text, io.Discard)
	var log Log
	if err == nil {
		err = json.NewDecoder(&text).Decode(&log)
	}
	return log.Errors(), err
}

// Plan saves a plan in file. The error is for a failure that the log's errors do not explain.
func (d Driver) Plan(ctx context.Context, file string, varFiles ...string) (*Plan, error) {
	options := []tfexec.PlanOption{tfexec.Out(file), tfexec.Lock(false)}
	for _, path := range varFiles {
		options = append(options, tfexec.VarFile(path))
	}
	p := &Plan{File: file, show: func(ctx context.Context) command {
		// The text is what counts: the decoded plan lacks members, and rounds large numbers.
		return d.command(ctx, "show", func(io.Writer) error {
			_, err := d.terraform.ShowPlanFile(ctx, file)
			return err
		})
	}}
	return p, p.save(d.Watch, d.command(ctx, "plan", func(log io.Writer) error {
		changes, err := d.terraform.PlanJSON(ctx, log, options...)
		p.Empty = err == nil && !changes
		return err
	}))
}

// Apply applies a saved plan. The error is for a failure that the log's errors do not explain.
func (d Driver) Apply(ctx context.Context, planFile string, varFiles ...string) (Log, error) {
	options := []tfexec.ApplyOption{tfexec.DirOrPlan(planFile), tfexec.Parallelism(applyParallelism)}
	for _, path := range varFiles {
		options = append(options, tfexec.VarFile(path))
	}
	return logged(d.Watch, d.command(ctx, "apply", func(log io.Writer) error { return d.terraform.ApplyJSON(ctx, log, options...) }))
}

func (d Driver) command(ctx context.Context, name string, call func(stdout io.Writer) error) command {
	return d.runner.supervised(ctx, []string{name}, func(stdout, stderr io.Writer) error {
		env := d.runner.Environment(name)
		plainPlugins := env[engine.PlainPluginsVariable] != ""
		env = tfexec.CleanEnv(env)
		maps.Copy(env, noPrompts)
		if err := errors.Join(d.terraform.SetEnv(env), d.terraform.SetDisablePluginTLS(plainPlugins)); err != nil {
			return err
		}
		d.terraform.SetStdout(stdout)
		d.terraform.SetStderr(stderr)
		return call(stdout)
	})
}
