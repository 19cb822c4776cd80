package upgrade

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// releasedDir holds a stack, and a folder for each release with the state, the snapshot and the
// approvals that it wrote for that stack.
const releasedDir = "testdata/release"

func forEachRelease(t *testing.T, test func(t *testing.T, release string)) {
	testenv.Slow(t)
	t.Parallel()
	states, err := filepath.Glob(filepath.Join(releasedDir, "*", "state.json"))
	require.NoError(t, err)
	require.NotEmpty(t, states)
	for _, state := range states {
		release := filepath.Base(filepath.Dir(state))
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			test(t, release)
		})
	}
}

func recordedBy(t *testing.T, release, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(releasedDir, release, name))
	require.NoError(t, err)
	return content
}

func releasedStack(t *testing.T, release, engine string) *holdfasttest.Stack {
	t.Helper()
	snapshot, err := armsim.ParseSnapshot(recordedBy(t, release, "azure.json"))
	require.NoError(t, err)
	options := holdfasttest.Options{Engine: testenv.Tool(t, engine), State: recordedBy(t, release, "state.json")}
	return holdfasttest.NewStack(t, holdfasttest.StartAzure(t, snapshot), releasedDir, options)
}

func TestOurReleases(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string) {
		stack := releasedStack(t, release, "terraform")
		options := terratestOptions(t, stack)
		keys := terraform.OutputList(t, options, "private_keys")
		t.Run("guards hold in the plan of the upgrade", func(t *testing.T) { assertGuardsHold(t, stack.Fork(t), stoppedEdits(t)) })
		t.Run("a state without the new records is refreshed and destroyed", func(t *testing.T) {
			assert.False(t, stack.Plan("-refresh-only").Stopped)
			assert.False(t, stack.Plan("-destroy").Stopped)
		})
		t.Run("approvals still match", func(t *testing.T) { assertApprovalsHold(t, release, terratestOptions(t, stack)) })

		assert.Empty(t, changedInAzure(upgrade(t, options)))
		assert.Empty(t, stack.Azure.Writes())
		assert.Equal(t, keys, terraform.OutputList(t, options, "private_keys"))
		t.Run("records outlive the upgrade", func(t *testing.T) { assertGuardsHold(t, stack, stoppedEdits(t)[:3]) })
	})
}

func TestOurReleasesOnOtherEngines(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string) {
		for _, engine := range []string{"tofu", "terraform-lowest"} {
			t.Run(engine, func(t *testing.T) {
				options := terratestOptions(t, releasedStack(t, release, engine))
				assert.Empty(t, changedInAzure(harmlessPlan(t, options)))
			})
		}
	})
}

func poolAddress(module, order, key string) string {
	return "module." + module + ".azurerm_kubernetes_cluster_node_pool.node_pool_create_" + order + `_destroy["` + key + `"]`
}

type stoppedEdit struct {
	edit     holdfasttest.Vars
	replace  []string
	messages []string
}

// stoppedEdits trips several guards in each row, none of which hides another. The first three
// rows rest on what the module recorded.
func stoppedEdits(t *testing.T) []stoppedEdit {
	return []stoppedEdit{
		{
			edit: holdfasttest.Vars{
				"cilium":                false,
				"create_before_destroy": false, "priority": "Regular", "admin_username": "other",
			},
			messages: []string{
				"ebpf_data_plane", "network_policy",
				`node_pools["twin"].create_before_destroy`, `node_pools["spot"].priority`, "admin_username",
			},
		},
		{
			edit:     holdfasttest.Vars{"log_analytics_workspace_sku": "Standalone"},
			replace:  []string{poolAddress("flat", "after", "after")},
			messages: []string{"log_analytics_workspace_sku", `node_pools["after"]`},
		},
		{
			edit:     holdfasttest.Vars{"os_sku": "Windows2019", "oidc_issuer_enabled": false, "extension_type": "Microsoft.AzureML.Kubernetes"},
			messages: []string{`node_pools["win"].os_sku`, "oidc_issuer_enabled", `extensions["extra"]`},
		},
		{
			edit:     holdfasttest.Vars{},
			replace:  []string{"module.flat.azurerm_kubernetes_cluster.main", "module.overlay.azurerm_log_analytics_workspace.main[0]"},
			messages: []string{"replace the cluster", "replace the workspace"},
		},
		{
			edit:     holdfasttest.Vars{"public_ssh_key": string(keycorpus.Read(t, "ok-plain-rsa2048.pub")), "agents_pool_name": "other"},
			messages: []string{"public_ssh_key", "agents_pool_name"},
		},
		{
			edit:     holdfasttest.Vars{"flux_namespace": "apps2"},
			replace:  []string{poolAddress("flat", "before", "before")},
			messages: []string{`flux_configurations["apps"]`, `node_pools["before"]`},
		},
	}
}

func assertGuardsHold(t *testing.T, stack *holdfasttest.Stack, rows []stoppedEdit) {
	for _, row := range rows {
		stack.SetVars(holdfasttest.Vars{"edit": row.edit})
		var flags []string
		for _, address := range row.replace {
			flags = append(flags, "-replace="+address)
		}
		holdfasttest.AssertStopped(t, stack.Plan(flags...), row.messages...)
	}
}

// assertApprovalsHold makes an edit that fires the trackers. The approvals list all that this
// edit destroyed under the release. Up to 0.2.0 it also replaced an extension and a Flux
// configuration. Those two changes now stop the plan, so they are among the stopped edits.
func assertApprovalsHold(t *testing.T, release string, options *terraform.Options) {
	approvals, err := plancheck.ParseApprovals("approvals.hcl", recordedBy(t, release, "approvals.hcl"))
	require.NoError(t, err)
	options.VarFiles = []string{"approved.tfvars"}
	terraform.Plan(t, options)

	report := check(t, terraform.Show(t, options), plancheck.Options{Approvals: approvals})
	// The first release's approval of a swap does not say what replaces the pool, so it need not match.
	excused := func(f plancheck.Finding) bool {
		return release == "0.1.0" && f.Address == poolAddress("overlay", "before", "swapped")
	}
	approved := 0
	for _, finding := range report.Findings {
		if finding.Severity == plancheck.SeverityApproved || excused(finding) && finding.Rule == plancheck.RuleReplace {
			approved++
		} else {
			assert.NotContains(t, []plancheck.Rule{plancheck.RuleReplace, plancheck.RuleDelete, plancheck.RuleRotation}, finding.Rule, finding.Address)
		}
	}
	stopped := regexp.MustCompile(`address = .*\.azurerm_kubernetes_(cluster_extension|flux_configuration)\.`).FindAll(recordedBy(t, release, "approvals.hcl"), -1)
	assert.Equal(t, len(approvals)-len(stopped), approved, report.Text())
}
