// Package functions is the one table of Terraform's functions. It has those whose result depends
// only on their arguments, so none reads a file or starts a program.
package functions

import (
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	_ "embed"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/collection"
	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/filesystem"
	ctyuuid "github.com/hashicorp/go-cty-funcs/uuid"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/ext/userfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfvalue"
)

//go:embed functions.hcl
var inHCLText []byte

// Table holds the functions. It is shared, so add to a child of it.
var Table = sync.OnceValue(func() *hcl.EvalContext {
	context := &hcl.EvalContext{Functions: map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "base64decode": encoding.Base64DecodeFunc, "base64encode": encoding.Base64EncodeFunc,
		"basename": filesystem.BasenameFunc, "can": tryfunc.CanFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc,
		"chunklist": stdlib.ChunklistFunc, "cidrhost": cidr.HostFunc, "cidrnetmask": cidr.NetmaskFunc,
		"cidrsubnet": cidr.SubnetFunc, "cidrsubnets": cidr.SubnetsFunc, "coalesce": collection.CoalesceFunc,
		"coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
		"contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc, "dirname": filesystem.DirnameFunc,
		"distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "floor": stdlib.FloorFunc,
		"format": stdlib.FormatFunc, "formatdate": stdlib.FormatDateFunc, "formatlist": stdlib.FormatListFunc,
		"indent": stdlib.IndentFunc, "join": stdlib.JoinFunc, "jsondecode": jsonDecode,
		"jsonencode": stdlib.JSONEncodeFunc, "keys": stdlib.KeysFunc, "log": stdlib.LogFunc, "lower": stdlib.LowerFunc,
		"max": stdlib.MaxFunc, "merge": Merging(false), "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc,
		"pathexpand": filesystem.PathExpandFunc, "pow": stdlib.PowFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc,
		"regexall": stdlib.RegexAllFunc, "reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc,
		"setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
		"signum": stdlib.SignumFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc,
		"strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "timeadd": stdlib.TimeAddFunc, "title": stdlib.TitleFunc,
		"tobool": stdlib.MakeToFunc(cty.Bool), "tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), "tonumber": stdlib.MakeToFunc(cty.Number),
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String),
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "try": try, "upper": stdlib.UpperFunc,
		"urlencode": encoding.URLEncodeFunc, "uuidv5": ctyuuid.V5Func, "values": stdlib.ValuesFunc,
		"yamldecode": YAMLDecode, "yamlencode": ctyyaml.YAMLEncodeFunc, "zipmap": stdlib.ZipmapFunc,

		"length": ofValues(1, length), "lookup": ofValues(2, lookup), "sum": ofValues(1, sum),
		"base64gzip": OfTexts(1, base64Gzip), "textencodebase64": OfTexts(2, textEncodeBase64), "textdecodebase64": OfTexts(2, textDecodeBase64),
		"rsadecrypt": crypto.RsaDecryptFunc, "replace": OfTexts(3, replace), "timecmp": OfTexts(2, compareTimes),
	}}
	for name, sum := range Digests {
		context.Functions[name] = OfTexts(1, func(args []string) (cty.Value, error) { return cty.StringVal(sum([]byte(args[0]))), nil })
	}
	// The tests call each of these.
	parsed, _ := hclsyntax.ParseConfig(inHCLText, "functions.hcl", hcl.InitialPos)
	inHCL, _, _ := userfunc.DecodeUserFunctions(parsed.Body, "function", func() *hcl.EvalContext { return context })
	maps.Copy(context.Functions, inHCL)
	return context
})

// For returns a context in which to work an expression out. A function that is not in the Table gives
// an unknown there. An error would make try take its fallback, and can say false.
func For(syntax hclsyntax.Expression) *hcl.EvalContext {
	context := Table().NewChild()
	context.Functions = map[string]function.Function{}
	// The visitor reports nothing.
	_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			if _, known := Table().Functions[call.Name]; !known {
				context.Functions[call.Name] = outOfSight
			}
		}
		return nil
	})
	return context
}

var outOfSight = ofValues(0, func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })

// ofValues makes a function of at least so many values, of which the further ones may be null.
func ofValues(required int, call func(args []cty.Value) (cty.Value, error)) function.Function {
	parameter := function.Parameter{Name: "argument", Type: cty.DynamicPseudoType, AllowMarked: true, AllowUnknown: true, AllowDynamicType: true}
	further := parameter
	further.AllowNull = true
	return function.New(&function.Spec{
		Params: slices.Repeat([]function.Parameter{parameter}, required), VarParam: &further,
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if i := slices.IndexFunc(args, func(arg cty.Value) bool { return !arg.IsKnown() }); i >= 0 {
				return cty.DynamicVal.WithSameMarks(args[i]), nil
			}
			return call(args)
		},
	})
}

