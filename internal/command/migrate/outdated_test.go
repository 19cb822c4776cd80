package migrate

import (
	"fmt"
	"testing"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
)

func TestOnlySeveralDeleteFirstPoolsNeedTheirStatePruned(t *testing.T) {
	const old, today = `{"enable_auto_scaling": false}`, `{"kubelet_config": [{"container_log_max_line": 9}]}`
	pool := func(order, key, attributes string) string {
		return fmt.Sprintf("\nmodule.aks.%s.node_pool_create_%s_destroy[%q] %s", stack.PoolType, order, key, attributes)
	}
	for pools, todo := range map[string]string{
		pool("after", "a", old) + pool("after", "b", old):     "attributes | .enable_auto_scaling)'",
		pool("after", "a", old) + pool("before", "b", old):    "",
		pool("before", "a", old) + pool("before", "b", old):   "",
		pool("after", "a", today) + pool("after", "b", today): "",
	} {
		c := testCase{files: map[string]string{"main.tf": callOf("Azure/aks/azurerm", `version = "9.4.1"`, "location = local.here", `node_os_channel_upgrade = "None"`)}}
		c.state = parseState(t, "module.aks."+stack.ClusterType+`.main {"id": "/c"}`+pools)
		assertTodo(t, c, todo)
	}
}
