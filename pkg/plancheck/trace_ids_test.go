package plancheck

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANewSubnetIsFoundThroughAModulesInputs(t *testing.T) {
	unknown := func(mask object) object { return object{"after_unknown": mask} }
	subnet := func(name string) object {
		return entry("azurerm_subnet."+name, "create", nil, object{"name": name, "address_prefixes": list{"10.8.0.0/28"}}, unknown(object{"id": true}))
	}
	judge := func(inputs object) Report {
		return judged(t, subnet("a"), subnet("b"),
			entry("module.m."+clusterType+".c", "create", nil, object{"default_node_pool": list{object{"node_count": 1}}},
				unknown(object{"id": true, "default_node_pool": list{object{"vnet_subnet_id": true}}})),
			entry("module.m."+poolType+".p", "create", nil, object{"node_count": 11}, unknown(object{"kubernetes_cluster_id": true, "vnet_subnet_id": true})),
			configured(object{"module_calls": object{"m": object{"expressions": inputs, "module": object{"resources": list{
				object{"address": poolType + ".p", "expressions": object{"vnet_subnet_id": refers("local.own", "var.vnet_subnet")}},
			}}}}}, nil))
	}
	a, b := refers("azurerm_subnet.a.id"), refers("azurerm_subnet.b.id")

	found := judge(object{"vnet_subnet": a, "api_server_subnet_id": b})
	assert.Contains(t, found.Text(), `12 nodes at 1 address each need 12; the subnet has 11. It is "a"`)
	assert.Empty(t, found.NotChecked)

	ambiguous := judge(object{"vnet_subnet": a, "node_pools": b})
	assert.Empty(t, ambiguous.Findings, "the pool may be in either subnet")
	assert.Equal(t, []string{"the size and ranges of a subnet"}, ambiguous.NotChecked)
}
