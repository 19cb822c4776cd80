package terragrunt

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/go-cty-funcs/filesystem"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config/functions"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfvalue"
)

// nearby returns where to read a path that Terraform's functions are given: from the file's folder.
func (s *scope) nearby(path string) string {
	if expanded, err := filesystem.Pathexpand(cty.StringVal(path)); err == nil {
		path = expanded.AsString()
	}
	return s.unit.reader.locate(from(filepath.Dir(s.path), path))
}

func (s *scope) addFileFunctions(table map[string]function.Function) {
	onFile := func(call function.Function) function.Function {
		return functions.OfTexts(1, func(args []string) (cty.Value, error) {
			args[0] = s.nearby(args[0])
			return call.Call(tfvalue.List(args...).AsValueSlice())
		})
	}
	table["filebase64"] = onFile(filesystem.MakeFileFunc("", true))
	table["file"] = functions.OfTexts(1, func(args []string) (cty.Value, error) {
		if value, err := filesystem.File("", cty.StringVal(s.nearby(args[0]))); err == nil {
			return value, nil
		}
		// It may be in UTF-16.
		text, err := userfile.Read(s.nearby(args[0]), maxFileSize)
		return cty.StringVal(string(text)), err
	})
	table["fileexists"], table["fileset"] = onFile(filesystem.MakeFileExistsFunc("")), onFile(filesystem.MakeFileSetFunc(""))
	for name, sum := range functions.Digests {
		table["file"+name] = functions.OfTexts(1, func(args []string) (cty.Value, error) {
			content, err := os.ReadFile(s.nearby(args[0]))
			return cty.StringVal(sum(content)), err
		})
	}
	table["abspath"] = givingPath(func(args []string) (string, error) { return from(s.unit.Dir, filepath.Join(args...)), nil })
	table["templatefile"] = function.New(&function.Spec{
		Params: []function.Parameter{{Name: "path", Type: cty.String}, {Name: "vars", Type: cty.DynamicPseudoType, AllowMarked: true}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return s.templateFile(args[0].AsString(), tfvalue.Fields(args[1]))
		},
	})
}

func (s *scope) templateFile(path string, variables map[string]cty.Value) (cty.Value, error) {
	text, err := userfile.Read(s.nearby(path), maxFileSize)
	if err == nil {
		// In a heredoc, the text is read as a template.
		err = userfile.CheckNesting("the template", append([]byte("<<END_OF_TEMPLATE\n"), text...))
	}
	if err != nil {
		return cty.NilVal, err
	}
	template, diagnostics := hclsyntax.ParseTemplate(text, path, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return cty.NilVal, diagnostics
	}
	standInForUnknownParts(template)
	s.unit.reader.countTurns(template)
	context := library().NewChild()
	context.Variables, context.Functions = variables, map[string]function.Function{}
	s.addFileFunctions(context.Functions)
	s.unit.reader.addCounted(context.Functions)
	context.Functions["templatefile"] = functions.OfTexts(0, func([]string) (cty.Value, error) {
		return cty.NilVal, errors.New("a template cannot call templatefile")
	})
	value, diagnostics := template.Value(context)
	if diagnostics.HasErrors() {
		return cty.NilVal, diagnostics
	}
	return value, nil
}

var encrypted = regexp.MustCompile(`^ENC\[.*,type:(\w+)\]$`)

// sopsDecryptFile decrypts nothing. sops leaves the names and types in a YAML or JSON file
// readable, so this returns the same document, as JSON, with a stand-in for each secret.
func (s *scope) sopsDecryptFile(args []string) (cty.Value, error) {
	unknown := s.unknown("sops_decrypt_file is never run, so "+filepath.Base(args[0])+" stays encrypted", args...)
	text, err := userfile.Read(s.unit.reader.locate(from(s.dir, args[0])), maxFileSize)
	if extension := filepath.Ext(args[0]); err != nil || extension != ".yaml" && extension != ".yml" && extension != ".json" {
		return unknown, err
	}
	document, err := functions.YAMLDecode.Call([]cty.Value{cty.StringVal(string(text))})
	fields := tfvalue.Fields(document)
	if err != nil || fields["sops"] == cty.NilVal {
		return unknown, nil
	}
	delete(fields, "sops")
	// The transformer never fails.
	document, _ = cty.Transform(cty.ObjectVal(fields), func(path cty.Path, value cty.Value) (cty.Value, error) {
		match := encrypted.FindStringSubmatch(textOf(value))
		if match == nil {
			return value, nil
		}
		kind, known := map[string]cty.Type{"int": cty.Number, "float": cty.Number, "bool": cty.Bool}[match[1]]
		if !known {
			kind = cty.String
		}
		return s.unit.reader.shape(nameOf(path), kind), nil
	})
	return cty.StringVal(tfvalue.JSON(document)).WithSameMarks(unknown), nil
}

// nameOf joins the attributes on a path, as in vnet_subnet_id.
func nameOf(path cty.Path) string {
	var names []string
	for _, step := range path {
		if attribute, ok := step.(cty.GetAttrStep); ok {
			names = append(names, attribute.Name)
		}
	}
	return strings.Join(names, "_")
}
