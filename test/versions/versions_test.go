package versions

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/follow"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/suite"
)

func TestMain(m *testing.M) { suite.Main(m, nil) }

// versions is a cluster's entry in the stacks' variable.
type versions struct {
	Plane    string `json:"plane"`
	Pool     string `json:"pool"`
	LongTerm bool   `json:"long_term"`
}

func (c change) deployed() versions { return versions{c.from, c.poolFrom, c.longTerm} }

func (c change) edited() versions { return versions{c.to, c.poolTo, c.longTerm} }

func write(stack *holdfasttest.Stack, clusters map[string]versions) {
	stack.SetVars(holdfasttest.Vars{"clusters": clusters})
}

func about(report plancheck.Report, c change) []plancheck.Finding {
	return slices.DeleteFunc(slices.Clone(report.Findings), func(f plancheck.Finding) bool {
		return !strings.Contains(f.Address, fmt.Sprintf("[%q]", c.name))
	})
}

// calls gives each case a module block. Instances of one block would all wait for a cluster that fails.
func calls() string {
	var text strings.Builder
	for _, c := range changes {
		fmt.Fprintf(&text, `module %[1]q {
			source   = "./cluster"
			for_each = { for name, versions in var.clusters : name => versions if name == %[1]q }
			name     = each.key
			group    = azurerm_resource_group.main.name
			versions = each.value
		}
		`, c.name)
	}
	return text.String()
}

func TestCheckAndTheSimulator(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	on, err := catalogue.ParseDate(day)
	require.NoError(t, err)
	read := func(plan *holdfasttest.Plan) *plancheck.Plan {
		parsed, err := plancheck.Read(bytes.NewReader(plan.JSON()))
		require.NoError(t, err)
		return parsed
	}
	judge := func(plan *holdfasttest.Plan) plancheck.Report {
		return plancheck.Check(read(plan), plancheck.Options{On: on})
	}
	azure, clusters := holdfasttest.StartAzure(t), map[string]versions{}
	stack := holdfasttest.NewStack(t, azure, "testdata/bare", holdfasttest.Options{Files: map[string]string{"calls.tf": calls()}})
	for _, c := range changes {
		if c.from != "" {
			clusters[c.name] = c.deployed()
		}
	}
	write(stack, clusters)
	stack.Apply("-parallelism=50")

	azure.SetDate(on)
	for _, c := range changes {
		clusters[c.name] = c.edited()
	}
	write(stack, clusters)
	plan := stack.Plan()
	report := judge(plan)
	var editable []plancheck.Finding
	var byHand strings.Builder
	output, _ := stack.ApplyE("-parallelism=50", "-no-color")
	for _, c := range changes {
		assert.Equal(t, c.refused, strings.Contains(output, "with module."+c.name+"["), "whether the simulator refuses %s", c.name)
		findings := about(report, c)
		if c.finding == "" {
			assert.Empty(t, findings, c.name)
		} else if assert.Len(t, findings, 1, c.name) {
			assert.Equal(t, c.finding, string(findings[0].Severity)+" "+string(findings[0].Rule), c.name)
			assert.Contains(t, findings[0].Remedy, c.advice, c.name)
			if len(findings[0].Edits) > 0 {
				editable = append(editable, findings[0])
			} else {
				v := followByHand(t, azure, c, findings[0])
				fmt.Fprintf(&byHand, "module %q {\nversions = { plane = %q, pool = %q, long_term = %t }\n}\n", c.name, v.Plane, v.Pool, v.LongTerm)
			}
		}
	}

	follow.Edits(t, stack.Dir, plan.JSON(), editable...)
	stack.WriteFile("by_hand_override.tf", byHand.String())
	remedied := stack.Plan()
	assert.Empty(t, judge(remedied).Text())
	remedied.Apply()
}

// followByHand does what a remedy without an edit says, and returns the versions to write.
func followByHand(t *testing.T, azure *holdfasttest.Azure, c change, finding plancheck.Finding) versions {
	t.Helper()
	if finding.Rule == plancheck.RulePoolAhead {
		return versions{c.poolTo, c.poolTo, c.longTerm}
	}
	_, command, found := strings.Cut(finding.Remedy, "run: az aks upgrade ")
	require.True(t, found, finding.Remedy)
	words := strings.Fields(command)
	require.NoError(t, azure.AzAKSUpgrade(words...), c.name)
	next := words[slices.Index(words, "--kubernetes-version")+1]
	return versions{next, next, c.longTerm}
}

func TestTheModule(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	// Cases with the same inputs share a module call, since each call takes a while to plan.
	clusters, callOf := map[string]versions{}, map[versions]change{}
	for _, c := range changes {
		if _, found := callOf[c.edited()]; !found {
			clusters[c.name], callOf[c.edited()] = c.edited(), c
		}
	}
	stack := holdfasttest.NewStack(t, holdfasttest.StartAzure(t), "testdata/module", holdfasttest.Options{})
	write(stack, clusters)
	stops := plancheck.Report{Findings: stack.Plan().Report().ByRule(plancheck.RuleConditionFailed)}
	for _, c := range changes {
		assert.Equal(t, c.stopped, len(about(stops, callOf[c.edited()])) > 0, "whether the module stops %s:\n%s", c.name, stops.Text())
	}
}
