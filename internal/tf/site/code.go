// Package site finds where the value of an argument is written, for one instance of a resource or of
// a module call in one deployment: in its block, a local, a calling module, a variable file or a
// Terragrunt unit.
//
// [Load] the code, [Code.Find] the instance, and ask it for the [Instance.Sites] at which an edit
// would give an argument a value. A site is a proposal. Whether it does that, and what else it does,
// shows in the [Code.Settings] of the edited code.
package site

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/edit"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// ErrNoCode ends the error for a folder that is neither a module nor a unit.
var ErrNoCode = errors.New("holds no Terraform file and no " + terragrunt.ConfigName + "; name the folder in which you plan")

// Deployment says which code to read, and what sets its variables.
type Deployment struct {
	// Dir is the real path of a root module or of a Terragrunt unit.
	Dir string
	// VarFiles are in the order of -var-file.
	VarFiles []string
	// Outside has the variables whose values come from no file in sight, such as those of -var.
	Outside map[string]cty.Value
	// HasPeers is set if the code is also deployed with other variable files.
	HasPeers bool
	// Closed reports whether the module in a folder is to be known by its inputs alone.
	Closed func(dir string) bool
}

// Code is a deployment's files as they were when it was loaded.
type Code struct {
	Deployment
	files *edit.Files
	tree  *config.Tree
	// root has no module if that is closed or remote, as a Terragrunt unit's may be.
	root      *frame
	installed map[string]string
	// borrowed has the files that are copies of somebody else's module.
	borrowed  map[*tfsource.File]bool
	resources map[*config.Module]map[string]config.Block
	syntax    map[string]hcl.Expression
	workspace string

	variables
	instances map[string]*Instance
	rounds    map[loopIn]map[string]*text
	merged    map[valueIn]cty.Value
	// splices are the edits inside expressions. Their ranges point into the text that read has.
	splices map[*tfsource.Node][]tfsource.Edit
	read    map[*tfsource.Node]string
}

// Load reads a deployment from a draft of its files. Called modules are read when they are needed.
func Load(draft *edit.Files, d Deployment) (*Code, error) {
	c := &Code{Deployment: d, files: draft, tree: &config.Tree{Open: draft.Load}, installed: map[string]string{},
		borrowed: map[*tfsource.File]bool{}, resources: map[*config.Module]map[string]config.Block{},
		syntax: map[string]hcl.Expression{}, instances: map[string]*Instance{}, rounds: map[loopIn]map[string]*text{}, merged: map[valueIn]cty.Value{},
		read: map[*tfsource.Node]string{}, splices: map[*tfsource.Node][]tfsource.Edit{}}
	c.root = &frame{code: c}
	dir := d.Dir
	if terragrunt.IsUnit(dir) {
		var err error
		if dir, err = c.readUnit(); err != nil {
			return nil, err
		}
	} else if !config.HoldsConfig(dir) {
		return nil, fmt.Errorf("%s %w", dir, ErrNoCode)
	}
	if dir != "" && !d.Closed(dir) {
		var err error
		if c.root.module, err = c.tree.Load(dir); err != nil {
			return nil, err
		}
	}
	// Without the list, a remote module is known by its inputs alone.
	installed, _ := config.ReadInstalled(d.Dir, config.DataDir(d.Dir))
	for _, entry := range installed {
		c.installed[entry.Key] = entry.Dir
	}
	c.workspace = config.Workspace(d.Dir)
	return c, c.readVarFiles()
}

// frame is one instance of a module.
type frame struct {
	code   *Code
	module *config.Module
	// caller is nil for the root module.
	caller *Instance
	// key is what the engine lists the module under.
	key      string
	borrowed bool
	known    map[string]cty.Value
}

var localSource = regexp.MustCompile(`^\.\.?([/\\]|$)`)

// inside returns the module that a call leads to, or nil if that is closed or not at hand.
func (in *Instance) inside() *frame {
	if in.entered || !in.IsCall() || in.block == nil {
		return in.child
	}
	in.entered = true
	c, source := in.frame.code, in.block.Text("source")
	child := &frame{code: c, caller: in, key: strings.TrimPrefix(in.frame.key+"."+in.block.At().Labels[0], "."), borrowed: true}
	dir := c.installed[child.key]
	switch {
	case localSource.MatchString(source):
		dir, child.borrowed = filepath.Join(in.frame.module.Dir, config.LocalPath(source)), in.frame.borrowed
	case filepath.IsAbs(source) && userfile.IsFolder(source):
		dir, child.borrowed = source, in.frame.borrowed
	case dir == "":
		return nil
	}
	dir, err := userfile.RealPath(dir)
	if err != nil || c.Closed(dir) || in.frame.isWithin(dir) {
		return nil
	}
	// The engine reports a module that cannot be read.
	if child.module, err = c.tree.Load(dir); err != nil {
		return nil
	}
	for _, file := range child.module.Files {
		c.borrowed[file] = c.borrowed[file] || child.borrowed
	}
	in.child = child
	return child
}

// isWithin ends a module that calls itself.
func (f *frame) isWithin(dir string) bool {
	return f.module.Dir == dir || f.caller != nil && f.caller.frame.isWithin(dir)
}

// blocks returns the module's resources, data sources and calls, by their address in it.
func (f *frame) blocks() map[string]config.Block {
	if blocks, indexed := f.code.resources[f.module]; indexed || f.module == nil {
		return blocks
	}
	blocks := map[string]config.Block{}
	for _, call := range f.module.Calls {
		blocks["module."+call.Name] = call.Block
	}
	for _, block := range f.module.Blocks() {
		if kind := config.KindOf(block); kind != "" && (block.Name == "resource" || block.Name == "data") {
			blocks[kind+"."+block.Labels[1]] = append(blocks[kind+"."+block.Labels[1]], block)
		}
	}
	f.code.resources[f.module] = blocks
	return blocks
}

// Reads reports whether a folder is one of the modules that have been read so far.
func (c *Code) Reads(dir string) bool { return c.tree.In(dir) != nil }

// HasWorkspaces reports whether the folder shows that it is deployed in several.
func (c *Code) HasWorkspaces() bool {
	return c.workspace != config.DefaultWorkspace || userfile.IsFolder(filepath.Join(c.Dir, "terraform.tfstate.d"))
}

// IsUnit reports whether the deployment is a Terragrunt unit.
func (c *Code) IsUnit() bool { return c.unit != nil }

// Sensitive names the variables that the modules read so far mark so.
func (c *Code) Sensitive() (names []string) {
	for _, module := range c.tree.Modules {
		for name, variable := range module.Variables {
			if variable.Sensitive() {
				names = append(names, name)
			}
		}
	}
	return names
}
