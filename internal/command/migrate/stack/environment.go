package stack

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// Deployment is one environment of the stack's code, as the user names it.
type Deployment struct {
	// Name is what the report calls it.
	Name string
	// State is nil if it is not deployed, or if its state is not at hand.
	State *tfstate.State
	// VarFiles are paths from the working folder, in the order of -var-file.
	VarFiles []string
	// Inputs are those of a Terragrunt unit, and otherwise nil.
	Inputs *config.Environment
}

// Environment is a Deployment with its variable files read.
type Environment struct {
	*config.Environment
	State *tfstate.State
	// Snapshots may hold its clusters.
	Snapshots []*armsim.Snapshot
	// Clusters are those of its state that the migration is about.
	Clusters []tfstate.Resource
	// Edited describes the values that this run sets for it.
	Edited []string

	// bodies holds the snapshots' clusters by their ids in lower case.
	bodies map[string]armsim.Object
	// bySite holds the state's resources by their module's address without keys.
	bySite map[string][]tfstate.Resource
	// byRoot holds the state's resources by their module and the first name of a reference to them.
	byRoot map[[2]string][]tfstate.Resource
}

// LoadEnvironments reads the variable files, those that nobody named included.
func (s *Stack) LoadEnvironments(options Options) error {
	given := options.Environments
	if len(given) == 0 {
		given = []Deployment{{State: options.State, VarFiles: options.VarFiles}}
	}
	automatic := s.automaticVarFiles()
	for _, from := range given {
		env := cmp.Or(from.Inputs, &config.Environment{})
		env.Name, env.Described = from.Name, len(options.Environments)+len(options.VarFiles) > 0
		for _, path := range from.VarFiles {
			file, err := s.loadVarFile(path)
			if err != nil {
				return err
			}
			env.VarFiles = append(env.VarFiles, file)
		}
		s.Environments = append(s.Environments, &Environment{Environment: env, State: from.State, Snapshots: options.Snapshots})
	}
	config.ReadVarFiles(automatic, s.allEnvironments()...)
	for _, file := range s.otherVarFiles() {
		s.Hints = append(s.Hints, &config.Environment{Name: file.Name, VarFiles: []*tfsource.File{file}})
	}
	config.ReadVarFiles(automatic, s.Hints...)
	return nil
}

// SetOwn gives a variable a value in this environment alone.
func (env *Environment) SetOwn(variable, expr, reason string) *tfsource.Node {
	setting := env.Own.Add(variable, expr)
	setting.Comment(reason)
	env.Edited = append(env.Edited, variable+" = "+expr)
	return setting
}

func (s *Stack) loadVarFile(path string) (*tfsource.File, error) {
	resolved, err := userfile.RealPath(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the variable file %s does not exist; give its path from the working folder", path)
	}
	if err != nil {
		return nil, err
	}
	file, err := s.Files.Load(resolved)
	if err != nil {
		return nil, err
	}
	if isState := file.Member("terraform_version") != nil && file.Member("lineage") != nil; isState || len(file.Nested()) > 0 {
		return nil, fmt.Errorf("%s is not a variable file; name one that you pass to terraform with -var-file", path)
	}
	return file, nil
}

// automaticVarFiles reads the files that Terraform loads unasked, in its order.
func (s *Stack) automaticVarFiles() []*tfsource.File {
	var files []*tfsource.File
	for _, name := range config.AutoVarFiles(s.Root.Dir) {
		path := filepath.Join(s.Root.Dir, name)
		if file, err := s.Files.Load(path); err == nil {
			files = append(files, file)
		} else if userfile.HasContent(path) {
			s.AtLine(true, "", 0, fmt.Sprintf("The values in %s were not taken into account: %v", name, err))
		}
	}
	return files
}

// otherVarFiles finds the variable files that nobody named. They are read and never edited.
func (s *Stack) otherVarFiles() []*tfsource.File {
	var files []*tfsource.File
	isVariable := func(setting *tfsource.Node) bool { return s.Root.Variables[setting.Name].Block != nil }
	s.Walk(func(path string) {
		// Beside other code, a file belongs to that code.
		dir := filepath.Dir(path)
		if !strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".tfvars") || dir != s.Root.Dir && config.HoldsConfig(dir) {
			return
		}
		if file, err := s.Files.Peek(path); err == nil && slices.ContainsFunc(file.Attrs(), isVariable) {
			files = append(files, file)
		}
	})
	return files
}

// OthersDeployed allows for a single variable file that nobody named, which may well belong to the state that was given.
func (s *Stack) OthersDeployed() bool {
	return len(s.Hints) > 1 || len(s.Hints) == 1 && s.Environments[0].Described
}

// HasState reports whether any environment has one.
func (s *Stack) HasState() bool {
	return slices.ContainsFunc(s.Environments, func(env *Environment) bool { return env.State != nil })
}

// LacksAState reports whether an environment may be deployed, and has no state. An --env without one says that it is not.
func (s *Stack) LacksAState() bool {
	return slices.ContainsFunc(s.Environments, func(env *Environment) bool { return env.State == nil && (s.InTree || env.Name == "") })
}
