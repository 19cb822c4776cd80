package journeys_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/journey"
)

const copySideBySide = `cp "$HOLDFAST"/examples/side-by-side/*.tf .
sed -i "s|\"../..\"|\"git::file://$HOLDFAST\"|" main.tf
`

// ownWorkspace turns the example into a stack whose module creates the workspace.
const ownWorkspace = `rm logs.tf
sed -i '/^  log_analytics_workspace = {/,/create_log_analytics_solution/c cluster_log_analytics_workspace_name = "log-side-by-side"' main.tf
`

func TestMoveToASecondCluster(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	azure := holdfasttest.StartAzure(t)
	user := arrive(t, t.TempDir(), azure.Env())
	write := func(name, text string) { scratch.Write(t, user.dir, map[string]string{name: text}) }
	guard := journey.Blocks(t, "guard", "guard")
	both := journey.Blocks(t, "second-cluster", "both")
	without := func(key string) string { return regexp.MustCompile(`(?m)^ *`+key+` .*\n`).ReplaceAllString(both, "") }

	user.run(copySideBySide + ownWorkspace + "terraform init && terraform apply")
	blue := azure.List(clusterType)[0]
	address := user.run("terraform output -raw outbound_address")
	require.Regexp(t, `^[\d.]+$`, address)
	azure.ClearRequests()

	write("terraform.tfvars", strings.Replace(without("green"), "10.245.", "10.246.", 1))
	output, code := user.try(guard)
	require.Equal(t, 2, code, output)
	assert.Regexp(t, `(?s)docs/guides/second-cluster\.md.*terraform destroy`, output)

	write("terraform.tfvars", without("green"))
	user.run(journey.Blocks(t, "second-cluster", "forget") + copySideBySide)

	// A mistake loses nothing, even without the check: here the import is missing, and then the name is wrong.
	assert.Contains(t, user.fail(1, "terraform apply"), "already exists")
	write("import.tf", journey.Blocks(t, "second-cluster", "import"))
	user.edit("logs.tf", `"log-`, `"logs-`)
	assert.Contains(t, user.fail(1, "terraform apply"), "prevent_destroy")
	user.run(copySideBySide + guard)

	write("terraform.tfvars", both)
	user.run(guard)
	assert.Len(t, trustedIssuers(azure), 2)
	for _, request := range azure.Writes() {
		if request.Method != http.MethodPost {
			assert.NotRegexp(t, `^DELETE|blue-aks$`, request.Method+" "+request.Path)
		}
	}

	write("terraform.tfvars", without("blue"))
	azure.ClearRequests()
	user.run(journey.Blocks(t, "second-cluster", "remove"))
	user.run("terraform plan -detailed-exitcode")

	for _, request := range azure.Writes() {
		assert.True(t, request.Method != http.MethodDelete || strings.Contains(request.Path, "blue"), request.Path)
	}
	clusters := azure.List(clusterType)
	require.Len(t, clusters, 1)
	green := clusters[0]
	assert.Equal(t, "10.246.0.0/16", green.String("properties.networkProfile.serviceCidr"))
	for _, kept := range []string{"properties.addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID", "properties.identityProfile.kubeletidentity.objectId"} {
		require.NotEmpty(t, blue.String(kept), kept)
		assert.Equal(t, blue.String(kept), green.String(kept), kept)
	}
	assert.NotEqual(t, issuerOf(blue), issuerOf(green))
	assert.Equal(t, []string{issuerOf(green)}, trustedIssuers(azure))
	assert.Equal(t, address, user.run("terraform output -raw outbound_address"))
	subnet := azure.Get(green.Objects("properties.agentPoolProfiles")[0].String("vnetSubnetID"))
	assert.Contains(t, subnet.String("properties.natGateway.id"), "/natGateways/ng-side-by-side")
}

func issuerOf(cluster armsim.Object) string {
	return cluster.String("properties.oidcIssuerProfile.issuerURL")
}

func trustedIssuers(azure *holdfasttest.Azure) (issuers []string) {
	for _, credential := range azure.List("Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials") {
		issuers = append(issuers, credential.String("properties.issuer"))
	}
	return issuers
}
