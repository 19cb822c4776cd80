package compat

import (
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// declarations writes what the packages export as Go without function bodies. That is all apidiff
// needs, and unlike a compiler's export data it is small and can be read in a review.
func declarations(public []*types.Package) *txtar.Archive {
	archive := &txtar.Archive{Comment: []byte("The released Go API. Written by: go test ./test/compat -run GoAPI -release CHECKOUT\n")}
	for _, p := range public {
		file := &declarationFile{of: p, imports: map[string]bool{}}
		var body string
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				body += file.declare(object) + "\n"
			}
		}
		body = strings.NewReplacer(file.aliases...).Replace(unnamed.ReplaceAllString(body, ""))
		head := "package " + p.Name() + "\n"
		for _, path := range slices.Sorted(maps.Keys(file.imports)) {
			head += fmt.Sprintf("import %q\n", path)
		}
		archive.Files = append(archive.Files, txtar.File{Name: strings.TrimPrefix(p.Path(), modulePath+"/"), Data: []byte(head + body)})
	}
	return archive
}

// unnamed matches what the compiler calls a result that has no name.
var unnamed = regexp.MustCompile(`#rv\d+ `)

type declarationFile struct {
	of      *types.Package
	imports map[string]bool
	// aliases pairs each internal type with the name under which users know it.
	aliases []string
}

func isInternal(p *types.Package) bool { return strings.Contains(p.Path(), "/internal/") }

func (f *declarationFile) qualify(p *types.Package) string {
	if p == f.of {
		return ""
	}
	if !isInternal(p) {
		f.imports[p.Path()] = true
	}
	return p.Name()
}

func (f *declarationFile) spell(t types.Type) string { return types.TypeString(t, f.qualify) }

func (f *declarationFile) declare(object types.Object) string {
	if constant, isConstant := object.(*types.Const); isConstant {
		typed := " " + f.spell(constant.Type())
		if strings.HasPrefix(typed, " untyped ") {
			typed = ""
		}
		return "const " + constant.Name() + typed + " = " + constant.Val().ExactString()
	}
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if _, isType := object.(*types.TypeName); isType && isNamed && isInternal(named.Obj().Pkg()) {
		f.aliases = append(f.aliases, f.spell(named), object.Name())
	} else if !isNamed || named.Obj() != object {
		return types.ObjectString(object, f.qualify)
	}
	text := "type " + object.Name() + " " + f.spell(exportedPart(named.Underlying()))
	for method := range named.Methods() {
		if method.Exported() {
			signature := method.Signature()
			text += fmt.Sprintf("\nfunc (%s) %s%s", f.spell(signature.Recv().Type()), method.Name(), strings.TrimPrefix(f.spell(signature), "func"))
		}
	}
	return text
}

// exportedPart drops a struct's private fields, but keeps whether it can be compared.
func exportedPart(t types.Type) types.Type {
	structure, isStruct := t.(*types.Struct)
	if !isStruct {
		return t
	}
	fields := slices.DeleteFunc(slices.Collect(structure.Fields()), func(field *types.Var) bool { return !field.Exported() })
	if !types.Comparable(t) && types.Comparable(types.NewStruct(fields, nil)) {
		fields = append(fields, types.NewField(0, nil, "_", types.NewSlice(types.Typ[types.Int]), false))
	}
	return types.NewStruct(fields, nil)
}
