// Package migrate moves a stack from the retired module Azure/aks/azurerm, releases 4 to 11, to
// this module. Plan reads the code and works out every edit; the result's Write saves them. Neither
// runs Terraform, reaches Azure or changes a state. docs/migrating.md lists the rules for users.
package migrate

import (
	"fmt"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/bare"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/inspect"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/result"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/target"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/translate"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/units"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
)

type (
	// Options name the stack and the module that it moves to.
	Options = stack.Options
	// Environment is one of the stack's deployments.
	Environment = stack.Deployment
	// Migration holds the edits and the findings.
	Migration = result.Result
	// Report is what the command prints.
	Report = result.Report
)

// Plan reads the stack and works out the edits, without making any.
func Plan(options Options) (*Migration, error) {
	root, err := userfile.RealPath(options.Dir)
	if err != nil || !userfile.IsFolder(root) {
		return nil, fmt.Errorf("%s is not a folder; name the one in which you run terraform plan", options.Dir)
	}
	if units.IsTree(root) && (options.Resource == "" || !config.HoldsConfig(root)) {
		return units.Plan(root, options, planStack)
	}
	_, migration, err := planStack(root, options)
	return migration, err
}

func planStack(root string, options Options) (*stack.Stack, *Migration, error) {
	s, err := rewriteStack(root, options)
	if err != nil {
		return nil, nil, err
	}
	options.IgnoreStates = true
	if err := s.ReportShared(func() (*stack.Stack, error) { return rewriteStack(root, options) }); err != nil {
		return nil, nil, err
	}
	migration, err := s.Result()
	return s, migration, err
}

// rewriteStack runs the rules.
func rewriteStack(root string, options Options) (*stack.Stack, error) {
	s, err := readStack(root, options)
	if err != nil {
		return nil, err
	}
	conversion, err := bare.Find(s, options.Resource)
	if err != nil {
		return nil, err
	}
	if inspect.Run(s); len(s.Root.Files) == 0 && len(s.Entries) == 0 {
		return nil, fmt.Errorf("%s holds no Terraform files; name the folder in which you run terraform plan", options.Dir)
	}
	rules, provider := translate.New(s), s.Upgrade()
	// The edits change the constraints that these read.
	changesMajor, fromOld := s.ChangesMajor(), s.LeavesOldAzurerm()
	rules.FollowStates()
	if s.ChangesCalls() {
		rules.Run()
	}
	for _, module := range s.Modules {
		leftBehind := inspect.IsLeftBehind(s, module)
		if s.ChangesCalls() || leftBehind {
			provider.Run(module)
		}
		if changesMajor || leftBehind {
			s.KeepOldDefaults(module, fromOld)
		}
	}
	if s.ChangesCalls() {
		rules.NoteNextSteps()
		s.ReportOutdatedPools()
	}
	if err := bare.Convert(s, conversion, fromOld && s.ChangesCalls()); err != nil {
		return nil, err
	}
	inspect.Postponed(s)
	return s, nil
}

// readStack finds out all that the rules need.
func readStack(root string, options Options) (*stack.Stack, error) {
	to, err := target.New(options.Source, root, options.Azurerm)
	if err != nil {
		return nil, err
	}
	s, err := stack.Read(root, to)
	if err != nil {
		return nil, err
	}
	s.InTree = options.InTree
	if err := s.KeepMajor(options.Azurerm); err != nil {
		return nil, err
	}
	if err := s.LoadEnvironments(options); err != nil {
		return nil, err
	}
	if options.IgnoreStates {
		for _, env := range s.Environments {
			env.State = nil
		}
	} else if err := s.FindClusters(); err != nil {
		return nil, err
	}
	s.DetectReleases()
	s.ReportOpenTodos(s.Files.All())
	return s, nil
}
