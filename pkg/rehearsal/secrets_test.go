package rehearsal_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
)

func TestSecretsAreNeverShown(t *testing.T) {
	slowParallel(t)
	const secret = "correct-horse-battery"
	const password = "variable \"password\" { sensitive = true }\n"
	inState := resource("terraform_data.old", `{"attributes": {"id": "old",
		"input": {"value": {"password": "`+secret+`"}, "type": ["object", {"password": "string"}]}},
		"sensitive_attributes": [[{"type": "get_attr", "value": "input"}, {"type": "get_attr", "value": "password"}]]}`)
	for name, test := range map[string]struct {
		files   files
		options rehearsal.Options
		shown   string
	}{
		"provider refuses a --var": {
			files{"main.tf": password + `resource "time_static" "a" { rfc3339 = var.password }`},
			rehearsal.Options{Vars: []string{"password=" + secret}}, "the plan failed:\n  main.tf:2",
		},
		"provider refuses a value from a file": {
			files{"main.tf": password + `resource "time_static" "a" { rfc3339 = var.password }`, "a.auto.tfvars.json": `{"password": "` + secret + `"}`},
			rehearsal.Options{}, "(sensitive)",
		},
		"provider refuses a value in the state": {
			files{"main.tf": `resource "time_static" "a" { rfc3339 = "` + secret + `" }`},
			rehearsal.Options{State: state(t, inState)}, "string",
		},
		"apply fails": {
			files{"main.tf": password + `resource "terraform_data" "a" { input = nonsensitive(var.password) }
resource "time_static" "a" { rfc3339 = terraform_data.a.output }`},
			rehearsal.Options{Vars: []string{"password=" + secret}}, "Not safe: the apply failed.",
		},
		"a remedy sets it back": {
			files{"main.tf": `resource "random_pet" "a" { prefix = "other" }`},
			rehearsal.Options{From: scratch.Dir(t, files{"main.tf": `variable "password" { default = "` + secret + `" }
resource "random_pet" "a" { prefix = var.password }`})}, `Set prefix = "(sensitive)"`,
		},
		"init quotes a line": {
			files{"main.tf": `variable "a" { misspelt = "` + secret + `" }`}, rehearsal.Options{}, "on main.tf line 1",
		},
		"--assume has no =":       {files{"main.tf": ""}, rehearsal.Options{Assume: []string{secret}}, "--assume number 1 is not of the form ADDRESS=VALUE"},
		"--assume has no address": {files{"main.tf": ""}, rehearsal.Options{Assume: []string{secret + "=="}}, "--assume number 1"},
		"--var has no name":       {files{"main.tf": ""}, rehearsal.Options{Vars: []string{secret}}, "--var number 1 is not of the form NAME=VALUE"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test.options.Dir = scratch.Dir(t, test.files)
			var output string
			if result, err := rehearsal.Run(t.Context(), test.options); err != nil {
				output = err.Error()
			} else {
				encoded, err := json.Marshal(result)
				require.NoError(t, err)
				output = result.VerboseText() + string(encoded)
			}
			t.Log(output)
			assert.Contains(t, output, test.shown)
			assert.NotContains(t, output, secret)
		})
	}
}

func TestAUnitsErrorsShowNoSecret(t *testing.T) {
	testenv.Tool(t, "terraform")
	t.Setenv("DB_PASSWORD", "hunter-1")
	_, err := rehearsal.Run(t.Context(), rehearsal.Options{
		Dir: scratch.Dir(t, files{"terragrunt.hcl": `
			dependency "a" {}
			inputs = { a = lookup({}, join(" ", concat([get_env("DB_PASSWORD")], values(dependency.a.outputs)))) }`}),
		Assume: []string{`dependency.a.outputs={"b": {"sensitive": true, "type": "string", "value": "hunter-2"}, "c": "shown", "token": "hunter-3"}`},
	})
	assert.ErrorContains(t, err, `"(sensitive) (sensitive) shown (sensitive)"`)
}
