package functions

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func TestDecodersCountNestingAndNotBrackets(t *testing.T) {
	decode := func(decoder function.Function, text string) (cty.Value, error) {
		return decoder.Call([]cty.Value{cty.StringVal(text)})
	}
	for name, decoder := range map[string]function.Function{"json": jsonDecode, "yaml": YAMLDecode} {
		_, err := decode(decoder, strings.Repeat(`["]",`, 10_001)+"1"+strings.Repeat("]", 10_001))
		require.ErrorContains(t, err, "nests more than 10,000 deep", name)

		brackets := strings.Repeat("[", 20_000)
		value, err := decode(decoder, `["`+brackets+`"]`)
		require.NoError(t, err, name)
		assert.Equal(t, brackets, value.AsValueSlice()[0].AsString(), name)
	}
	_, err := decode(YAMLDecode, strings.Repeat("- ", 10_001)+"1")
	require.ErrorContains(t, err, "nests more than 10,000 deep")
}
