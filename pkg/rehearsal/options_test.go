package rehearsal_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
)

func TestRefusalsNameTheWayOut(t *testing.T) {
	testenv.Tool(t, "terraform")
	t.Parallel()
	dir := scratch.Dir(t, files{"main.tf": `variable "zones" { type = list(string) }`})
	deployed := state(t, resource("managed", azurerm, "azurerm_resource_group", "main", `{"attributes": {}}`))
	deep := scratch.Dir(t, files{"deep.tf": "a = " + strings.Repeat("(", 6000)})
	for message, options := range map[string]rehearsal.Options{
		"no such file or directory; name the folder":                 {Dir: filepath.Join(dir, "typo")},
		"deep.tf:1: brackets and operators nest more than 5000 deep": {Dir: deep},
		"brackets and operators nest":                                {Dir: dir, VarFiles: []string{filepath.Join(deep, "deep.tf")}},
		"has no .tf files":                                           {Dir: t.TempDir()},
		"the old code from the folder":                               {Dir: dir, From: t.TempDir()},
		`at the git ref "typo"`:                                      {Dir: dir, From: "typo"},
		"--state and --from both say what is deployed":               {Dir: dir, From: "main", State: deployed},
		"read them with holdfast snapshot":                           {Dir: dir, State: deployed},
		"the state is empty":                                         {Dir: dir, State: []byte{}},
		"which no engine can load; save it with":                     {Dir: dir, State: []byte(`{"format_version": "1.0"}`)},
		`cannot find the program "no-terraform": install`:            {Dir: dir, Engine: "no-terraform"},
		`"../x" is not the name of a workspace`:                      {Dir: dir, Workspace: "../x"},
		"cannot read the --var-file typo.tfvars":                     {Dir: dir, VarFiles: []string{"typo.tfvars"}},
		"the value of --var zones is not a constant":                 {Dir: dir, Vars: []string{"zones=1,2"}},
	} {
		_, err := rehearsal.Run(t.Context(), options)
		require.ErrorContains(t, err, message)
	}
}

func TestFailuresOfTheEngineNameTheWayOut(t *testing.T) {
	slowParallel(t)
	stack := func(text string) string { return scratch.Dir(t, files{"main.tf": text}) }
	stopped := stack("variable \"a\" {\n default = 1\n validation {\n condition = var.a < 1\n error_message = \"Too big.\"\n }\n}")
	failing := stack("resource \"terraform_data\" \"a\" { input = \"x\" }\noutput \"b\" { value = tonumber(terraform_data.a.output) }")
	for message, options := range map[string]rehearsal.Options{
		`--var sets "typo", but the stack has no such variable`: {Dir: stopped, Vars: []string{"typo=1"}},
		"main.tf:1: No value for required variable":             {Dir: stack(`variable "a" {}`)},
		"failed:\n  bad.tfvars:2: ": {
			Dir: scratch.Dir(t, files{"main.tf": `variable "a" {}`, "bad.tfvars": "\na = b"}), VarFiles: []string{"bad.tfvars"},
		},
		"cannot get the stack's modules": {Dir: stack(`module "a" { source = "./typo" }`)},
		"its plan stopped":               {Dir: failing, From: stopped},
		"its apply failed":               {Dir: stopped, From: failing},
		"Make that version available there": {
			Dir: stack("terraform {\n required_providers {\n azurerm = { version = \"0.0.1\" }\n }\n}"),
		},
	} {
		_, err := rehearsal.Run(t.Context(), options)
		require.ErrorContains(t, err, message)
		t.Log(err)
	}
}
