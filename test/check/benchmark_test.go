//go:build unix

package check

import (
	"bufio"
	"crypto/rsa"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
)

const megabyte = 1_000_000

// shape is a plan whose bulk is one list.
type shape struct {
	name       string
	head, tail string
	entry      func(n int) string
	exitCode   int
}

const changesHead = `"resource_changes":[`

var shapes = []shape{
	{"prior_state", `"resource_changes":[],"prior_state":{"values":{"root_module":{"resources":[`, "]}}}", stateEntry, 0},
	{"planned_values", `"planned_values":{"root_module":{"resources":[`, "]}}", stateEntry, 0},
	{"configuration", `"resource_changes":[],"configuration":{"root_module":{"resources":[`, "]}}", configEntry, 0},
	{"unchanged", changesHead, "]", changeEntry(`"no-op"`, "", "alice", 1), 0},
	{"small_deletions", changesHead, "]", deletionEntry, 2},
	{"rotated", changesHead, "]", changeEntry(`"update"`, "", "alice", 2), 2},
	{"replaced", changesHead, "]", changeEntry(`"delete","create"`, `["linux_profile",0,"ssh_key",0,"key_data"]`, "bob", 1), 2},
}

// settings stand for the hundreds of small attributes of a real cluster.
var settings = func() string {
	var text strings.Builder
	for n := range 30 {
		fmt.Fprintf(&text, `"setting_%d_enabled":false,"setting_%d_id":null,"profile_%d":[{"mode":"Standard","count":%d,"zones":[]}],`, n, n, n, n)
	}
	return text.String()
}()

// clusterValues gives each cluster its own key and credentials, so that no cache helps.
func clusterValues(n int, comment string, size int) string {
	modulus := make([]byte, 256)
	_, _ = rand.NewChaCha8([32]byte{byte(n), byte(n >> 8), byte(n >> 16)}).Read(modulus)
	modulus[0], modulus[255] = modulus[0]|0x80, modulus[255]|1
	key := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(&rsa.PublicKey{N: new(big.Int).SetBytes(modulus), E: 65537})))))
	return fmt.Sprintf(`{"default_node_pool":[{%s"vm_size":"Standard_D%ds_v5"}],`+
		`"id":"/subscriptions/0/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/c%d",`+
		`"kube_config":[{"client_key":"%x"}],"linux_profile":[{"ssh_key":[{"key_data":"%s %s"}]}],"name":"c%d"}`,
		settings, 2*size, n, modulus, key, comment, n)
}

func header(n int) string {
	return fmt.Sprintf(`"address":"azurerm_kubernetes_cluster.c%d","mode":"managed","type":"azurerm_kubernetes_cluster","name":"c%d"`, n, n)
}

func stateEntry(n int) string {
	return `{` + header(n) + `,"values":` + clusterValues(n, "alice", 1) + `,"sensitive_values":{"kube_config":true}}`
}

func configEntry(n int) string {
	return `{` + header(n) + `,"expressions":{"location":{"references":["var.location"]},"tags":{"constant_value":{` + settings + `"last":1}}}}`
}

func deletionEntry(n int) string {
	return fmt.Sprintf(`{"address":"module.dns.azurerm_dns_a_record.host[\"host-%[1]d\"]","module_address":"module.dns","mode":"managed",`+
		`"type":"azurerm_dns_a_record","name":"host","index":"host-%[1]d","provider_name":"registry.terraform.io/hashicorp/azurerm",`+
		`"change":{"actions":["delete"],"before":{"fqdn":"host-%[1]d.example.com.","id":"/subscriptions/00000000-0000-0000-0000-000000000000`+
		`/resourceGroups/dns/providers/Microsoft.Network/dnsZones/example.com/A/host-%[1]d","name":"host-%[1]d","records":["192.0.2.1"],`+
		`"resource_group_name":"dns","tags":{},"target_resource_id":"","timeouts":null,"ttl":300,"zone_name":"example.com"},"after":null,`+
		`"after_unknown":{},"before_sensitive":{"records":[false],"tags":{}},"after_sensitive":false},"action_reason":"delete_because_each_key"}`, n)
}

func changeEntry(actions, replacePath, comment string, size int) func(int) string {
	return func(n int) string {
		return `{` + header(n) + `,"change":{"actions":[` + actions + `],"before":` + clusterValues(n, "alice", 1) +
			`,"after":` + clusterValues(n, comment, size) + `,"after_unknown":{},"before_sensitive":{"kube_config":true},` +
			`"after_sensitive":{"kube_config":true},"replace_paths":[` + replacePath + `]}}`
	}
}

func (s shape) write(b *testing.B, size int) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "plan.json"))
	require.NoError(b, err)
	out := bufio.NewWriter(file)
	written, _ := out.WriteString(`{"format_version":"1.2","complete":true,` + s.head + s.entry(0))
	for n := 1; written < size; n++ {
		count, _ := out.WriteString("," + s.entry(n))
		written += count
	}
	_, _ = out.WriteString(s.tail + "}\n")
	require.NoError(b, out.Flush())
	require.NoError(b, file.Close())
	return file.Name()
}

// BenchmarkRatioCheck judges 100 MB, against `jq empty` merely parsing it. The aim is at most 1,
// in under 300 MB.
func BenchmarkRatioCheck(b *testing.B) {
	holdfast, jq := clitest.Build(b), testenv.Tool(b, "jq")
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			plan := s.write(b, 100*megabyte)
			for b.Loop() {
				ours, memory := clitest.Measure(b, s.exitCode, holdfast, "check", plan)
				theirs, _ := clitest.Measure(b, 0, jq, "empty", plan)
				b.ReportMetric(ours.Seconds()/theirs.Seconds(), "x-jq")
				b.ReportMetric(memory, "peak-MB")
			}
		})
	}
}

// BenchmarkRatioCheckGrowth judges 1 GB of replacements, against 100 MB. Linear growth is 10.
func BenchmarkRatioCheckGrowth(b *testing.B) {
	holdfast, s := clitest.Build(b), shapes[len(shapes)-1]
	small, large := s.write(b, 100*megabyte), s.write(b, 1000*megabyte)
	for b.Loop() {
		smallTime, smallMemory := clitest.Measure(b, s.exitCode, holdfast, "check", small)
		largeTime, largeMemory := clitest.Measure(b, s.exitCode, holdfast, "check", large)
		b.ReportMetric(largeTime.Seconds()/smallTime.Seconds(), "x-100MB")
		b.ReportMetric(largeMemory/smallMemory, "x-100MB-memory")
	}
}
