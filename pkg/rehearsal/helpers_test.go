package rehearsal_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
)

type files = map[string]string

func slowParallel(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
}

// rehearse demands a result, and that the stack's folder is as it was.
func rehearse(t *testing.T, options rehearsal.Options) *rehearsal.Result {
	t.Helper()
	before := scratch.Read(t, options.Dir)
	result, err := rehearsal.Run(t.Context(), options)
	require.NoError(t, err)
	require.Equal(t, before, scratch.Read(t, options.Dir), "the stack's folder changed")
	t.Log("\n" + result.Text())
	return result
}

func leftOut(result *rehearsal.Result) []string {
	var parts []string
	for _, omission := range result.LeftOut {
		parts = append(parts, omission.What)
	}
	return parts
}

// state wraps resources, each as JSON, into a state file.
func state(t *testing.T, resources ...json.RawMessage) []byte {
	t.Helper()
	text, err := json.Marshal(map[string]any{
		"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "test", "resources": resources,
	})
	require.NoError(t, err)
	return text
}

// resource is a state's entry for the provider's resource at a type and name, with these instances.
func resource(mode, provider, resourceType, name, instances string) json.RawMessage {
	return json.RawMessage(`{"mode": "` + mode + `", "type": "` + resourceType + `", "name": "` + name +
		`", "provider": "provider[\"` + provider + `\"]", "instances": [` + instances + `]}`)
}
