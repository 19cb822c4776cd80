package migrate_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/major"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

func TestARetiredStackGoesStraightToAzurerm5(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const recording = "9.4.1-subnet-roles"
	deployed := redeploy(t, recording, "module.aks")
	// Azure has turned the issuer on, which the code does not ask for.
	deployed.setOnCluster("oidc_issuer_enabled", true, "oidcIssuerProfile.enabled", true)
	state, azure := combine(t, deployed)
	dir := recorded.Load(t, recording).WriteRetired(t)
	write(t, dir, state, "--azurerm", "5", azureFlag(t, azure.Snapshot()))

	five, main := major.Five(t), scratch.Read(t, dir)["main.tf"]
	written := testenv.Path() + "//azurerm5"
	require.Contains(t, main, written)
	require.Contains(t, main, `"~> 5.0"`)
	if !major.IsReal() {
		main = strings.NewReplacer(written, five.Source, "~> 5.0", "~> 4.74").Replace(main)
	}
	upgrade(t, holdfasttest.NewStack(t, azure, dir, holdfasttest.Options{State: state, Env: five.Env, Files: map[string]string{"main.tf": main}}))
}
