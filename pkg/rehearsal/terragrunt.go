package rehearsal

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/terragrunt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/workcopy"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/userfile"
)

// copySide copies the code in dir, as it is or at a git ref. A Terragrunt unit becomes the plain
// stack that Terragrunt would run.
func (s *stack) copySide(ctx context.Context, dir, ref string) (err error) {
	// Both sides use one path, so that path.cwd and abspath() do not differ between them.
	root, unitRoot := filepath.Join(s.scratch, "copy"), filepath.Join(s.scratch, "unit")
	for _, old := range []string{root, unitRoot} {
		if err := os.RemoveAll(old); err != nil {
			return err
		}
	}
	isUnit := terragrunt.IsUnit(dir)
	if ref != "" {
		if s.code, err = workcopy.NewAtRef(ctx, root, dir, ref); err == nil {
			isUnit = terragrunt.IsUnit(s.code.Dir)
		}
	} else if err = checkStack(dir); err == nil && !isUnit {
		s.code, err = workcopy.New(root, dir)
	}
	if s.sandbox.Copy = s.code; err != nil || !isUnit {
		return err
	}

	dir = physical(dir)
	reader := &terragrunt.Reader{Base: dir}
	if ref != "" {
		reader.Root = strings.TrimSuffix(s.code.Dir, dir)
	}
	unit, err := reader.Load(dir)
	if err != nil {
		return err
	}
	s.unit, err = unit.NewStack(unitRoot, filepath.Join(s.scratch, "source"), func(dir string) error {
		s.progress("Downloading the unit's source")
		_, err := runner.Runner{Engine: s.Engine, Dir: dir, Mark: s.scratch}.Run(ctx, "get")
		return s.explainInit(err)
	})
	if err != nil {
		return err
	}
	if s.sandbox.Copy = s.unit.Copy; ref == "" {
		s.code = s.unit.Copy
	}
	return nil
}

// passUnit gives the copy the values that Terragrunt would. Those of --var-file and --var follow.
func (s *stack) passUnit(declared map[string]declaration) error {
	types := map[string]cty.Type{}
	for name, d := range declared {
		types[name] = d.kind
	}
	given, err := s.unit.Variables(types)
	if err != nil {
		return err
	}
	if err := s.passEnvironment(declared, given.Environment); err != nil {
		return err
	}
	for _, argument := range given.Arguments {
		if argument.File == "" {
			err = s.passAssignment(assignment{argument.Name, argument.Value}, declared)
		} else if text, unread := userfile.Read(argument.File, maxVarFileSize); unread != nil {
			err = unread
		} else {
			err = s.passVarFile(filepath.Base(argument.File), text, declared)
		}
		if err != nil {
			return err
		}
	}
	s.omitted = s.unit.LeftOut
	for _, origin := range s.unit.StandIns() {
		s.omitted = append(s.omitted, Omission{What: origin.Address, Where: origin.Where, Why: origin.Why})
	}
	return nil
}
