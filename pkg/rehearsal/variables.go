package rehearsal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/workcopy"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/userfile"
)

const (
	maxVarFileSize = 16 << 20
	// varFilesDir has a numbered folder for each file, which so keeps its name in messages.
	varFilesDir = "holdfast-variables"
)

// variables are the values from outside the stack's folder. Each side of a rehearsal gets those
// that it declares, since an upgrade may add or drop a variable.
type variables struct {
	assignments []assignment
	files       []varFile
	declared    map[string]bool
}

type assignment struct{ name, value string }

type varFile struct {
	// path is as the user gave it, and fromStack leads to it from the stack's folder.
	path, fromStack string
}

func readVariables(options Options) (*variables, error) {
	v := &variables{declared: map[string]bool{}}
	for i, text := range options.Vars {
		name, value, found := strings.Cut(text, "=")
		if !found || !hclsyntax.ValidIdentifier(name) {
			return nil, fmt.Errorf("--var number %d is not of the form NAME=VALUE", i+1)
		}
		v.assignments = append(v.assignments, assignment{name, value})
	}
	for _, path := range options.VarFiles {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(path) {
			if _, err := os.Stat(filepath.Join(options.Dir, path)); err == nil {
				path = filepath.Join(options.Dir, path)
			}
		}
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("cannot read the --var-file %s: %w", path, errors.Unwrap(err))
		}
		// An error leaves it empty, and the file is then the same on both sides.
		fromStack, _ := filepath.Rel(physical(options.Dir), filepath.Join(physical(filepath.Dir(path)), filepath.Base(path)))
		v.files = append(v.files, varFile{path, fromStack})
	}
	return v, nil
}

func physical(dir string) string {
	absolute, _ := filepath.Abs(dir)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return resolved
}

// declaration is what matters here about a variable of the root module.
type declaration struct {
	kind cty.Type
	// structured variables take HCL from the command line, where the others take plain text.
	structured bool
	sensitive  bool
	// ephemeral values are not in the saved plan, so the apply needs them again.
	ephemeral bool
}

func declarations(dir string) (map[string]declaration, error) {
	files, err := tfsource.ReadDir(dir, dir)
	declared := map[string]declaration{}
	for _, file := range files {
		for _, block := range file.Blocks("variable", 1) {
			d, overridden := declared[block.Labels[0]]
			if written := block.Member("type"); written != nil {
				// The engine reports a type that it cannot read.
				d.kind, _, _ = typeexpr.TypeConstraintWithDefaults(tfsource.Syntax(written.Expr()))
			} else if !overridden {
				d.kind = cty.DynamicPseudoType
			}
			if kind := block.Member("type").Address(); kind != nil {
				d.structured = kind[0] != "string" && kind[0] != "number" && kind[0] != "bool"
			}
			d.ephemeral = d.ephemeral || block.Member("ephemeral").IsTrue()
			d.sensitive = d.sensitive || d.ephemeral || block.Member("sensitive").IsTrue()
			declared[block.Labels[0]] = d
		}
	}
	return declared, err
}

// passVariables gives the copy its values, and notes the sensitive ones. They go in files,
// because other users can read a command line.
func (s *stack) passVariables() error {
	stack := s.sandbox.Copy
	declared, err := declarations(stack.Dir)
	if err != nil {
		return err
	}
	if s.unit != nil {
		err = s.passUnit(declared)
	} else {
		err = s.passEnvironment(declared, userEnvironment())
	}
	if err != nil {
		return err
	}
	own, _ := os.ReadDir(stack.Dir)
	for _, file := range own {
		if strings.HasSuffix(strings.TrimSuffix(file.Name(), ".json"), ".tfvars") {
			// The engine reports a file that it cannot read.
			text, _ := userfile.Read(filepath.Join(stack.Dir, file.Name()), maxVarFileSize)
			if err := s.secrets.addVarFile(file.Name(), text, declared); err != nil {
				return err
			}
		}
	}
	for _, file := range s.variables.files {
		text, err := file.read(s.code)
		if err == nil {
			err = s.passVarFile(filepath.Base(file.path), text, declared)
		}
		if err != nil {
			return err
		}
	}
	for _, a := range s.variables.assignments {
		if _, isDeclared := declared[a.name]; isDeclared {
			s.variables.declared[a.name] = true
		}
		if err := s.passAssignment(a, declared); err != nil {
			return err
		}
	}
	return nil
}

func (s *stack) passAssignment(a assignment, declared map[string]declaration) error {
	d, isDeclared := declared[a.name]
	if !isDeclared {
		return nil
	}
	value, err := d.expression("--var "+a.name, a.value)
	if err != nil {
		return err
	}
	return s.passVarFile("command-line.tfvars", []byte(a.name+" = "+value+"\n"), declared)
}

func (s *stack) passVarFile(name string, text []byte, declared map[string]declaration) error {
	if err := s.secrets.addVarFile(name, text, declared); err != nil {
		return err
	}
	path := filepath.Join(s.scratch, varFilesDir, strconv.Itoa(len(s.planArgs)), name)
	s.planArgs = append(s.planArgs, "-var-file="+path)
	for _, d := range declared {
		if d.ephemeral {
			s.applyArgs = append(s.applyArgs, "-var-file="+path)
			break
		}
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600))
}

// read prefers the side's own version of the file: the change may be in that very file.
func (f varFile) read(stack *workcopy.Copy) ([]byte, error) {
	own := filepath.Join(stack.Dir, f.fromStack)
	if info, err := os.Stat(own); err == nil && info.Mode().IsRegular() && (filepath.IsLocal(f.fromStack) || stack.AtRef) {
		return userfile.Read(own, maxVarFileSize)
	}
	return userfile.Read(f.path, maxVarFileSize)
}

// userEnvironment returns the user's TF_VAR_ values, by the names of their variables.
func userEnvironment() map[string]string {
	values := map[string]string{}
	for _, entry := range os.Environ() {
		if assignment, ok := strings.CutPrefix(entry, "TF_VAR_"); ok {
			name, value, _ := strings.Cut(assignment, "=")
			values[name] = value
		}
	}
	return values
}

// passEnvironment lets through the TF_VAR_ values of the variables that the stack declares.
func (s *stack) passEnvironment(declared map[string]declaration, values map[string]string) error {
	s.environment = map[string]string{}
	for name, d := range declared {
		text, isSet := values[name]
		if !isSet {
			continue
		}
		value, err := d.expression("TF_VAR_"+name, text)
		if err != nil {
			return err
		}
		if err := s.secrets.addVarFile("TF_VAR_"+name, []byte(name+" = "+value+"\n"), declared); err != nil {
			return err
		}
		s.environment["TF_VAR_"+name] = text
	}
	return nil
}

// expression reads a value as the engine would, and spells it as a constant.
func (d declaration) expression(origin, text string) (string, error) {
	value := cty.StringVal(text)
	if d.structured {
		expression, diagnostics := hclsyntax.ParseExpression([]byte(text), origin, hcl.InitialPos)
		if !diagnostics.HasErrors() {
			value, diagnostics = expression.Value(nil)
		}
		if diagnostics.HasErrors() {
			return "", fmt.Errorf(`the value of %s is not a constant (%s); write it as HCL, such as ["a"] or {a = 1}`,
				origin, strings.ToLower(diagnostics[0].Summary))
		}
	}
	return string(hclwrite.TokensForValue(value).Bytes()), nil
}

func (v *variables) checkAllUsed() error {
	for _, a := range v.assignments {
		if !v.declared[a.name] {
			return fmt.Errorf("--var sets %q, but the stack has no such variable; check its spelling", a.name)
		}
	}
	return nil
}
