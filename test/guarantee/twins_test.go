package guarantee

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
)

func TestPoolResourcesDifferOnlyInStrategy(t *testing.T) {
	resource := func(file string) string {
		source, body := parse(t, testenv.Path(file))
		return string(body.Blocks[0].Body.Range().SliceBytes(source))
	}
	asAfter := strings.NewReplacer(
		"if pool.create_before_destroy", "if !pool.create_before_destroy",
		"    create_before_destroy = true\n\n", "",
	)
	assert.Equal(t, resource("node_pools_create_after_destroy.tf"), asAfter.Replace(resource("node_pools_create_before_destroy.tf")))
}
