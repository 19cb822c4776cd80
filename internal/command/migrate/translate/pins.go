package translate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/rewrite"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

const askForState = "Run migrate on the old code with --state, or"

// pinDefaults writes down what the old release did unasked, where the default now differs.
func (t *Translation) pinDefaults(c *stack.Call) {
	t.pinAdminUsername(c)

	if !c.Has("role_based_access_control_enabled") && c.AnyCluster(hasRBAC) {
		t.Pin(c, "role_based_access_control_enabled", "false", "The cluster has Kubernetes RBAC, which cannot change.", func(k *stack.Cluster) string { return fmt.Sprint(hasRBAC(k)) })
	}
	if c.AnyCluster(func(k *stack.Cluster) bool { return runsCilium(k) && k.LeavesNull("ebpf_data_plane") }) {
		t.Pin(c, "ebpf_data_plane", "null", "The cluster runs Cilium, and there is no way back.", func(k *stack.Cluster) string {
			return rewrite.Choose(fmt.Sprint(runsCilium(k)), `"cilium"`, "null")
		})
	}

	t.pinNodeOSChannel(c)
	t.pinSurge(c)
	for _, k := range c.Clusters {
		k.Env.ReportNewlyManaged(k.Resource, func(message string) { t.Record(true, c.At(), message) })
	}
}

// pinNodeOSChannel keeps the channel that azurerm 3 left alone, and 4 would set.
func (t *Translation) pinNodeOSChannel(c *stack.Call) {
	const name = stack.ChannelInput
	channelOf := func(k *stack.Cluster) stack.Channel {
		value := k.Scope.Input(name)
		isOld := stack.RanOnOldAzurerm(k.Resource) || k.Holds(name) || c.LeavesOldAzurerm() && !k.Holds("node_os_upgrade_channel")
		if isOld && (value.IsNull() || !value.IsKnown() && !k.Holds(name)) {
			return k.Env.ChannelOf(k.Resource)
		}
		return stack.Channel{Name: stack.DefaultChannel}
	}
	if t.LacksAState() && c.LeavesOldAzurerm() && t.MayBeNull(c, name) && c.Text("automatic_channel_upgrade") != stack.ImageUpgrades {
		t.Todo(c.At(), stack.ChannelIsUnknown)
	}
	for _, k := range c.Clusters {
		if todo := channelOf(k).Todo; todo != "" {
			t.Record(true, c.At(), todo)
		}
	}
	if c.AnyCluster(func(k *stack.Cluster) bool { return channelOf(k).Input() != "null" }) {
		t.Pin(c, name, "null", "azurerm 4 would switch the channel to NodeImage, which reimages the nodes.", func(k *stack.Cluster) string { return channelOf(k).Input() })
	}
}

// pinSurge keeps a surge that was set in Azure. Where there is none, the module sends Azure's default.
func (t *Translation) pinSurge(c *stack.Call) {
	const name, path = "agents_pool_max_surge", stack.DefaultPool + "upgrade_settings.0.max_surge"
	if c.Release.MayBe(4, 8) && c.AnyCluster(func(k *stack.Cluster) bool { return k.LeavesNull(name) && k.Holds(path) && k.Text(path) != "10%" }) {
		t.Pin(c, name, "null", "Without this the surge would become 10%.", quoted(path))
	}
}

func (t *Translation) pinAdminUsername(c *stack.Call) {
	const name, path = "admin_username", "linux_profile.0.admin_username"
	const reason = "Release 4 implied this. Without it the cluster would lose its Linux profile."
	switch {
	case c.Has(name):
	case c.AnyCluster(holding(path)):
		t.Pin(c, name, "null", reason, quoted(path))
	case len(c.Clusters) > 0:
	case c.Release.Within(4, 4):
		c.Set(name, `"azureuser"`, reason)
	case c.Release.MayBe(4, 4):
		t.Todo(c.At(), `Nothing tells whether release 4 deployed this call. %s set admin_username = "azureuser" if it did.`, askForState)
	}
}

// pinLocation replaces the fallback to the resource group's location, which ended with release 9.
func (t *Translation) pinLocation(c *stack.Call) {
	const name = "location"
	for _, k := range c.Clusters {
		if given := c.Text(name); given != "" && regionName(given) != regionName(k.Text(name)) {
			t.Todo(c.AtAttr(name), "location is %q, but %s is in %q, and a cluster cannot move. Set it to that.", given, k, k.Text(name))
		}
	}
	if c.Has(name) && (!c.Release.MayBe(4, 9) || !t.MayBeNull(c, name)) {
		return
	}
	location := t.groupLocation(c)
	if c.Has(name) {
		location = "coalesce(" + tfsource.Argument(c.Expr(name)) + ", " + location + ")"
	}
	c.Set(name, location, "The old release took the location from the resource group.")
}

func regionName(location string) string {
	return strings.ToLower(strings.ReplaceAll(location, " ", ""))
}

