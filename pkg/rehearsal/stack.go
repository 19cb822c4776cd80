package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/workcopy"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/engine"
)

// stack is one side of a rehearsal, copied, sealed and initialised.
type stack struct {
	*rehearsal
	sandbox   sandbox.Sandbox
	terraform *tfexec.Terraform
	planFile  string
	providers map[string]string
	omitted   []Omission

	planOptions  []tfexec.PlanOption
	applyOptions []tfexec.ApplyOption
}

const (
	// stopGrace is how long an interrupted engine may take to end. It has nothing worth saving.
	stopGrace = 5 * time.Second
	// longestTempDir leaves room for the name of a provider's socket, whose path has 108 bytes.
	longestTempDir = 80
)

func (r *rehearsal) newStack(ctx context.Context, dir, ref string, state []byte) (*stack, error) {
	s := &stack{rehearsal: r, planFile: filepath.Join(r.scratch, "tfplan")}
	var err error
	// Both sides use one path, so that path.cwd and abspath() do not differ between them.
	root := filepath.Join(r.scratch, "copy")
	if err := os.RemoveAll(root); err != nil {
		return nil, err
	}
	if ref != "" {
		s.sandbox.Copy, err = workcopy.NewAtRef(ctx, root, dir, ref)
	} else if err = checkStack(dir); err == nil {
		s.sandbox.Copy, err = workcopy.New(root, dir)
	}
	if err != nil {
		return nil, err
	}
	if err := s.placeState(state); err != nil {
		return nil, err
	}
	if err := s.passVariables(); err != nil {
		return nil, err
	}
	return s, s.initialise(ctx)
}

func (s *stack) placeState(state []byte) error {
	name := "terraform.tfstate"
	if s.Workspace != defaultWorkspace {
		name = filepath.Join("terraform.tfstate.d", s.Workspace, name)
	}
	s.sandbox.State = filepath.Join(s.sandbox.Copy.Dir, name)
	s.secrets.addState(state)
	return errors.Join(
		s.sandbox.Copy.Write(filepath.Join(".terraform", "environment"), []byte(s.Workspace)),
		s.sandbox.Copy.Write(name, state),
	)
}

func (s *stack) initialise(ctx context.Context) (err error) {
	if s.terraform, err = tfexec.NewTerraform(s.sandbox.Copy.Dir, s.Engine); err != nil {
		return err
	}
	if err := errors.Join(s.terraform.SetWaitDelay(stopGrace), s.setEnv(sandbox.DownloadEnv())); err != nil {
		return err
	}
	s.omitted, err = s.sandbox.Prepare(
		func() error { return explainInit("cannot get the stack's modules", s.terraform.Get(ctx)) },
		func() error { return explainInit("cannot initialise the stack", s.install(ctx)) },
	)
	if err != nil {
		return err
	}
	if s.providers, err = s.sandbox.Providers(); err != nil {
		return err
	}
	// HOME is for file("~/.ssh/id_rsa.pub"). The simulator's variables switch off every way of
	// signing in that would look there.
	return s.setEnv(engine.Env(s.azure.Env(), map[string]string{"HOME": os.Getenv("HOME")}))
}

func (s *stack) install(ctx context.Context) error {
	err := s.terraform.Init(ctx, tfexec.Get(false))
	if err != nil && strings.Contains(squeeze(err.Error()), "does not match configured version constraint") {
		s.progress("The lock file is older than the version constraints, so upgrading the providers in the copy")
		return s.terraform.Init(ctx, tfexec.Get(false), tfexec.Upgrade(true))
	}
	return err
}

func (s *stack) setEnv(env map[string]string) error {
	env = engine.Env(env, s.marker())
	if len(s.scratch) <= longestTempDir {
		env["TMPDIR"] = s.scratch
	}
	return s.terraform.SetEnv(env)
}

// engineName returns the program's name and version.
func (s *stack) engineName(ctx context.Context) string {
	s.terraform.SetStdout(io.Discard)
	version, _, err := s.terraform.Version(ctx, false)
	if err != nil {
		return filepath.Base(s.Engine)
	}
	return fmt.Sprint(filepath.Base(s.Engine), " ", version)
}

// apply applies the last plan, and returns its errors.
func (s *stack) apply(ctx context.Context) []string {
	diagnostics, err := s.runLogged(ctx, func(ctx context.Context, log io.Writer) error {
		return s.terraform.ApplyJSON(ctx, log, append(s.applyOptions, tfexec.DirOrPlan(s.planFile))...)
	})
	if state, err := os.ReadFile(s.sandbox.State); err == nil {
		s.secrets.addState(state)
	}
	return failures(diagnostics, err)
}
