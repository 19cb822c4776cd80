package config

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// load reads a tree of files, and follows every source.
func load(t *testing.T, files map[string]string) *Tree {
	dir := scratch.Dir(t, files)
	tree := NewTree(dir)
	tree.Follow = func(call *Call) ([]string, error) {
		if source := call.Text("source"); source != "" {
			return []string{filepath.Join(call.Module.Dir, source)}, nil
		}
		return nil, nil
	}
	_, err := tree.Load(dir)
	require.NoError(t, err)
	require.NoError(t, tree.FindPaths())
	return tree
}

func varFile(t *testing.T, name, content string) *tfsource.File {
	file, err := tfsource.Parse(name, []byte(content))
	require.NoError(t, err)
	return file
}

func TestExpressionsHaveTerraformsValues(t *testing.T) {
	root := load(t, map[string]string{
		"variables.tf": `
			variable "version" { default = "1.30" }
			variable "blank" { default = "" }
			variable "unset" {}
			variable "zones" {
			  type    = set(string)
			  default = [2, 1, 2]
			}
			variable "pool" {
			  type    = object({ size = optional(string, "small") })
			  default = {}
			}
			locals { circle = local.circle }`,
		"override.tf": `variable "version" { default = "1.33" }`,
	}).Root
	for expr, want := range map[string]string{
		`coalesce("", "1.33")`:                    "1.33",
		`coalesce(var.blank, null, var.version)`:  "1.33",
		`split("/", "a/${var.pool.size}")[1]`:     "small",
		`try(var.pool.missing, "fallback")`:       "fallback",
		`try(file("version.txt"), "fallback")`:    "unknown",
		`can(provider::a::b(null)) ? "a" : "b"`:   "unknown",
		`coalesce(var.unset, "fallback")`:         "unknown",
		`lookup({ a = "1" }, "a", null)`:          "1",
		`join(",", tolist(var.zones))`:            "1,2",
		`local.circle`:                            "unknown",
		`merge({ a = "1" }, { b = var.unset }).a`: "1",
	} {
		value := new(Environment).Value(root, expr)
		if assert.Equal(t, want != "unknown", value.IsKnown(), expr) && value.IsKnown() {
			assert.Equal(t, want, value.AsString(), expr)
		}
	}
}

func TestACalledModulesVariableHasTheValueThatTheEngineGivesIt(t *testing.T) {
	tree := load(t, map[string]string{
		"main.tf": "module \"wrapper\" {\n source = \"./wrapper\"\n pool = {}\n version_wanted = null\n region = null\n}",
		"wrapper/main.tf": `
			variable "pool" { type = object({ size = optional(string, "small") }) }
			variable "version_wanted" {
			  default  = "1.33"
			  nullable = false
			}
			variable "region" { default = "west" }`,
	})
	value := func(expr string) cty.Value { return new(Environment).Value(tree.Modules[1], expr) }
	assert.Equal(t, cty.StringVal("small"), value("var.pool.size"))
	assert.Equal(t, cty.StringVal("1.33"), value("var.version_wanted"))
	assert.True(t, value("var.region").IsNull())
}

func TestAValueIsFollowedToTheFileThatSetsIt(t *testing.T) {
	tree := load(t, map[string]string{
		"main.tf": `
			locals { all = { clusters = (var.clusters) } }
			module "wrapper" {
			  source   = "./wrapper"
			  for_each = local.all.clusters
			  settings = each.value
			  region   = "west"
			}`,
		"wrapper/main.tf.json": `{"module": {"aks": {"version": "${lookup(var.settings, \"k8s\", null)}", "size": "${var.settings[var.region]}",
			"region": "${var.region}", "joined": "v${var.settings.k8s}"}}}`,
	})
	shared, own := varFile(t, "all.tfvars", "clusters = {}"), varFile(t, "dev.tfvars", "clusters = {\n a = {\n k8s = \"1.33\"\n }\n}")
	dev, prod := &Environment{VarFiles: []*tfsource.File{shared, own}}, &Environment{VarFiles: []*tfsource.File{shared}}
	ReadVarFiles(nil, dev, prod)
	assert.Same(t, own.Node, dev.Own)
	assert.Nil(t, prod.Own, "another environment reads that file too")

	path := tree.Modules[1].Call("aks").Paths[0]
	assert.Equal(t, "module.wrapper.module.aks", path.Address())
	scope := dev.Scope(path, cty.StringVal("a"))
	assert.Equal(t, cty.StringVal("1.33"), scope.Input("version"))
	origin, _ := scope.Origin("version")
	assert.Equal(t, "clusters.a.k8s dev.tfvars:3", origin.String()+" "+origin.Setting.Position())
	origin, _ = scope.Origin("size")
	assert.Equal(t, Origin{Variable: "clusters", Steps: []string{"a", "west"}}, origin, "no file sets that part")
	for _, input := range []string{"region", "joined", "unset"} {
		_, found := scope.Origin(input)
		assert.False(t, found, input)
	}
}

