package check

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/remedies"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/sshkey"
)

var (
	alice      = corpusKey("ok-plain-rsa2048.pub")
	bob        = corpusKey("ok-plain-rsa3072.pub")
	privateKey = string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), ""))))
)

func corpusKey(name string) sshkey.Key {
	return must(sshkey.Parse(must(os.ReadFile(testenv.Fixture("keys", name)))))
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// world is a stack, its configuration and its Azure.
type world struct {
	*config
	azure *holdfasttest.Azure
	stack *holdfasttest.Stack
	flags []string
	// planned is the last plan, and obeyed those of its findings whose edits go into the next.
	planned *holdfasttest.Plan
	obeyed  []plancheck.Finding
}

func (w *world) id(typeAndName string) string {
	return w.azure.GroupID("shared") + "/providers/" + typeAndName
}

func (w *world) clusterID(name string) string {
	return w.id("Microsoft.ContainerService/managedClusters/" + name)
}

func (w *world) plan() *holdfasttest.Plan {
	w.writeEdits()
	w.stack.WriteFile("main.tf", w.String())
	w.planned = w.stack.Plan(w.flags...)
	for _, finding := range w.planned.Report().Findings {
		remedies.Seen(w.t, finding.Rule, len(finding.Edits))
	}
	return w.planned
}

func newWorld(t *testing.T) *world {
	t.Helper()
	server, err := armsim.Start(armsim.Options{Types: []armsim.Type{{Name: "Microsoft.Compute/virtualMachineScaleSets"}}})
	require.NoError(t, err)
	t.Cleanup(func() { server.Close() })

	w := &world{config: newConfig(t), azure: &holdfasttest.Azure{Server: server}}
	w.add(fmt.Sprintf("locals {\n alice = %q\n bob = %q\n private_key = %q\n}", alice.Canonical, bob.Canonical, privateKey))
	return w
}

// start applies the configuration as one stack, since starting the provider is what costs.
func (w *world) start(engine string) {
	w.t.Helper()
	w.stack = holdfasttest.NewStack(w.t, w.azure, "", holdfasttest.Options{Engine: testenv.Tool(w.t, engine),
		Files: map[string]string{"main.tf": w.String(), "child/main.tf": readFile(w.t, "testdata/child.tf")}})
	w.stack.Apply("-parallelism=50")
}

// deploy applies every case's resources, and then makes the mistakes in the configuration.
func deploy(t *testing.T, engine string, mistakes []mistake) *world {
	t.Helper()
	w := newWorld(t)
	deployHarmless(w)
	for _, m := range mistakes {
		if m.deploy != nil {
			m.deploy(w)
		}
	}
	w.start(engine)

	editHarmless(w)
	for _, m := range mistakes {
		if m.edit != nil {
			m.edit(w)
		}
	}
	return w
}

func findingAt(t *testing.T, report plancheck.Report, address string) plancheck.Finding {
	t.Helper()
	at := slices.IndexFunc(report.Findings, func(f plancheck.Finding) bool { return f.Address == address })
	require.GreaterOrEqual(t, at, 0, "no finding for %s in:\n%s", address, report.Text())
	return report.Findings[at]
}

func TestEachMistakeIsExplainedAndItsRemedyWorks(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	mistakes := slices.Concat(keyMistakes, fieldMistakes, actionMistakes, updateMistakes)
	for _, engine := range []string{"terraform", "tofu"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := deploy(t, engine, mistakes)
			plan := w.plan()
			report := plan.Report()
			assert.Len(t, report.Findings, len(mistakes), "one finding for each mistake, and no other")
			for _, m := range mistakes {
				t.Run(m.address, func(t *testing.T) { m.assertExplainedBy(t, findingAt(t, report, m.address)) })
			}
			t.Run("no secret in any format", func(t *testing.T) {
				assertNotPrinted(t, plan.JSON(), strings.Split(privateKey, "\n")[1:4]...)
			})
			t.Run("approvals cover every change", func(t *testing.T) { assertApprovable(t, plan.JSON()) })

			for _, m := range mistakes {
				remedy := m.remedy
				if remedy == nil {
					remedy = obey
				}
				remedy(w, findingAt(t, report, m.address))
			}
			remedied := w.plan()
			assert.Empty(t, remedied.Report().Text())
			assert.Equal(t, plancheck.NoOp, remedied.Change(cluster+"integrated").Action)
			assert.Equal(t, cluster+"old", remedied.Change(cluster+"new").MovedFrom)

			w.azure.ClearRequests()
			remedied.Apply()
			assert.Empty(t, deletions(w), "a plan without findings deletes nothing in Azure")
		})
	}
}

func (m mistake) assertExplainedBy(t *testing.T, finding plancheck.Finding) {
	t.Helper()
	assert.Equal(t, m.rule, finding.Rule)
	assert.Equal(t, m.field, finding.Field)
	assert.Equal(t, m.casualties, finding.Casualties)
	if m.cause != "" {
		assert.Equal(t, []plancheck.CauseID{m.cause}, finding.CauseIDs)
	}
	for _, text := range m.says {
		assert.Contains(t, finding.Parts().Text(), text)
	}
}

func deletions(w *world) []string {
	var paths []string
	for _, request := range w.azure.Writes() {
		if request.Method == http.MethodDelete {
			paths = append(paths, request.Path)
		}
	}
	return paths
}

// The plan shows only updates here, so the apply is what proves the findings true.
func TestHarmInsideAnUpdateComesToPass(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	w := deploy(t, "terraform", updateMistakes)
	w.stack.WriteFile("main.tf", w.String())
	w.azure.ClearRequests()

	output, err := w.stack.ApplyE()
	require.Error(t, err)
	for _, m := range updateMistakes {
		failed := strings.Contains(output, "with "+m.address+",")
		assert.Equal(t, m.rule != plancheck.RuleRotation, failed, "whether the apply of %s failed:\n%s", m.address, output)
	}
	rotated := w.clusterID("rotated") + "/agentPools/"
	assert.ElementsMatch(t, []string{rotated + "system", rotated + "spare", rotated + "user", rotated + "userspare"}, deletions(w))
}
