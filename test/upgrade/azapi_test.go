package upgrade

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/suite"
)

const azapi = "registry.terraform.io/azure/azapi"

// standInProgram is the name under which the test binary stands in for azapi, which the tools do not include.
const standInProgram = "terraform-provider-azapi_v2.0.0"

func TestMain(m *testing.M) { suite.Main(m, map[string]func(){standInProgram: serveStandIn}) }

func serveStandIn() {
	err := providerserver.Serve(context.Background(), func() provider.Provider { return standIn{} }, providerserver.ServeOpts{Address: azapi})
	if err != nil {
		log.Fatal(err)
	}
}

type standIn struct{}

func (standIn) Metadata(_ context.Context, _ provider.MetadataRequest, r *provider.MetadataResponse) {
	r.TypeName = "azapi"
}
func (standIn) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (standIn) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (standIn) DataSources(context.Context) []func() datasource.DataSource                        { return nil }
func (standIn) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return patch{} }}
}

// patch is an azapi_update_resource that refuses to be destroyed.
type patch struct{}

func (patch) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "azapi_update_resource"
}
func (patch) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	r.Schema.Attributes = map[string]schema.Attribute{"id": schema.StringAttribute{Computed: true}}
}
func (patch) Create(context.Context, resource.CreateRequest, *resource.CreateResponse) {}
func (patch) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (patch) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}
func (patch) Delete(_ context.Context, _ resource.DeleteRequest, r *resource.DeleteResponse) {
	r.Diagnostics.AddError("A patch was destroyed", "It should have been forgotten.")
}

// standInOptions makes init install the stand-in, and everything else as usual.
func standInOptions(t *testing.T) holdfasttest.Options {
	mirror := t.TempDir()
	dir := filepath.Join(mirror, azapi, "2.0.0", runtime.GOOS+"_"+runtime.GOARCH)
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(dir, 0o700))
	require.NoError(t, os.Symlink(self, filepath.Join(dir, standInProgram)))

	usual, err := os.ReadFile(os.Getenv("TF_CLI_CONFIG_FILE"))
	require.NoError(t, err)
	const block = "provider_installation {\n"
	config := string(usual)
	if !strings.Contains(config, block) {
		config += fmt.Sprintf("\n%s  direct { exclude = [%q] }\n}\n", block, azapi)
	}
	config = strings.Replace(config, block, fmt.Sprintf("%s  filesystem_mirror { path = %q }\n", block, mirror), 1)
	path := filepath.Join(t.TempDir(), "terraformrc")
	require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
	return holdfasttest.Options{Env: map[string]string{"TF_CLI_CONFIG_FILE": path}, Allow: []string{"azapi"}}
}

// addLeftovers adds to the state each patch and keeper of release 11.5.0 that the recording lacks,
// and returns their addresses.
func addLeftovers(t *testing.T, old *recorded.Stack) []string {
	var state map[string]any
	require.NoError(t, json.Unmarshal(old.State, &state))
	var addresses []string
	for address, key := range map[string]any{
		"azapi_update_resource.aks_cluster_post_create":                  nil,
		"azapi_update_resource.aks_cluster_default_nodepool_version":     0,
		"azapi_update_resource.aks_cluster_http_proxy_config_no_proxy":   0,
		"azapi_update_resource.aks_cluster_agents_pool_local_dns_config": 0,
		"azapi_update_resource.aks_cluster_local_dns_config":             "work",
		"azapi_update_resource.node_pool_version":                        "work",
		"null_resource.orchestrator_version_keeper":                      0,
		"null_resource.http_proxy_config_no_proxy_keeper":                0,
		"null_resource.agents_pool_local_dns_config_keeper":              0,
		"null_resource.local_dns_config_keeper":                          "work",
		"null_resource.node_pool_orchestrator_version_keeper":            "work",
		"null_resource.pool_name_keeper":                                 "work",
	} {
		kind, name, _ := strings.Cut(address, ".")
		source := azapi
		if kind == "null_resource" {
			source = "registry.terraform.io/hashicorp/null"
		}
		instance := map[string]any{"schema_version": 0, "attributes": map[string]any{"id": "1"}}
		if key != nil {
			instance["index_key"] = key
			address += fmt.Sprintf("[%#v]", key)
		}
		state["resources"] = append(state["resources"].([]any), map[string]any{
			"module": "module.aks", "mode": "managed", "type": kind, "name": name,
			"provider": fmt.Sprintf("provider[%q]", source), "instances": []any{instance},
		})
		addresses = append(addresses, "module.aks."+address)
	}
	var err error
	old.State, err = json.Marshal(state)
	require.NoError(t, err)
	return addresses
}
