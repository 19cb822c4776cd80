package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// variables is what sets those of the root module. A variable file overrules a unit.
type variables struct {
	unit     *terragrunt.Unit
	inputs   map[string]terragrunt.Input
	settings map[string]*tfsource.Node
	// own is the file that no other deployment reads, or nil.
	own *tfsource.File
}

// readUnit returns the folder of the unit's code, or "" if that is remote.
func (c *Code) readUnit() (string, error) {
	var err error
	if c.unit, err = (&terragrunt.Reader{Base: c.files.Root, Texts: c.files.Overlay()}).Load(c.Dir); err != nil {
		return "", err
	}
	c.inputs, _ = c.unit.Inputs()
	if c.own, err = c.files.Load(c.unit.Path()); err != nil {
		return "", err
	}
	// A source that is not known counts as remote.
	source, _ := c.unit.Source()
	if source.Dir == "" || !config.HoldsConfig(source.Dir) {
		return "", nil
	}
	return userfile.RealPath(source.Dir)
}

func (c *Code) readVarFiles() error {
	c.settings = map[string]*tfsource.Node{}
	var paths []string
	if c.unit == nil {
		for _, name := range config.AutoVarFiles(c.Dir) {
			paths = append(paths, filepath.Join(c.Dir, name))
		}
	}
	for i, path := range slices.Concat(paths, c.VarFiles) {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("the variable file %s does not exist; give its path from the working folder", path)
		}
		file, err := c.files.Load(path)
		if err != nil {
			return err
		}
		if len(file.Nested()) > 0 || file.Member("lineage") != nil || file.Member("format_version") != nil {
			return fmt.Errorf("%s is not a variable file; name one that you pass to terraform with -var-file", path)
		}
		for _, setting := range file.Attrs() {
			c.settings[setting.Name] = setting
		}
		if i >= len(paths) {
			c.own = file
		}
	}
	return nil
}

// Variables names those that the root module declares, or else those that the files set.
func (c *Code) Variables() (names []string) {
	if c.root.module != nil {
		return sortedKeys(c.root.module.Variables)
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(sortedKeys(c.inputs), sortedKeys(c.settings)))))
}

// Variable returns the value of one of the root module's variables, which is unknown if nothing in sight gives it.
func (c *Code) Variable(name string) cty.Value { return c.root.lookup("var", name) }

// IsSet reports whether a variable file sets one of the root module's variables.
func (c *Code) IsSet(name string) bool { return c.settings[name] != nil }

// Typed returns a value as the root module's variable takes it.
func (c *Code) Typed(name string, value cty.Value) cty.Value { return c.root.typed(name, value) }

// given returns the value that a variable is handed, if it is.
func (f *frame) given(name string) (cty.Value, bool) {
	c := f.code
	if f.caller != nil {
		attr := f.caller.block.Attr(name)
		return f.caller.scope().valueOf(attr), attr != nil
	}
	if value, isOutside := c.Outside[name]; isOutside {
		return value, true
	}
	if setting := c.settings[name]; setting != nil {
		return setting.Value(), true
	}
	input, isSet := c.inputs[name]
	return input.Value, isSet
}

func (f *frame) declared(name string) config.Variable {
	if f.module == nil {
		return config.Variable{}
	}
	return f.module.Variables[name]
}

func (f *frame) variable(name string) cty.Value {
	value, isGiven := f.given(name)
	switch fallback := f.declared(name).Attr("default"); {
	case isGiven:
	case fallback != nil:
		value = tfsource.Constant(fallback.Expr())
	case f.module == nil:
		return null
	default:
		return cty.DynamicVal
	}
	return f.typed(name, value)
}

// typed makes an unknown of a value that does not fit, so that no edit which the engine would refuse passes for right.
func (f *frame) typed(name string, value cty.Value) cty.Value {
	if value, fits := f.declared(name).Takes(value); fits {
		return value
	}
	return cty.DynamicVal
}
