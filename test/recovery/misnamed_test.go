package recovery_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
)

// The guard rests on how an engine treats sensitive marks, so each engine is tried.
func TestAnImportUnderAnotherNameIsNotReplaced(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"terraform", "terraform-lowest", "tofu"} {
		t.Run(engine, func(t *testing.T) {
			b := newBareOn(t, engine, "aks")
			deployed := oldDefaults + "\nimage_cleaner_interval_hours = null\n"
			b.setInputs(deployed)
			b.Apply()
			b.Run("state", "rm", "module.aks")

			b.name = "other"
			b.setInputs(deployed + `agents_pool_name = "system"`)
			if engine == "tofu" {
				// With an import block, OpenTofu copies the mark to the deployed value, which docs/guarantee.md lists as a limit.
				b.Run("import", cluster, b.id("aks"))
			} else {
				b.importAs("azurerm_kubernetes_cluster.main", b.id("aks"))
			}
			b.wayOut("would replace the cluster(?s).*(Set the input to that value)", "-target="+cluster)
			if engine != "terraform" {
				return
			}

			b.setInputs(deployed)
			b.name = b.wayOut(`Set cluster_name \(or prefix\) to "(\w+)"`)
			b.setInputs(deployed)
			b.applyQuietly()
		})
	}
}

func TestAWorkspaceImportedUnderAnotherNameKeepsItsTier(t *testing.T) {
	b := newBare(t, "aks")
	id := b.Azure.GroupID("rg") + "/providers/Microsoft.OperationalInsights/workspaces/logs"
	require.NoError(t, b.Azure.Update(id, func(w armsim.Object) { w.Set("properties.sku.name", "PerNode") }))
	b.importAs("azurerm_log_analytics_workspace.main[0]", id)
	own := func(more string) {
		call := b.source(b.Azure, more)
		start := strings.Index(call, "log_analytics_workspace =")
		b.WriteFile("main.tf", call[:start]+"prefix = \"aks\""+call[start+strings.Index(call[start:], "\n"):])
	}

	own("")
	name := fmt.Sprintf("cluster_log_analytics_workspace_name = %q\n", b.wayOut(`workspace_name \(or prefix\) to "(\w+)"`))
	own(name)
	b.wayOut("would replace the workspace(?s).*(Set the input to that value)")
	own(name + `log_analytics_workspace_sku = "PerNode"`)
	holdfasttest.AssertNoReplacement(t, b.Plan())
}
