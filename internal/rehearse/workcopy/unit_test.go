package workcopy_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/workcopy"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
)

type unitStack struct {
	*terragrunt.Run
	Copy *workcopy.Copy
}

// stackOf makes the stack of the unit "unit", whose source is its own folder unless it says otherwise.
func stackOf(t *testing.T, files map[string]string, assume ...string) (*unitStack, error) {
	tree := scratch.Dir(t, map[string]string{"unit/main.tf": "", "module/main.tf": "# module"})
	scratch.Write(t, tree, files)
	reader := &terragrunt.Reader{Base: tree, Assume: map[string]terragrunt.Assumption{}, Shape: func(name string, kind cty.Type) cty.Value {
		if kind == cty.String {
			return cty.StringVal("(" + name + ")")
		}
		return cty.StringVal("(" + kind.FriendlyName() + ")")
	}}
	for _, text := range assume {
		assumption, err := sandbox.ParseAssumption(text)
		require.NoError(t, err)
		reader.Assume[assumption.Address] = terragrunt.Assumption{Text: assumption.Text, Value: assumption.Value}
	}
	unit, err := reader.Load(filepath.Join(tree, "unit"))
	if err != nil {
		return nil, err
	}
	run, err := unit.Run()
	if err != nil {
		return nil, err
	}
	copied, err := workcopy.NewForUnit(t.TempDir(), run, t.TempDir(), nil)
	return &unitStack{run, copied}, err
}

func TestWhatIsOutsideTheTreeGetsAStandInAndIsListed(t *testing.T) {
	files := map[string]string{
		"unit/secrets.yaml": "db:\n  password: ENC[AES256_GCM,data:eA==,type:str]\n  port: ENC[AES256_GCM,data:eA==,type:int]\nsops: {version: 3}\n",
		"unit/terragrunt.hcl": `
			locals {
			  account = jsondecode(run_cmd("--terragrunt-quiet", "az -p hunter22", "hunter22"))
			  secrets = yamldecode(sops_decrypt_file("secrets.yaml"))
			  unused  = get_aws_account_id()
			}
			dependency "net" {
			  config_path  = "../net"
			  mock_outputs = { group = "mock", idle = "mock" }
			}
			generate "provider" {
			  path      = "provider.tf"
			  if_exists = "skip"
			  contents  = "# ${local.account.tenant} ${get_env("HOLDFAST_TEST_UNSET")} id = ${run_cmd("x")}"
			}
			inputs = {
			  group  = dependency.net.outputs.group
			  subnet = { id = dependency.net.outputs.subnet, size = dependency.net.outputs.size, (dependency.net.outputs.subnet) = 1 }
			  db     = local.secrets.db
			  extra  = dependency.net.outputs.idle
			}`,
	}
	declared := map[string]cty.Type{"group": cty.String, "subnet": cty.Object(map[string]cty.Type{"size": cty.Number}), "db": cty.DynamicPseudoType}
	use := func(assume ...string) (environment map[string]string, generated string, addresses []string) {
		stack, err := stackOf(t, files, assume...)
		require.NoError(t, err)
		variables, err := stack.Variables(declared, stack.Copy.Dir)
		require.NoError(t, err)
		for _, origin := range stack.StandIns() {
			assert.NotContains(t, origin.Why, "hunter22")
			addresses = append(addresses, origin.Address)
		}
		assert.Len(t, stack.Assumed, len(assume))
		assert.Equal(t, "inputs extra", stack.LeftOut[0].What)
		return variables.Environment, scratch.Read(t, stack.Copy.Dir)["provider.tf"], addresses
	}

	environment, generated, addresses := use()
	assert.Equal(t, map[string]string{"group": "mock", "subnet": `{"(subnet)":1,"id":"(subnet_id)","size":"(number)"}`, "db": `{"password":"(db_password)","port":"(number)"}`}, environment)
	assert.Equal(t, "# (tenant) (holdfast_test_unset) id = (id)", generated)
	assert.Equal(t, []string{
		"dependency.net.outputs.group", "dependency.net.outputs.size", "dependency.net.outputs.subnet", "generate.provider", "generate.provider", "local.account", "local.secrets",
	}, addresses)

	environment, generated, addresses = use(
		`dependency.net.outputs={"subnet": {"sensitive": false, "type": "string", "value": "real"}, "size": "${24}"}`,
		"dependency.net.outputs.group=rg", `local.account={ tenant = "t" }`, "var.db=[]",
	)
	assert.Equal(t, map[string]string{"group": "rg", "subnet": `{"id":"real","real":1,"size":"$${24}"}`, "db": "[]"}, environment)
	assert.Equal(t, "# t (holdfast_test_unset) id = (id)", generated)
	assert.Equal(t, []string{"generate.provider", "generate.provider"}, addresses)

	// A command that fails in $(...) leaves this.
	_, err := stackOf(t, files, "dependency.net.outputs=")
	assert.ErrorContains(t, err, "is not an object")
}

