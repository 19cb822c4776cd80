package guarantee

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfmodule"
)

func TestPoolResourcesDifferOnlyInStrategy(t *testing.T) {
	module, err := tfmodule.Read(testenv.Path())
	require.NoError(t, err)
	resource := func(file string) string {
		_, body, found := strings.Cut(string(module.Sources[file]), `_destroy" {`)
		require.True(t, found, file)
		return body
	}
	asAfter := strings.NewReplacer(
		"if pool.create_before_destroy", "if !pool.create_before_destroy",
		"    create_before_destroy = true\n\n", "",
	)
	assert.Equal(t, resource("node_pools_create_after_destroy.tf"), asAfter.Replace(resource("node_pools_create_before_destroy.tf")))
}
