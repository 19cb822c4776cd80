package rehearsal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/workcopy"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// stack is one side of a rehearsal, copied, sealed and initialised.
type stack struct {
	*rehearsal
	// isOld is set for the code that From names.
	isOld   bool
	sandbox sandbox.Sandbox
	runner  runner.Driver
	attempts
	lastPlan  *plan
	providers map[string]string
	// cut is what the sandbox has left out.
	cut []Omission
	// code is where the side has its own version of a --var-file, and unit is set for a Terragrunt unit.
	code *workcopy.Copy
	unit *terragrunt.Run
	// unitStandIns are the values that the unit takes from outside its files.
	unitStandIns []StandIn
	// excused has the reason for not judging a change, by its address.
	excused map[string]string
	// judged has the digests of the changes in the plan that is judged.
	judged map[string]string

	declared map[string]declaration
	// planVarFiles and applyVarFiles are given to the engine by name.
	planVarFiles, applyVarFiles []string
}

// longestTempDir leaves room for the name of a provider's socket, whose path has 108 bytes.
const longestTempDir = 80

// side is the folder of whichever side is at work. Both use one path, so that path.cwd and
// abspath() do not differ between them.
func (r *rehearsal) side(name string) string { return filepath.Join(r.scratch, "side", name) }

// swapSides puts the side that waits in the place of the one at work.
func (r *rehearsal) swapSides() error {
	active, waiting, between := r.side(""), filepath.Join(r.scratch, "waiting"), filepath.Join(r.scratch, "between")
	return errors.Join(os.MkdirAll(active, 0o700), os.MkdirAll(waiting, 0o700),
		os.Rename(active, between), os.Rename(waiting, active), os.Rename(between, waiting))
}

func (s *stack) planFile() string { return filepath.Join(s.scratch, "tfplan") }

func (s *stack) prepare(ctx context.Context, dir, ref string) error {
	if err := s.copySide(ctx, dir, ref); err != nil {
		return asBrokenCode(err)
	}
	if err := s.placeState(s.State); err != nil {
		return err
	}
	if err := s.passVariables(ctx); err != nil {
		return asBrokenCode(err)
	}
	return s.initialise(ctx)
}

// startFrom gives the prepared new code the old code's state, and the obstacles that were met there.
func (s *stack) startFrom(ctx context.Context, old *oldSide) (err error) {
	if err := s.placeState(old.State); err != nil {
		return err
	}
	if s.cut, err = s.sandbox.Restart(); err != nil {
		return err
	}
	for name, content := range old.Written {
		// None may add code or values behind the sandbox's back. If one cannot be written, the plan creates it.
		if !isFile(filepath.Join(s.sandbox.Copy.Dir, name)) && !tfsource.IsConfig(filepath.Base(name)) && !strings.Contains(name, ".tfvars") {
			_ = s.sandbox.Copy.Write(name, content)
		}
	}
	for source := range old.Providers {
		// The engine needs a provider to destroy what the code has dropped.
		if s.providers[source] == "" {
			if err := s.runner.Install(ctx, &s.sandbox); err != nil {
				return s.explainInit(err)
			}
			s.providers, err = s.sandbox.Providers()
			return err
		}
	}
	return nil
}

func (s *stack) leftOut() []Omission {
	if s.unit == nil {
		return s.cut
	}
	return append(lines(s.unit.LeftOut, func(o terragrunt.Omission) Omission { return Omission(o) }), s.cut...)
}

func (s *stack) placeState(state []byte) error {
	name := "terraform.tfstate"
	if s.Workspace != config.DefaultWorkspace {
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
	// HOME is for file("~/.ssh/id_rsa.pub"). The simulator's variables switch off every way of
	// signing in that would look there.
	env := map[string]string{"HOME": os.Getenv("HOME")}
	if len(s.scratch) <= longestTempDir {
		env["TMPDIR"] = s.scratch
	}
	if s.isOld {
		// So that the preview of azurerm 5 can be rehearsed as a move from 4.
		env[engine.PreviewVariable] = ""
	}
	s.sandbox.Rehearsal, s.sandbox.Maker, s.sandbox.Assume = true, s.maker(), s.assumptions
	s.sandbox.Exclude, s.sandbox.Substitute = s.Exclude, s.Substitute
	// Had the old code done without azapi, the new code would create all that it manages.
	s.sandbox.WithoutAzapi = s.withoutAzapi
	s.sandbox.Hold, s.sandbox.NoImport = map[string]bool{}, map[string]bool{}
	s.runner, err = runner.NewDriver(runner.Runner{Engine: s.Engine, Dir: s.sandbox.Copy.Dir, Azure: s.azure.Env(), Env: env, Mark: s.scratch})
	if err != nil {
		return err
	}
	if s.cut, err = s.runner.Prepare(ctx, &s.sandbox, s.upgradeIfOutgrown); err != nil {
		return asBrokenCode(s.explainInit(err))
	}
	s.withoutAzapi = s.sandbox.WithoutAzapi
	s.providers, err = s.sandbox.Providers()
	return err
}

func (s *stack) upgradeIfOutgrown(err error) bool {
	if !strings.Contains(squeeze(err.Error()), "does not match configured version constraint") {
		return false
	}
	s.progress("The lock file is older than the version constraints, so upgrading the providers in the copy")
	return true
}
