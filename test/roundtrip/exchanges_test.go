package roundtrip_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/azure"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/adoption"
)

var bodies = flag.String("bodies", "", `folder of JSON files, each with a real cluster, pool or VM under "response"`)

// Real bodies are other people's data, so none is kept here.
func TestRealBodies(t *testing.T) {
	testenv.Slow(t)
	if *bodies == "" {
		t.Skip("give a folder with -bodies")
	}
	paths, err := filepath.Glob(filepath.Join(*bodies, "*.json"))
	require.NoError(t, err)
	var snapshots []armsim.Snapshot
	for _, path := range paths {
		var exchange struct{ Response armsim.Object }
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &exchange), path)
		body, name := exchange.Response, strings.TrimSuffix(filepath.Base(path), ".json")
		if strings.HasSuffix(azure.TypeOf(body.ID()), "/agentpools") {
			// A pool needs some cluster to hold it.
			holder := renamed(t, fixture(t, "portal-cluster"), "portal", name)
			body.Set("id", holder.Resources[0].ID()+"/agentPools/"+body.String("name"))
			snapshots = append(snapshots, holder)
		} else {
			body.Set("id", strings.TrimSuffix(body.ID(), body.String("name"))+name)
			body.Set("name", name)
			unmask(t, body)
		}
		snapshots = append(snapshots, armsim.Snapshot{Resources: []armsim.Object{body}})
	}
	result := adoption.Run(t, holdfasttest.Options{}, snapshots...)
	t.Logf("listed:\n%s", strings.Join(result.Listed, "\n"))
	for _, update := range result.Updates {
		name, attribute, _ := strings.Cut(update, ": ")
		property := map[string]string{
			"windows_profile.0.admin_password": "windowsProfile.adminPassword",
			"node_os_upgrade_channel":          "autoUpgradeProfile.nodeOSUpgradeChannel",
		}[attribute]
		assert.Contains(t, result.Listed, "cluster "+name+": properties."+property, "the update of %s is not listed", attribute)
	}
}

// unmask puts back what recorders blank out.
func unmask(t *testing.T, body armsim.Object) {
	const principal, key = "properties.servicePrincipalProfile.clientId", "properties.linuxProfile.ssh.publicKeys.0.keyData"
	if body.Has("identity") && body.Has(principal) {
		body.Set(principal, "msi")
	}
	if strings.Contains(body.String(key), "{KEY}") {
		body.Set(key, string(keycorpus.Read(t, "ok-plain-rsa2048.pub")))
	}
}
