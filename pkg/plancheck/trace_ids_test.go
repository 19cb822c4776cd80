package plancheck

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANewSubnetIsFoundThroughAModulesInputs(t *testing.T) {
	subnet := func(name string) object {
		return entry("azurerm_subnet."+name, "create", nil, object{"name": name, "address_prefixes": list{"10.8.0.0/28"}}, unknown("id"))
	}
	judge := func(inputs object) Report {
		return judged(t, subnet("a"), subnet("b"),
			entry("module.m."+clusterType+".c", "create", nil, object{"default_node_pool": list{object{"node_count": 1}}}, unknown("id", "default_node_pool.vnet_subnet_id")),
			entry("module.m."+poolType+".p", "create", nil, object{"node_count": 11}, unknown("kubernetes_cluster_id", "vnet_subnet_id")),
			configured(calling(inputs, block(poolType+".p", object{"vnet_subnet_id": refers("local.own", "var.vnet_subnet")})), nil))
	}
	a, b := refers("azurerm_subnet.a.id"), refers("azurerm_subnet.b.id")

	found := judge(object{"vnet_subnet": a, "api_server_subnet_id": b})
	assert.Contains(t, found.Text(), `12 nodes at 1 address each need 12; the subnet has 11. It is "a"`)
	assert.Empty(t, found.NotChecked)

	ambiguous := judge(object{"vnet_subnet": a, "node_pools": b})
	assert.Empty(t, ambiguous.Findings, "the pool may be in either subnet")
	assert.Equal(t, []string{"the size and ranges of a subnet"}, ambiguous.NotChecked)
}

func TestEachInstanceIsTracedToItsOwnKey(t *testing.T) {
	parts := []object{configured(block("x.y", object{"v": refers("x.source", "each.key")}), nil)}
	for _, key := range []string{"[0]", "[1]"} {
		parts = append(parts, entry("x.source"+key, "create", nil, object{}, unknown("id")), replaced("x.y"+key, object{"v": 1}, object{}, list{"v"}, unknown("v")))
	}
	assert.Contains(t, judged(t, parts...).Findings[1].Cause, "it comes from x.source[1], which is yet to be created.")
}
