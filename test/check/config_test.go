// Package check tests `holdfast check` on plans that the real engines and providers make.
package check

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"
)

// The types that testdata/base.tf has a template for, as the start of an address.
const (
	cluster   = "azurerm_kubernetes_cluster."
	pool      = "azurerm_kubernetes_cluster_node_pool."
	identity  = "azurerm_user_assigned_identity."
	nic       = "azurerm_network_interface."
	machine   = "azurerm_linux_virtual_machine."
	scaleSet  = "azurerm_linux_virtual_machine_scale_set."
	network   = "azurerm_virtual_network."
	subnet    = "azurerm_subnet."
	zone      = "azurerm_private_dns_zone."
	workspace = "azurerm_log_analytics_workspace."
	registry  = "azurerm_container_registry."
	firewall  = "azurerm_network_security_group."
	routes    = "azurerm_route_table."
)

// config is a main.tf that is edited as a user would edit it.
type config struct {
	t         *testing.T
	file      *hclwrite.File
	templates map[string]string
}

func newConfig(t *testing.T) *config {
	t.Helper()
	c := &config{t: t, file: hclwrite.NewEmptyFile(), templates: map[string]string{}}
	c.add(readFile(t, "testdata/base.tf"))
	for _, block := range c.file.Body().Blocks() {
		if labels := block.Labels(); slices.Contains(labels, "template") {
			c.templates[labels[0]+"."] = string(block.BuildTokens(nil).Bytes())
			c.file.Body().RemoveBlock(block)
		}
	}
	return c
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func (c *config) String() string { return string(c.file.Bytes()) }

func (c *config) parse(text string) *hclwrite.File {
	c.t.Helper()
	file, problems := hclwrite.ParseConfig([]byte(text+"\n"), "main.tf", hcl.InitialPos)
	require.Empty(c.t, problems, text)
	return file
}

// oneLiner is a block on a single line, which HCL would not let grow by a second argument.
var oneLiner = regexp.MustCompile(`(?m)^(\s*\w+ "[^{\n]*\{) (.*) \}$`)

func (c *config) add(text string) {
	c.t.Helper()
	text = oneLiner.ReplaceAllString(text, "$1\n$2\n}")
	for _, block := range c.parse(text).Body().Blocks() {
		c.file.Body().AppendBlock(block)
	}
}

// copy adds the templates of those types, under a name.
func (c *config) copy(name string, types ...string) {
	c.t.Helper()
	for _, kind := range types {
		c.add(strings.ReplaceAll(c.templates[kind], "template", name))
	}
}

func (c *config) block(address string) *hclwrite.Block {
	c.t.Helper()
	words := strings.Split(address, ".")
	if words[0] != "data" && words[0] != "module" {
		words = append([]string{"resource"}, words...)
	}
	block := c.file.Body().FirstMatchingBlock(words[0], words[1:])
	require.NotNil(c.t, block, "the configuration has no %s", address)
	return block
}

// locate takes a field as findings name it, such as linux_profile[0].admin_username.
func (c *config) locate(address, field string) (body *hclwrite.Body, attribute string) {
	c.t.Helper()
	body = c.block(address).Body()
	steps := strings.Split(field, ".")
	for _, step := range steps[:len(steps)-1] {
		name, key, _ := strings.Cut(strings.TrimSuffix(step, "]"), "[")
		index, _ := strconv.Atoi(key)
		blocks := slices.DeleteFunc(body.Blocks(), func(block *hclwrite.Block) bool { return block.Type() != name })
		if len(blocks) == index {
			blocks = append(blocks, body.AppendNewBlock(name, nil))
		}
		body = blocks[index].Body()
	}
	return body, steps[len(steps)-1]
}

func (c *config) set(address, field, expression string) {
	c.t.Helper()
	body, attribute := c.locate(address, field)
	body.SetAttributeRaw(attribute, c.parse("x = "+expression).Body().GetAttribute("x").Expr().BuildTokens(nil))
}

func (c *config) unset(address, field string) {
	c.t.Helper()
	body, attribute := c.locate(address, field)
	require.NotNil(c.t, body.RemoveAttribute(attribute), "%s has no %s", address, field)
}

// write sets an argument, or with an empty expression takes out an argument or the last such block.
// The expression "{}" on its own adds an empty block.
func (c *config) write(address, field, expression string) {
	c.t.Helper()
	body, name := c.locate(address, field)
	switch expression {
	case "":
		body.RemoveAttribute(name)
		for _, block := range slices.Backward(body.Blocks()) {
			if block.Type() == name && body.RemoveBlock(block) {
				return
			}
		}
	case "{}":
		c.locate(address, field+".any")
	default:
		c.set(address, field, expression)
	}
}

// ensure copies a resource's template, with those that it refers to, unless it is there already.
func (c *config) ensure(address string) {
	c.t.Helper()
	kind, name, _ := strings.Cut(address, ".")
	if c.file.Body().FirstMatchingBlock("resource", []string{kind, name}) != nil {
		return
	}
	c.copy(name, kind+".")
	if parent := map[string]string{pool: cluster, subnet: network}[kind+"."]; parent != "" {
		c.ensure(parent + name)
	}
}

func (c *config) remove(address string) {
	c.t.Helper()
	c.file.Body().RemoveBlock(c.block(address))
}

func (c *config) rename(address, name string) {
	c.t.Helper()
	block := c.block(address)
	block.SetLabels([]string{block.Labels()[0], name})
}

func (c *config) clone() *config {
	c.t.Helper()
	return &config{t: c.t, file: c.parse(c.String()), templates: c.templates}
}