func TestGeneratedFilesFollowIfExists(t *testing.T) {
	for settings, want := range map[string]string{
		`if_exists = "overwrite"`: "# new", `if_exists = "skip"`: "# module",
		"disable = true": "# module", "disable = true\nif_disabled = \"remove\"": "",
	} {
		stack, err := stackOf(t, map[string]string{"unit/main.tf": "# module", "module/more.tf": "", "unit/terragrunt.hcl": `
			terraform { source = "../module" }
			generate "g" {
			  path     = "main.tf"
			  contents = "# new"
			  ` + settings + "\n}"})
		require.NoError(t, err)
		assert.Equal(t, want, scratch.Read(t, stack.Copy.Dir)["main.tf"], settings)
	}
}

func TestAUnitThatCannotRunIsExplained(t *testing.T) {
	for config, want := range map[string]string{
		"inputs = {":                                                              "unit/terragrunt.hcl:1",
		"inputs = { a = local.none }":                                             `unit/terragrunt.hcl:1,21-26: Unsupported attribute`,
		"locals {\na = local.b\nb = local.a\n}":                                   "local.a depends on itself",
		`include { path = "none.hcl" }`:                                           "the file unit/none.hcl does not exist",
		`include { path = "terragrunt.hcl" }`:                                     "Terragrunt allows one level",
		`include { path = run_cmd("x") }`:                                         `run_cmd("x", ...) is never run`,
		`include { path = find_in_parent_folders("holdfast-none.hcl") }`:          "holds holdfast-none.hcl",
		`locals { a = read_terragrunt_config("terragrunt.hcl") }`:                 "unit/terragrunt.hcl reads itself",
		`terraform { source = "../none" }`:                                        "none, which does not exist",
		"locals { a = run_cmd(\"x\") }\nterraform { source = \"../${local.a}\" }": "it rests on local.a (unit/terragrunt.hcl:1)",
		`inputs = jsondecode(run_cmd("x"))`:                                       "not even the names of the inputs are known",
		"# a\rinputs = {}\r":                                                      "old Mac line ends",
		"inputs = values":                                                         "terragrunt stack generate",
		`generate = { g = { path = "main.tf", contents = "", if_exists = "overwrite_terragrunt" } }`: "writes main.tf, which exists already",
		`generate = { g = { path = "a.tf", contents = run_cmd("x") } }`:                              `the contents of generate "g" are not known`,
		`inputs = jsondecode(file("deep.json"))`:                                                     "nests more than",
		`inputs = templatefile("deep", {})`:                                                          "nest more than",
		"inputs = " + strings.Repeat("[", 6000):                                                      "nest more than",
	} {
		_, err := stackOf(t, map[string]string{"unit/terragrunt.hcl": config, "unit/deep": "${" + strings.Repeat("[", 6000), "unit/deep.json": strings.Repeat("[", 10_001)})
		assert.ErrorContains(t, err, want, config)
	}
}
