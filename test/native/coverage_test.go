package native

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfmodule"
)

// expect_failures names a variable or a resource, and any one of its conditions satisfies it. To
// learn which conditions fail, this repeats each run without it and reads the errors.
func TestEveryConditionIsTripped(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()

	output, _ := runTests(t, withoutExpectations(t, nativeFiles(t)), "-json")

	tripped := failedLines(output)
	module, err := tfmodule.Read(testenv.Path())
	require.NoError(t, err)
	require.NotEmpty(t, module.Conditions)
	for _, condition := range module.Conditions {
		elsewhere := needsTheProvider.Match(condition.Range.SliceBytes(module.Sources[condition.Range.Filename]))
		if condition.Kind != "postcondition" && !elsewhere && !tripped.within(condition.Range) {
			t.Errorf("%s:%d: no run in test/native trips this %s", condition.Range.Filename, condition.Range.Start.Line, condition.Kind)
		}
	}
}

// The simulator's suites trip the conditions that read what the provider planned: postconditions,
// the guards' rules and the look-ups.
var needsTheProvider = regexp.MustCompile(`\.holds\b|local\.(live_|look_ups_|deployed_|first_plan_|rbac_wanted|lacks_collection_rule|pools_that_hold|pool_stops_early|moved_credentials)|data\.azurerm_kubernetes_cluster\.`)

const batchTest = `
mock_provider "azurerm" {}

run "batch" {
  command = plan

  module {
    source = "./batch"
  }
}
`

// Terraform validates before it plans, and a constant that fails there hides every other condition.
// Inputs that pass through var.first are unknown until the plan.
const batchHeader = `
variable "first" {
  default = 0
}

terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}
`

// withoutExpectations rewrites the test files so that every expected failure is reported. An
// error skips the rest of a file, so runs cannot stay together. Those that need no state become
// module calls in one plan, since starting the provider is most of a run's cost.
func withoutExpectations(t *testing.T, tests map[string][]byte) map[string][]byte {
	files := map[string][]byte{"batch.tftest.hcl": []byte(batchTest), "batch/versions.tf": []byte(batchHeader)}
	batch := hclwrite.NewEmptyFile()
	for name, source := range tests {
		file := parse(t, name, source)
		needsState := slices.ContainsFunc(file.Blocks(), func(block *hclwrite.Block) bool { return block.Type() == "run" && !expectsFailures(block) })
		for i, run := range file.Blocks() {
			switch {
			case !expectsFailures(run):
			case needsState:
				files[run.Labels()[0]+"."+name] = keepOnlyFailure(parse(t, name, source), i)
			default:
				addCall(batch.Body(), run.Labels()[0], file, run.Body())
			}
		}
	}
	files["batch/main.tf"] = batch.Bytes()
	return files
}

func parse(t *testing.T, name string, source []byte) *hclwrite.Body {
	file, diags := hclwrite.ParseConfig(source, name, hcl.InitialPos)
	require.False(t, diags.HasErrors(), diags.Error())
	return file.Body()
}

func expectsFailures(block *hclwrite.Block) bool {
	return block.Body().GetAttribute("expect_failures") != nil
}

// keepOnlyFailure leaves the runs that set the stage, and the one at index kept.
func keepOnlyFailure(file *hclwrite.Body, kept int) []byte {
	for i, block := range file.Blocks() {
		if i == kept {
			block.Body().RemoveAttribute("expect_failures")
		} else if expectsFailures(block) {
			file.RemoveBlock(block)
		}
	}
	return file.BuildTokens(nil).Bytes()
}

// addCall calls the root module with the variables of each scope in turn.
func addCall(batch *hclwrite.Body, name string, scopes ...*hclwrite.Body) {
	call := batch.AppendNewBlock("module", []string{name}).Body()
	call.SetAttributeValue("source", cty.StringVal("../"))
	for _, scope := range scopes {
		for input, attribute := range scope.FirstMatchingBlock("variables", nil).Body().Attributes() {
			value := "[" + string(attribute.Expr().BuildTokens(nil).Bytes()) + "][var.first]"
			call.SetAttributeRaw(input, hclwrite.Tokens{{Bytes: []byte(value)}})
		}
	}
}

// lines is a set of "file:line".
type lines map[string]bool

func (l lines) within(block hcl.Range) bool {
	for line := block.Start.Line; line <= block.End.Line; line++ {
		if l[block.Filename+":"+strconv.Itoa(line)] {
			return true
		}
	}
	return false
}

var validationRule = regexp.MustCompile(`This was checked by the validation rule at (\S+:\d+),`)

// failedLines finds the conditions that came out false. One that could not be evaluated has
// another summary, and does not count.
func failedLines(output string) lines {
	failed := lines{}
	for line := range strings.Lines(output) {
		var message struct{ Diagnostic tfjson.Diagnostic }
		if json.Unmarshal([]byte(line), &message) != nil {
			continue
		}
		diagnostic := message.Diagnostic
		if rule := validationRule.FindStringSubmatch(diagnostic.Detail); rule != nil {
			failed[path.Clean(rule[1])] = true
		} else if strings.HasSuffix(diagnostic.Summary, " failed") && diagnostic.Range != nil {
			failed[fmt.Sprintf("%s:%d", path.Clean(diagnostic.Range.Filename), diagnostic.Range.Start.Line)] = true
		}
	}
	return failed
}