func TestATracerGoesOnlyWhereItIsAsked(t *testing.T) {
	root := load(t, map[string]string{"main.tf": `locals {
		a      = { x = (local.b), (var.k) = 1 }
		b      = "${azurerm_subnet.s.id}"
		merged = merge(local.a, var.on ? { y = 1 } : tomap({ z = 1 }), var.more)
		circle = merge(local.circle, local.circle, local.circle, local.circle, { c = 1 })
	}`}).Root
	for expr, want := range map[string]string{
		"local.a.x": "azurerm_subnet.s.id", `local.a["x"]`: "azurerm_subnet.s.id", "local.a.none": "local.a.none",
		"local.merged.x": "local.merged.x", "local.a[var.k]": "local.a[var.k]", "(((": "(((",
	} {
		assert.Equal(t, want, root.Plain(expr), expr)
	}
	names := func(tracer Tracer, local string) (found string) {
		for _, entry := range tracer.Entries(root.PlaceOf(root.Locals[local])) {
			found += entry.Name
		}
		return found
	}
	assert.Equal(t, []string{"", "x", "xyz"}, []string{names(Tracer{}, "merged"), names(Tracer{Merges: true}, "merged"), names(Tracer{true, true}, "merged")})
	assert.Empty(t, strings.Trim(names(Tracer{Merges: true}, "circle"), "c"), "a circle ends")
}

func TestSourcesAreFoundInEveryDirection(t *testing.T) {
	root := load(t, map[string]string{
		"main.tf": `
			locals { id = module.net[var.key].id }
			module "net" {
			  source = "./net"
			  given  = azurerm_subnet.s.id
			}`,
		"net/main.tf": "output \"id\" { value = var.given }\noutput \"other\" { value = azurerm_other.o.id }",
	}).Root
	reached := func(roots ...string) (found []string) {
		for reading := range root.Sources("local.id", roots...) {
			for _, reference := range reading.References {
				found = append(found, reference.Root+"."+reference.Name)
			}
		}
		return found
	}
	assert.ElementsMatch(t, []string{"local.id", "module.net", "var.key"}, reached("local"))
	assert.ElementsMatch(t, []string{"local.id", "module.net", "var.key", "var.given", "azurerm_subnet.s"}, reached("local", "module", "var"))
}

func TestEveryInstalledModuleIsLoadedWhetherOrNotACallLeadsThere(t *testing.T) {
	const list = ".terraform/modules/modules.json"
	dir := scratch.Dir(t, map[string]string{"main.tf": "", "m/main.tf": "", "n/main.tf": "",
		list: `{"Modules": [{"Key": "b", "Dir": "m"}, {"Key": "a.x", "Dir": "n"}, {"Key": "a", "Dir": "m"}, {"Key": "", "Dir": "elsewhere"}]}`})
	uses, err := LoadInstalled(dir)
	require.NoError(t, err)
	require.Len(t, uses, 4)
	root, m, n := uses[0].Module, uses[1].Module, uses[2].Module
	assert.Equal(t, []Use{{root, "", nil, ""}, {m, "module.a", root, "a"}, {n, "module.a.module.x", m, "x"}, {m, "module.b", root, "b"}}, uses)
	assert.Equal(t, []string{"main.tf", "m/main.tf", "n/main.tf"}, []string{root.Files[0].Name, m.Files[0].Name, n.Files[0].Name})

	scratch.Write(t, dir, map[string]string{list: "{"})
	_, err = LoadInstalled(dir)
	assert.ErrorContains(t, err, "the engine's list of modules")
}
