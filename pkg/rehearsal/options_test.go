package rehearsal_test

import (
	"os"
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
	dir := stack(t, `variable "zones" { type = list(string) }`)
	deployed := state(t, resource("azurerm_resource_group.main", `{"attributes": {}}`))
	deep := scratch.Dir(t, files{"deep.tf": "a = " + strings.Repeat("(", 6000)})
	for message, options := range map[string]rehearsal.Options{
		"no such file or directory; name the folder":                 {Dir: filepath.Join(dir, "typo")},
		"deep.tf:1: brackets and operators nest more than 5000 deep": {Dir: deep},
		"brackets and operators nest":                                {Dir: dir, VarFiles: []string{filepath.Join(deep, "deep.tf")}},
		"--cache and --unchanged are about the old code":             {Dir: dir, Cache: t.TempDir()},
		"has no .tf files":                                           {Dir: t.TempDir()},
		"the old code from the folder":                               {Dir: dir, From: t.TempDir()},
		`at the git ref "typo"`:                                      {Dir: dir, From: "typo"},
		"read them with holdfast snapshot":                           {Dir: dir, State: deployed},
		"the state is empty":                                         {Dir: dir, State: []byte{}},
		"which no engine can load; save it with":                     {Dir: dir, State: []byte(`{"format_version": "1.0"}`)},
		`cannot find the program "no-terraform": install`:            {Dir: dir, Engine: "no-terraform"},
		`"../x" is not the name of a workspace`:                      {Dir: dir, Workspace: "../x"},
		"cannot read the --var-file typo.tfvars":                     {Dir: dir, VarFiles: []string{"typo.tfvars"}},
		"--var zones:1: brackets":                                    {Dir: dir, Vars: []string{"zones=" + strings.Repeat("[", 6000)}},
		"the input a is larger than the 128 KiB":                     {Dir: scratch.Dir(t, files{"main.tf": `variable "a" {}`, "terragrunt.hcl": `inputs = { a = format("%131072d", 1) }`})},
		"the value of --var zones is not a constant":                 {Dir: dir, Vars: []string{"zones=1,2"}},
	} {
		_, err := rehearsal.Run(t.Context(), options)
		require.ErrorContains(t, err, message)
	}
}

func TestFailuresOfTheEngineNameTheWayOut(t *testing.T) {
	slowParallel(t)
	stopped := stack(t, "variable \"a\" {\n default = 1\n validation {\n condition = var.a < 1\n error_message = \"Too big.\"\n }\n}")
	for message, options := range map[string]rehearsal.Options{
		`--var sets "typo", but the stack has no such variable`: {Dir: stopped, Vars: []string{"typo=1"}},
		"main.tf:1: No value for required variable":             {Dir: stack(t, `variable "a" {}`)},
		"failed:\n  bad.tfvars:2: ": {
			Dir: scratch.Dir(t, files{"main.tf": `variable "a" {}`, "bad.tfvars": "\na = b"}), VarFiles: []string{"bad.tfvars"},
		},
		"cannot get the stack's modules":    {Dir: stack(t, `module "a" { source = "./typo" }`)},
		"The old code fails too":            {Dir: stack(t, "resource {"), From: stack(t, "resource {")},
		"Make that version available there": {Dir: stack(t, requiring("azurerm", "0.0.1"))},
	} {
		_, err := rehearsal.Run(t.Context(), options)
		require.ErrorContains(t, err, message)
		t.Log(err)
	}
}

func TestTheStackAndItsWorkspaceAreThoseThatTheEngineWouldTake(t *testing.T) {
	testenv.Slow(t)
	top := scratch.Dir(t, files{
		"real/here/.keep": "", "real/stack/data/environment": "blue", "stack/main.tf": `output "another" { value = 1 }`,
		"real/stack/main.tf": `resource "terraform_data" "a" { for_each = toset([terraform.workspace]) }`,
	})
	require.NoError(t, os.Symlink(filepath.Join(top, "real", "here"), filepath.Join(top, "link")))
	t.Chdir(filepath.Join(top, "link"))
	t.Setenv("TF_DATA_DIR", "data")

	changes := expect(t, rehearsal.Safe, rehearsal.Options{Dir: "../stack"}).Plan.Changes
	require.Len(t, changes, 1)
	require.Equal(t, `terraform_data.a["blue"]`, changes[0].Address)
}