// groupLocation prefers an expression that stays right when the code serves other clusters too.
func (t *Translation) groupLocation(c *stack.Call) string {
	group := c.Expr("resource_group_name")
	plain := c.Module.Plain(group)
	if holder, kind := rewrite.HolderOf(c.Module, group, "name"); kind == "azurerm_resource_group" {
		return holder + ".location"
	}
	for _, block := range c.Module.Blocks() {
		// The stack creates the group, and names it twice.
		if made := (config.Block{block}); config.KindOf(block) == "azurerm_resource_group" && c.Has("resource_group_name") && !made.Has("count") && !made.Has("for_each") && c.Module.Plain(made.Expr("name")) == plain {
			return "azurerm_resource_group." + block.Labels[1] + ".location"
		}
	}
	if c.Text("resource_group_name") != "" && c.EveryCluster(func(k *stack.Cluster) bool {
		return k.Holds("location") && k.Text("location") == c.Clusters[0].Text("location")
	}) {
		return quoted("location")(c.Clusters[0])
	}

	label := c.Name + "_location"
	lookup := "data.azurerm_resource_group." + label
	var code strings.Builder
	fmt.Fprintf(&code, "# The old release looked this up for module.%s.\ndata \"azurerm_resource_group\" %q {\n", c.Name, label)
	if c.Has("count") {
		fmt.Fprintf(&code, "count = %s\n\n", c.Expr("count"))
		lookup += "[count.index]"
	} else if c.Has("for_each") {
		fmt.Fprintf(&code, "for_each = %s\n\n", c.Expr("for_each"))
		lookup += "[each.key]"
	}
	if provider := c.Provider("azurerm"); provider != "azurerm" {
		fmt.Fprintf(&code, "provider = %s\n", provider)
	}
	fmt.Fprintf(&code, "name = %s\n", group)
	if waits := lookUpWaits(c, group); len(waits) > 0 {
		fmt.Fprintf(&code, "\ndepends_on = [%s]\n", strings.Join(waits, ", "))
	}
	t.Generate(c.Module, code.String()+"}\n")
	return lookup + ".location"
}

// lookUpWaits keeps the look-up from running before a new environment has its group. Terraform
// waits unasked only for a resource that the look-up names itself.
func lookUpWaits(c *stack.Call, group string) []string {
	var waits []string
	for _, element := range c.Attr("depends_on").Elements() {
		waits = append(waits, cmp.Or(tfsource.TextOf(element.Value()), element.Expr()))
	}
	expr := group
	if strings.Contains(group, "each.") {
		expr = "[" + tfsource.Argument(group) + ", " + tfsource.Argument(c.Expr("for_each")) + "]"
	}
	for _, root := range []string{"var", "local", "module"} {
		for _, traversal := range references(expr, root) {
			if name := root + "." + tfsource.StepName(traversal[1]); rewrite.SourcesOf(c.Module, name).Created && !slices.Contains(waits, name) {
				waits = append(waits, name)
			}
		}
	}
	return waits
}

// pinIssuer covers an OIDC issuer that was turned on outside the code. On azurerm 5 the module
// sends the live value, but it cannot look that up in its very first plan.
func (t *Translation) pinIssuer(c *stack.Call) {
	const name = "oidc_issuer_enabled"
	unasked := func(k *stack.Cluster) bool {
		return k.Holds(name) && tfsource.TextOf(k.Scope.WithoutGuesses().Input(name)) != "true"
	}
	if t.Target.Azurerm < 5 || !c.AnyCluster(unasked) {
		return
	}
	on, ok := t.ValueFor(c, name, "false", func(k *stack.Cluster) string { return fmt.Sprint(k.Holds(name)) })
	if !ok {
		t.Todo(c.AtAttr(name), "Some of these clusters have the OIDC issuer on, and azurerm 5 would replace them to turn it off. Set %s = true for those.", name)
		return
	}
	c.Set(name, rewrite.Choose(on, "true", c.ExprOr(name, "false")), "The issuer is on, and turning it off would replace the cluster.")
}

// pinProvisioning covers what azurerm 4 left alone when the input was not set, and 5 would reset.
func (t *Translation) pinProvisioning(c *stack.Call) {
	const name = "node_provisioning_profile"
	deployed := func(k *stack.Cluster) string {
		mode, pools := cmp.Or(k.Text(name+".0.mode"), "Manual"), cmp.Or(k.Text(name+".0.default_node_pools"), "Auto")
		if mode == "Manual" && pools == "Auto" {
			return "null"
		}
		return fmt.Sprintf("{ mode = %s, default_node_pools = %s }", tfsource.Quote(mode), tfsource.Quote(pools))
	}
	if t.Target.Azurerm > 4 && c.AnyCluster(func(k *stack.Cluster) bool { return deployed(k) != "null" && k.LeavesNull(name) }) {
		t.Pin(c, name, "null", "Without this, azurerm 5 would switch node auto-provisioning off.", deployed)
	}
}
