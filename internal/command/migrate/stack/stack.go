// Package stack is what the rules of a migration work on: a configuration, its calls of the retired
// module and of this one, and the clusters that each has in each environment.
package stack

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/result"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/retired"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/target"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/modulesource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/edit"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// GeneratedFile takes the blocks that a migration adds to a module.
const GeneratedFile = "holdfast_migration.tf"

// Stack is a root module and the local modules that it calls, while they are migrated.
type Stack struct {
	*config.Tree
	*result.Findings
	Files  *edit.Files
	Target target.Target
	// Retired call the retired module, and Migrated this one. Submodules call a folder under this module's modules/.
	Retired, Migrated, Submodules []*Call
	Environments                  []*Environment
	// Hints stand for the variable files that no environment names. They show what else a variable may be.
	Hints []*config.Environment
	// InTree is set for a Terragrunt unit, and for a local module that units run.
	InTree bool
	// Converted is the cluster resource that this run turns into a call, if any, and Folded are the pools that go with it.
	Converted *tfsource.Node
	Folded    []*tfsource.Node

	byBlock map[*config.Call]*Call
	// moved maps the from of each moved block in the root module to its to, and movedFrom is the reverse.
	moved, movedFrom map[string]string
	// takenOver lists the resources that this run adds to the root module.
	takenOver []string
}

// New returns a stack that has no module yet.
func New(files *edit.Files, to target.Target) *Stack {
	s := &Stack{Findings: &result.Findings{}, Files: files, Target: to, byBlock: map[*config.Call]*Call{}}
	s.Tree = &config.Tree{Open: files.Load, Follow: s.follow}
	return s
}

// Open returns the stack in a folder, as it was before any run that was cut short, with no module yet.
func Open(root string, to target.Target) (*Stack, error) {
	files, err := edit.Open(root, "migrate")
	return New(files, to), err
}

// Read is Open with the root module and the local modules that it calls.
func Read(root string, to target.Target) (*Stack, error) {
	s, err := Open(root, to)
	if err == nil {
		_, err = s.Load(root)
	}
	if err == nil {
		err = s.FindPaths()
	}
	return s, err
}

// follow sorts a call, and leads on to the user's own local modules alone.
func (s *Stack) follow(block *config.Call) ([]string, error) {
	c, source := s.Call(block), block.Text("source")
	c.Folder, c.Ours = s.Target.FolderOf(source, c.Module.Dir)
	switch c.Origin = retired.ParseSource(source); {
	case c.Origin != nil:
		s.Retired = append(s.Retired, c)
	case c.Ours && strings.HasPrefix(c.Folder, "modules/"):
		s.Submodules = append(s.Submodules, c)
	case c.Ours:
		s.Migrated = append(s.Migrated, c)
	case modulesource.IsLocal(source):
		dir, err := userfile.RealPath(filepath.Join(c.Module.Dir, config.LocalPath(source)))
		if err != nil || !userfile.IsFolder(dir) {
			return nil, fmt.Errorf("%s: the folder %s does not exist; run migrate in a complete checkout", c.Attr("source").Position(), source)
		}
		return []string{dir}, nil
	}
	return nil, nil
}

// Call returns what the migration knows of a module block.
func (s *Stack) Call(block *config.Call) *Call {
	if s.byBlock[block] == nil {
		s.byBlock[block] = &Call{Call: block}
	}
	return s.byBlock[block]
}

// Calls returns every module block of the stack.
func (s *Stack) Calls() (calls []*Call) {
	for _, mod := range s.Modules {
		for _, block := range mod.Calls {
			calls = append(calls, s.Call(block))
		}
	}
	return calls
}

// CallsEither reports whether the stack calls the retired module or this one, or is about to.
func (s *Stack) CallsEither() bool { return len(s.Retired)+len(s.Migrated) > 0 || s.Converted != nil }

// Generate adds blocks to the module's file of generated code.
func (s *Stack) Generate(mod *config.Module, code string) {
	s.Files.Append(filepath.Join(mod.Dir, GeneratedFile), code)
}

// Walk visits the files in and below the stack's folder that are not among its own.
func (s *Stack) Walk(visit func(path string)) {
	// The function returns no error.
	_ = filepath.WalkDir(s.Files.Root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			// A folder that cannot be read is no part of the stack, which has loaded.
			return fs.SkipDir
		case entry.IsDir() && path != s.Files.Root && (strings.HasPrefix(entry.Name(), ".") || target.IsThisModule(path)):
			return fs.SkipDir
		case entry.Type().IsRegular() && s.Files.Loaded(path) == nil:
			visit(path)
		}
		return nil
	})
}

// Installed returns the modules that terraform init has listed, or none if its list is damaged, since that is only a clue.
func (s *Stack) Installed() []config.Installed {
	installed, _ := config.ReadInstalled(s.Files.Root, config.DataDir(s.Files.Root))
	return installed
}
