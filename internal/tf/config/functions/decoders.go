package functions

import (
	"encoding/json"
	"errors"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"go.yaml.in/yaml/v3"
)

var jsonDecode = bounded(stdlib.JSONDecodeFunc, func(text []byte) error { return json.Unmarshal(text, new(json.RawMessage)) })

// YAMLDecode is Terraform's yamldecode.
var YAMLDecode = bounded(ctyyaml.YAMLDecodeFunc, func(text []byte) error { return yaml.Unmarshal(text, new(yaml.Node)) })

// bounded guards a decoder that follows nesting by recursion, until the process crashes. parse is
// a parser of the same format that gives up at 10,000 levels. Any other error is for the decoder to find.
func bounded(decoder function.Function, parse func([]byte) error) function.Function {
	return OfTexts(1, func(args []string) (cty.Value, error) {
		if err := parse([]byte(args[0])); err != nil && strings.Contains(err.Error(), "exceeded max depth") {
			return cty.NilVal, errors.New("the text nests more than 10,000 deep; check that it is the right file")
		}
		return decoder.Call([]cty.Value{cty.StringVal(args[0])})
	})
}
