package config

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// Module is one folder of configuration, however often it is called.
type Module struct {
	Dir string
	// Files has the override files last, in the order in which they apply.
	Files []*tfsource.File
	// Calls are its module blocks, and Callers those that lead to it.
	Calls, Callers []*Call
	Locals         map[string]*tfsource.Node
	Variables      map[string]Variable
}

// Call is a module block.
type Call struct {
	Block
	Name string
	// Module holds the call. Child is the called module, or nil if that was not loaded.
	Module, Child *Module
	// Paths are the chains of calls that end in this one. See [Tree.FindPaths].
	Paths []Path
}

// Variable is a variable block. The zero value is one that is not declared.
type Variable struct{ Block }

var overrideName = regexp.MustCompile(`(^|_)override\.(tf|tofu)(\.json)?$`)

// IsOverride reports whether the file's blocks are laid over those of the other files.
func IsOverride(file *tfsource.File) bool { return overrideName.MatchString(filepath.Base(file.Name)) }

// NewModule makes a module of files, and merges the blocks of override files into those that they override.
func NewModule(dir string, files ...*tfsource.File) *Module {
	m := &Module{Dir: dir, Locals: map[string]*tfsource.Node{}, Variables: map[string]Variable{}}
	overrides := slices.DeleteFunc(slices.Clone(files), func(file *tfsource.File) bool { return !IsOverride(file) })
	m.Files = append(slices.DeleteFunc(slices.Clone(files), IsOverride), overrides...)
	calls := map[string]*Call{}
	for _, block := range m.Blocks() {
		switch {
		case block.Name == "locals":
			for _, attr := range block.Attrs() {
				m.Locals[attr.Name] = attr
			}
		case len(block.Labels) != 1:
		case block.Name == "variable":
			m.Variables[block.Labels[0]] = Variable{append(m.Variables[block.Labels[0]].Block, block)}
		case block.Name == "module":
			call := calls[block.Labels[0]]
			// Outside an override file, a second block of that name is a .tofu file's twin.
			if call == nil || !IsOverride(block.File) {
				call = &Call{Name: block.Labels[0], Module: m}
				calls[call.Name], m.Calls = call, append(m.Calls, call)
			}
			call.Block = append(call.Block, block)
		}
	}
	return m
}

// Blocks returns the top-level blocks that the module now has.
func (m *Module) Blocks() []*tfsource.Node {
	var blocks []*tfsource.Node
	for _, file := range m.Files {
		blocks = append(blocks, file.Nested()...)
	}
	return blocks
}

// OfType returns the top-level blocks of one type.
func (m *Module) OfType(blockType string) []*tfsource.Node {
	return tfsource.OfType(m.Blocks(), blockType)
}

// EachAttr visits every argument of the module, with the top-level block that holds it.
func (m *Module) EachAttr(visit func(top, attr *tfsource.Node)) {
	for _, top := range m.Blocks() {
		top.EachAttr(func(attr *tfsource.Node) { visit(top, attr) })
	}
}

// Call returns the module block of that name, or nil.
func (m *Module) Call(name string) *Call {
	if i := slices.IndexFunc(m.Calls, func(call *Call) bool { return call.Name == name }); i >= 0 {
		return m.Calls[i]
	}
	return nil
}

// KindOf returns a resource's type, a data source's after "data.", and "" for a block without one.
func KindOf(block *tfsource.Node) string {
	switch {
	case len(block.Labels) != 2:
		return ""
	case block.Name == "data":
		return "data." + block.Labels[0]
	}
	return block.Labels[0]
}

// Provider returns what the call passes for a provider of the called module, such as azurerm.hub.
func (c *Call) Provider(name string) string {
	if passed := c.Attr("providers"); passed.IsObject() && passed.Attr(name) != nil {
		// JSON syntax quotes it.
		return strings.Trim(passed.Attr(name).Expr(), `"`)
	}
	return name
}

// Type returns the variable's type, and the defaults of its optional attributes, which may be nil.
// Without a type that can be read, it takes any.
func (v Variable) Type() (cty.Type, *typeexpr.Defaults) {
	// The engine reports a type that it cannot read.
	kind, defaults, _ := typeexpr.TypeConstraintWithDefaults(tfsource.Syntax(v.Expr("type")))
	return kind, defaults
}

// Takes returns the value that the variable has when it is given that one: with the defaults of its
// optional attributes, and of its type. If that does not fit, the engine would refuse it.
func (v Variable) Takes(given cty.Value) (value cty.Value, fits bool) {
	if given.IsNull() && !v.Nullable() {
		if !v.Has("default") {
			return given, false
		}
		given = v.Constant("default")
	}
	if !v.Has("type") {
		return given, true
	}
	kind, defaults := v.Type()
	if defaults != nil {
		given = defaults.Apply(given)
	}
	converted, err := convert.Convert(given, kind)
	if err != nil {
		return given, false
	}
	return converted, true
}

// Sensitive reports whether the variable is marked so.
func (v Variable) Sensitive() bool { return v.Attr("sensitive").IsTrue() }

// Nullable reports whether the variable can be null.
func (v Variable) Nullable() bool { return v.Expr("nullable") != "false" }

// MetaArguments are those of a module block that are no inputs.
var MetaArguments = []string{"source", "version", "count", "for_each", "providers", "depends_on"}
