package fix_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/remedies"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/follow"
)

func TestTheEditsOfRulesOnProvidersThatAreNotAtHand(t *testing.T) {
	change := func(address, action, before, after string) string {
		kind, name, _ := strings.Cut(address, ".")
		return fmt.Sprintf(`{"address": %q, "mode": "managed", "type": %q, "name": %q, "change": {"actions": [%q], "before": %s, "after": %s}}`,
			address, kind, name, action, before, after)
	}
	sent := func(id, properties string) string {
		return `{"type": "Microsoft.ContainerService/managedClusters@2025-10-01", "` + id + `": "` + clusterID + `a", "body": {"properties": {` + properties + `}}}`
	}
	key := func(name string) string {
		text, err := os.ReadFile(testenv.Fixture("keys", name))
		require.NoError(t, err)
		return strconv.Quote(strings.Join(strings.Fields(string(text))[:2], " "))
	}
	deployedKey, newKey := key("ok-plain-rsa2048.pub"), key("ok-plain-rsa3072.pub")
	cluster := `{"id": "` + clusterID + `a", "local_account_disabled": false}`

	cases := map[string]struct{ changes, code, want string }{
		"change-refused": {
			change("azapi_resource.a", "update", sent("id", `"nodeResourceGroup": "old"`), sent("id", `"nodeResourceGroup": "new"`)),
			"resource \"azapi_resource\" \"a\" {\n  body = { properties = { nodeResourceGroup = \"new\" } }\n}\n",
			`nodeResourceGroup = "old"`,
		},
		"patch-undone": {
			change("azurerm_kubernetes_cluster.a", "no-op", cluster, cluster) + "," +
				change("azapi_update_resource.a", "create", "null", sent("resource_id", `"disableLocalAccounts": true`)),
			"resource \"azurerm_kubernetes_cluster\" \"a\" {\n  local_account_disabled = false\n}\n",
			"  lifecycle {\n    ignore_changes = [local_account_disabled]\n  }\n",
		},
		"key-change-ignored": {
			change("alicloud_ecs_key_pair.a", "update", `{"public_key": `+deployedKey+`}`, `{"public_key": `+newKey+`}`),
			"resource \"alicloud_ecs_key_pair\" \"a\" {\n  public_key = " + newKey + "\n}\n",
			"public_key = " + deployedKey,
		},
	}
	require.ElementsMatch(t, remedies.FollowedIn[remedies.WithoutProvider], slices.Collect(maps.Keys(cases)))
	for rule, c := range cases {
		planned := `{"format_version": "1.2", "resource_changes": [` + c.changes + `]}`
		plan, err := plancheck.Read(strings.NewReader(planned))
		require.NoError(t, err)
		dir := scratch.Dir(t, map[string]string{"main.tf": c.code})
		follow.Edits(t, dir, []byte(planned), plancheck.Check(plan, plancheck.Options{}).ByRule(plancheck.Rule(rule))...)
		assert.Contains(t, scratch.Read(t, dir)["main.tf"], c.want, rule)
	}
}