// try returns a value that is partly unknown as it is. HCL's own would drop its known parts, and
// the marks that say where the rest comes from.
var try = function.New(&function.Spec{
	VarParam: &function.Parameter{Name: "expressions", Type: customdecode.ExpressionClosureType},
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		var failures hcl.Diagnostics
		for _, arg := range args {
			value, diagnostics := customdecode.ExpressionClosureFromVal(arg).Value()
			if !diagnostics.HasErrors() {
				return value, nil
			}
			failures = failures.Extend(diagnostics)
		}
		return cty.NilVal, fmt.Errorf("no expression succeeded: %w", failures)
	},
})

func length(args []cty.Value) (cty.Value, error) {
	switch {
	case args[0].Type() == cty.String:
		return stdlib.Strlen(args[0])
	case args[0].Type().IsObjectType():
		return cty.NumberIntVal(int64(len(tfvalue.Fields(args[0])))).WithSameMarks(args[0]), nil
	}
	return stdlib.Length(args[0])
}

func lookup(args []cty.Value) (cty.Value, error) {
	if found, ok := tfvalue.Fields(args[0])[tfsource.TextOf(args[1])]; ok {
		return found.WithSameMarks(args[1]), nil
	}
	if len(args) < 3 || !tfvalue.IsMapping(args[0]) {
		return cty.NilVal, fmt.Errorf("the first argument has no key %q", tfsource.TextOf(args[1]))
	}
	return args[2].WithSameMarks(args[:2]...), nil
}

func sum(args []cty.Value) (total cty.Value, err error) {
	total = cty.Zero
	for _, element := range tfvalue.Elements(args[0]) {
		if total, err = stdlib.Add(total, element); err != nil {
			break
		}
	}
	return total, err
}

// Merging is merge, or Terragrunt's deep_merge. It keeps each argument's marks on its own entries, where the library's merge would put them
// on the whole result.
func Merging(deep bool) function.Function {
	return ofValues(0, func(args []cty.Value) (cty.Value, error) {
		var merged map[string]cty.Value
		for i, arg := range args {
			if !arg.IsNull() && !tfvalue.IsMapping(arg) {
				return cty.NilVal, fmt.Errorf("argument %d is not a map or an object", i+1)
			}
			merged = tfvalue.MergeFields(merged, tfvalue.Fields(arg), deep)
		}
		return cty.ObjectVal(merged), nil
	})
}

func replace(args []string) (cty.Value, error) {
	if pattern := args[1]; len(pattern) > 1 && strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/") {
		return stdlib.RegexReplace(cty.StringVal(args[0]), cty.StringVal(pattern[1:len(pattern)-1]), cty.StringVal(args[2]))
	}
	return cty.StringVal(strings.ReplaceAll(args[0], args[1], args[2])), nil
}

// OfTexts makes a function of at least so many strings.
func OfTexts(required int, call func(args []string) (cty.Value, error)) function.Function {
	text := function.Parameter{Name: "argument", Type: cty.String}
	return function.New(&function.Spec{
		Params: slices.Repeat([]function.Parameter{text}, required), VarParam: &text,
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(tfvalue.Texts(cty.TupleVal(args))) },
	})
}

// Digests are the hash functions, each of which also exists with "file" before its name.
var Digests = map[string]func([]byte) string{
	"md5": digest(md5.New, hex.EncodeToString), "sha1": digest(sha1.New, hex.EncodeToString),
	"sha256": digest(sha256.New, hex.EncodeToString), "base64sha256": digest(sha256.New, base64.StdEncoding.EncodeToString),
	"sha512": digest(sha512.New, hex.EncodeToString), "base64sha512": digest(sha512.New, base64.StdEncoding.EncodeToString),
}

func digest(newHash func() hash.Hash, encode func([]byte) string) func([]byte) string {
	return func(content []byte) string {
		sum := newHash()
		sum.Write(content)
		return encode(sum.Sum(nil))
	}
}

func compareTimes(args []string) (cty.Value, error) {
	first, firstErr := time.Parse(time.RFC3339, args[0])
	second, secondErr := time.Parse(time.RFC3339, args[1])
	return cty.NumberIntVal(int64(first.Compare(second))), cmp.Or(firstErr, secondErr)
}
