package simulator_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/cli"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

const oneGroup = `{"resources": [{"id": "/subscriptions/it's/resourceGroups/rg", "location": "westeurope"}]}`

type outcome struct {
	exit           int
	stdout, stderr string
}

func sim(ctx context.Context, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	exit := cli.Run(ctx, append([]string{"sim"}, args...), strings.NewReader(stdin), &stdout, &stderr)
	return outcome{exit, stdout.String(), stderr.String()}
}

func TestSimRunsACommand(t *testing.T) {
	t.Setenv("ARM_OIDC_TOKEN", "real")
	t.Setenv("AZURE_CLIENT_SECRET", "real")
	t.Setenv("NO_PROXY", "*")
	t.Setenv("TF_VAR_name", "mine")
	dump := filepath.Join(t.TempDir(), "after.json")

	result := sim(t.Context(), oneGroup, "--azure", "-", "--dump", dump, "--",
		"sh", "-c", `echo "$ARM_SUBSCRIPTION_ID|$ARM_OIDC_TOKEN$AZURE_CLIENT_SECRET$NO_PROXY|$TF_VAR_name"; exit 7`)
	assert.Equal(t, outcome{exit: 7, stdout: "it's||mine\n"}, result)

	snapshot, err := armsim.ReadSnapshot(dump)
	require.NoError(t, err)
	assert.Len(t, snapshot.Resources, 1)
	info, err := os.Stat(dump)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestSimServesUntilInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	exit := make(chan int)
	go func() { exit <- cli.Run(ctx, []string{"sim", "--format", "json"}, nil, stdout, io.Discard) }()

	var env map[string]string
	require.NoError(t, json.NewDecoder(printed).Decode(&env))
	assert.Regexp(t, `^localhost:\d+$`, env["ARM_METADATA_HOSTNAME"])
	assert.FileExists(t, env["SSL_CERT_FILE"])
	interrupt()
	assert.Equal(t, 0, <-exit)
	assert.NoFileExists(t, env["SSL_CERT_FILE"])

	snapshot := filepath.Join(scratch.Dir(t, map[string]string{"azure.json": oneGroup}), "azure.json")
	assert.Contains(t, sim(ctx, "", "--azure", snapshot).stdout, `export ARM_SUBSCRIPTION_ID='it'\''s'`+"\n")
}

func TestSimSaysWhyItCouldNotRun(t *testing.T) {
	dir := t.TempDir()
	for message, args := range map[string][]string{
		"--azure -: the snapshot is empty": {"--azure", "-", "true"},
		"no such file":                     {"--azure", filepath.Join(dir, "absent.json"), "true"},
		"its folder does not exist":        {"--dump", filepath.Join(dir, "absent", "azure.json"), "true"},
		"name a file":                      {"--dump", dir, "true"},
		`cannot run "no-such-program"`:     {"no-such-program"},
	} {
		result := sim(t.Context(), "", args...)
		assert.Equal(t, 1, result.exit, message)
		assert.Contains(t, result.stderr, message)
	}
}

func TestSimWarnsOfAStateThatItDoesNotHold(t *testing.T) {
	recorded := testenv.Path("test", "testdata", "stacks", "11.5.0-defaults")
	t.Chdir(scratch.Dir(t, map[string]string{"terraform.tfstate": scratch.Read(t, recorded)["state.json"]}))
	assert.Contains(t, sim(t.Context(), "", "true").stderr, "module.aks.azurerm_kubernetes_cluster.main, which the simulator lacks")
	assert.Equal(t, outcome{}, sim(t.Context(), "", "--azure", filepath.Join(recorded, "azure.json"), "true"))
}
