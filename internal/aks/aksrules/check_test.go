package aksrules

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/remedies"
)

// test/check and test/versions run the rules on real plans, against the simulator. These tests have
// the edges, and what takes more than one cluster or a date.

const (
	subnetID = "/subscriptions/0/resourcegroups/g/providers/n/virtualnetworks/v/subnets/nodes"
	inSubnet = `"vnet_subnet_id":"` + subnetID + `",`
	flat     = `"network_profile":[{"network_plugin":"azure"}],`
)

// Each helper takes JSON members that end in a comma.

func resource(kind, address, members string) Resource {
	values := "{" + strings.TrimSuffix(members, ",") + "}"
	if !json.Valid([]byte(values)) {
		panic(values)
	}
	return Resource{Address: address, Type: kind, Values: value(values)}
}

func cluster(members, pool string) Resource { return namedCluster("c", members, pool) }

func namedCluster(name, members, pool string) Resource {
	return resource(ClusterType, name, fmt.Sprintf(`"id":"/%s","name":%[1]q,"resource_group_name":"g (1)",%s"default_node_pool":[{%s"name":"system"}]`, name, members, pool))
}

func pool(name, members string) Resource {
	return resource(PoolType, name, fmt.Sprintf(`"kubernetes_cluster_id":"/C","name":%q,%s`, name, members))
}

func subnet(name, ranges string) Resource {
	return resource(SubnetType, name, fmt.Sprintf(`"id":%q,"name":%q,"resource_group_name":"g","virtual_network_name":"v","address_prefixes":[%s]`,
		strings.TrimSuffix(subnetID, "nodes")+name, name, ranges))
}

func arriving(arrival Arrival, r Resource) Resource {
	r.Arrival = arrival
	return r
}

func network(members string) string { return `"network_profile":[{` + members + `}],` }

type stack []Resource

func (s stack) first() *Cluster {
	if s == nil {
		return nil
	}
	var joined Stack
	for _, r := range s {
		joined.Add(r)
	}
	return joined.Clusters()[0]
}

func spell(problems []Problem) string {
	var lines []string
	for _, p := range problems {
		outcome := [...]string{"fails", "later", "may", "unchecked"}[p.Outcome]
		lines = append(lines, strings.Join([]string{outcome, p.Rule, p.Address, p.Summary, p.Cause.String(), p.Remedy.String()}, " "))
	}
	return strings.Join(lines, "\n")
}

func date(text string) time.Time {
	day, _ := time.Parse(time.DateOnly, text)
	return day
}

func TestRules(t *testing.T) {
	nodes := subnet("nodes", `"10.8.0.0/24"`)
	sized := func(count int) Resource { return cluster(flat, fmt.Sprintf(`%s"node_count":%d,`, inSubnet, count)) }
	plain := cluster("", "")
	withPool := func(members string) stack { return stack{plain, pool("p", members)} }
	counted := func(name string, count int) Resource { return pool(name, fmt.Sprintf(`"node_count":%d,`, count)) }
	at := func(version string) stack { return stack{cluster(`"kubernetes_version":"`+version+`",`, "")} }
	v3 := func(count int) stack {
		return stack{cluster("", fmt.Sprintf(`"vm_size":"Standard_D2s_v3","node_count":%d,`, count))}
	}
	kubenet := func(count int) stack {
		return stack{cluster(network(`"network_plugin":"kubenet","pod_cidr":"10.240.0.0/14"`), fmt.Sprintf(`"node_count":%d,`, count))}
	}
	authorized := func(count int) stack {
		return stack{cluster(`"api_server_access_profile":[{"authorized_ip_ranges":[""`+strings.Repeat(`,""`, count-1)+`]}],`, "")}
	}
	named := func(name, temporary string) Resource {
		return pool(name, `"temporary_name_for_rotation":"`+temporary+`",`)
	}
	windows := func(members string) Resource { return pool("win", `"os_type":"Windows",`+members) }
	services := func(cidr, dns string) Resource {
		return cluster(network(`"service_cidr":"`+cidr+`","dns_service_ip":"`+dns+`"`), "")
	}
	const overlay, cilium = `"network_plugin":"azure","network_plugin_mode":"overlay"`, `"network_plugin":"azure","network_data_plane":"cilium"`
	const automatic = `"node_provisioning_profile":[{"mode":"Auto"}],`
	podSubnet := `"pod_subnet_id":"` + strings.TrimSuffix(subnetID, "nodes") + `pods",`
	balancer := func(ports string, count int) Resource {
		return cluster(network(`"outbound_type":"loadBalancer","load_balancer_profile":[{"outbound_ports_allocated":`+ports+`}]`), fmt.Sprintf(`"node_count":%d,`, count))
	}
	prefix := resource(PublicPrefixType, "p", `"id":"/p","prefix_length":31`)
	const zone = `"private_cluster_enabled":true,"private_dns_zone_id":"/s/g/providers/z",`
	const identified = `"identity":[{"type":"UserAssigned","identity_ids":["/i"]}],`
	const kubelet = `"kubelet_identity":[{"user_assigned_identity_id":"/k"}],`
	identity := resource(IdentityType, "i", `"id":"/i","principal_id":"p"`)
	grant := func(role, scope string) Resource {
		return resource(RoleAssignmentType, "r", fmt.Sprintf(`"principal_id":"p","role_definition_name":%q,"scope":%q`, role, scope))
	}

	testCases(t, []ruleCase{
		{"a deployed cluster without room to surge", stack{sized(8), nodes}, stack{sized(8), nodes}, "",
			`^later subnet-full .* 8 nodes and 1 surge node at 31 addresses each need 279; the subnet has 251\. .* Use a /23, or max_pods 26\. That takes new nodes`},
		{"one that is too full already, and shrinks", stack{sized(10), nodes}, stack{sized(9), nodes}, "", `^later subnet-full .* to scale out`},
		{"a second range in the subnet", stack{sized(8), nodes}, stack{sized(9), subnet("nodes", `"10.8.0.0/24","10.8.1.0/24","fd00::/64"`)}, "", ""},
		{"a subnet that grows in use", stack{sized(1), nodes}, stack{sized(1), subnet("nodes", `"10.8.0.0/23"`)}, "", `^may subnet-in-use nodes`},
		{"a subnet that is shared", nil, stack{sized(4), namedCluster("d", flat, inSubnet+`"node_count":5,`), nodes}, "", `^fails .* of which other clusters hold 155`},
		{"a subnet that the stack lacks", nil, stack{sized(1)}, "", `^unchecked +the size and ranges of a subnet`},
		{"the same, with nothing to add", stack{sized(2)}, stack{sized(1)}, "", ""},
		{"pools of two densities", nil, stack{sized(1), pool("p", `"node_count":2,"max_pods":110,`), nodes}, "",
			`^fails subnet-full p .* 1 node at 31 addresses each, plus 2 nodes at 111 addresses each need 253;`},
		{"overlay, to the last address", nil, stack{cluster(network(overlay), inSubnet+`"node_count":10,`), subnet("nodes", `"10.8.0.0/28"`)}, "", ""},
		{"a pod subnet", nil, stack{cluster(flat, inSubnet+podSubnet+`"node_count":16,`), nodes, subnet("pods", `"10.8.1.0/24"`)}, "",
			`^fails subnet-full .* 16 nodes at 16 addresses each need 256`},
		{"a swap that holds both pools", stack{sized(1), counted("p", 4), nodes},
			stack{sized(1), arriving(ReplacedBeforeDeletion, counted("p", 4)), nodes}, "", `^fails subnet-full p .* to rebuild`},
		{"one that deletes first", stack{sized(1), counted("p", 4), nodes},
			stack{sized(1), arriving(ReplacedAfterDeletion, counted("p", 4)), nodes}, "", ""},
		{"two rotations at once", stack{sized(1), counted("p", 2), counted("q", 2), nodes},
			stack{sized(1), arriving(Rotates, counted("p", 2)), arriving(Rotates, counted("q", 2)), nodes}, "", `^may subnet-full q .* at once`},

		{"a new subnet in the service range", stack{sized(1), nodes}, stack{sized(1), nodes, subnet("db", `"10.0.3.0/24"`)}, "", `^later range-overlap c .*"db", 10.0.3.0/24\. Move that subnet`},
		{"a subnet around the service range", nil, stack{sized(1), nodes, subnet("db", `"10.0.0.0/14"`)}, "", `^fails range-overlap .*"db"`},
		{"an upgrade over it", stack{cluster(flat+`"kubernetes_version":"1.35",`, inSubnet), nodes, subnet("db", `"10.0.3.0/24"`)},
			stack{cluster(flat+`"kubernetes_version":"1.36",`, inSubnet), nodes, subnet("db", `"10.0.3.0/24"`)}, "", `^fails range-overlap`},
		{"pods over services", nil, stack{cluster(network(overlay+`,"pod_cidr":"10.0.0.0/15"`), "")}, "", `^fails range-overlap .* overlaps the service range`},
		{"pods over the nodes", nil, stack{cluster("", inSubnet), subnet("nodes", `"10.244.1.0/24"`)}, "", `^fails range-overlap .* default pod range`},
		{"pods over a neighbour", nil, stack{cluster("", inSubnet), nodes, subnet("db", `"10.244.1.0/24"`)}, "", `^may range-overlap`},
		{"a reserved subnet", nil, stack{sized(1), subnet("nodes", `"172.31.0.0/24"`)}, "", `^fails range-overlap .* AKS reserves 172.31.0.0/16`},
		{"a reserved network", nil, stack{sized(1), nodes, resource(NetworkType, "v", `"name":"v","resource_group_name":"g","address_space":["172.16.0.0/12"]`)}, "", `^may range-overlap`},
		{"reserved services", nil, stack{services("172.30.0.0/24", "172.30.0.10")}, "", `^fails range-overlap .* Set service_cidr = "172.16.0.0/16"`},
		{"a /12 of services", nil, stack{services("10.16.0.0/12", "10.16.0.10")}, "", `^fails settings-conflict .* too wide`},
		{"a /13", nil, stack{services("10.16.0.0/13", "10.16.0.2")}, "", ""},
		{"the first address", nil, stack{services("10.16.0.0/13", "10.16.0.1")}, "", `^fails settings-conflict .* start of the service range`},
		{"a deployed conflict", stack{services("10.16.0.0/12", "10.16.0.10")}, stack{services("10.16.0.0/12", "10.16.0.10")}, "", ""},
		{"a pod range on flat CNI", nil, stack{cluster(network(`"network_plugin":"azure","pod_cidr":"10.9.0.0/16"`), "")}, "", `only in overlay mode`},

		{"odd ports", nil, stack{balancer(`1004`, 1)}, "", `^fails settings-conflict .* = 1000\.`},
		{"ports of two addresses", nil, stack{balancer(`16000,"outbound_ip_address_ids":["/a","/b"]`, 7)}, "", ""},
		{"ports of a prefix", nil, stack{balancer(`16000,"outbound_ip_prefix_ids":["/p"]`, 8), prefix}, "", `^fails outbound-ports .* has 128000, on 2 addresses`},
		{"an unseen prefix", nil, stack{balancer(`16000,"outbound_ip_prefix_ids":["/p"]`, 8)}, "", `^unchecked`},
		{"ports that were short", stack{balancer(`16000`, 4)}, stack{balancer(`16000`, 4)}, "", `^later outbound-ports`},

		{"400 on kubenet", nil, kubenet(400), "", ""},
		{"401 on kubenet", nil, kubenet(401), "", `route table holds 400`},
		{"200 ranges", nil, authorized(200), "", ""},
		{"201 ranges", nil, authorized(201), "", `Azure takes 200`},
		{"a removed override", stack{cluster(`"upgrade_override":[{}],`, "")}, stack{plain}, "", `cannot remove an upgrade_override`},
		{"integration turned off", stack{cluster(`"api_server_access_profile":[{"virtual_network_integration_enabled":true}],`, "")}, stack{plain}, "", `cannot take the API server out`},
		{"integration kept", stack{cluster(`"api_server_access_profile":[{"virtual_network_integration_enabled":true}],`, "")},
			stack{cluster(`"api_server_access_profile":[{"virtual_network_integration_enabled":true}],`, "")}, "", ""},
		{"250 pods", nil, withPool(`"max_pods":250,`), "", ""},
		{"251 pods", nil, withPool(`"max_pods":251,`), "", `Azure takes 10 to 250`},
		{"9 pods", nil, withPool(`"max_pods":9,`), "", `Azure takes 10 to 250`},
		{"a cramped user pool", nil, withPool(`"max_pods":10,"node_count":2,`), "", `^may settings-conflict .* = 15\.`},
		{"a roomy one", nil, withPool(`"max_pods":10,"node_count":3,`), "", ""},
		{"limits by hand", nil, withPool(`"max_count":3,`), "", `only with the autoscaler on`},
		{"crossed limits", nil, withPool(`"auto_scaling_enabled":true,"min_count":4,"max_count":3,`), "", `at least 4`},
		{"a Spot system pool", nil, withPool(`"mode":"System","priority":"Spot",`), "", `Spot machines`},
		{"a Spot user pool", nil, stack{plain, pool("p", `"priority":"Spot","node_labels":{"`+spotLabel+`":"spot"},`)}, "", ""},
		{"unavailable system", nil, withPool(`"mode":"System","upgrade_settings":[{"max_unavailable":"1"}],`), "", `takes no max_unavailable`},
		{"unavailable user", nil, withPool(`"upgrade_settings":[{"max_surge":"0","max_unavailable":"1"}],`), "", ""},
		{"FIPS with Kata", nil, withPool(`"fips_enabled":true,"workload_runtime":"KataVmIsolation",`), "", `Kata`},
		{"a burstable system", nil, stack{cluster("", `"vm_size":"Standard_B2s",`)}, "", ""},
		{"a user pool of 1 GiB", nil, withPool(`"vm_size":"Standard_B2ts_v2",`), "", `^fails .* a user pool needs 2 and 2`},
		{"an unknown size", nil, stack{cluster("", `"vm_size":"Standard_Q2","os_disk_type":"Ephemeral",`)}, "2026-12-25", `^unchecked`},
		{"a Windows system", nil, stack{plain, windows(`"mode":"System",`)}, "", `must run Linux`},
		{"a long Windows name", nil, stack{plain, pool("windows", `"os_type":"Windows",`)}, "", `at most 6`},
		{"Windows on Cilium", stack{cluster(flat, ""), windows("")}, stack{cluster(network(cilium), ""), windows("")}, "", `^fails settings-conflict win .* Cilium`},
		{"Windows 2019, 1.32", nil, stack{plain, windows(`"os_sku":"Windows2019","orchestrator_version":"1.32",`)}, "", ""},
		{"Windows 2019, 1.33", nil, stack{plain, windows(`"os_sku":"Windows2019","orchestrator_version":"1.33",`)}, "", `^fails .* up to 1.32`},
		{"Ubuntu 22.04, 1.37", nil, withPool(`"os_sku":"Ubuntu2204","orchestrator_version":"1.37",`), "", `^may .* up to 1.36`},

		{"overlay with a pod subnet", stack{cluster(flat, podSubnet)}, stack{cluster(network(overlay), podSubnet)}, "", `^fails network-step .* pod subnet`},
		{"overlay with a new policy", stack{cluster(flat, "")}, stack{cluster(network(overlay+`,"network_policy":"calico"`), "")}, "", `^fails network-step .* second apply`},
		{"overlay with an old one", stack{cluster(network(`"network_policy":"azure"`), "")}, stack{cluster(network(overlay+`,"network_policy":"azure"`), "")}, "",
			`run: az aks update --resource-group 'g \(1\)' --name c --network-policy none$`},
		{"overlay after Cilium", stack{cluster(network(cilium+`,"network_policy":"cilium"`), "")}, stack{cluster(network(cilium+`,"network_plugin_mode":"overlay","network_policy":"cilium"`), "")}, "", ""},
		{"Cilium with provisioning", stack{cluster(flat+automatic, "")}, stack{cluster(network(cilium)+automatic, "")}, "", `^fails network-step .* automatically`},

		{"a role that may be elsewhere", nil, stack{cluster(zone+identified, ""), identity, grant("Reader", "/s")}, "", `^may missing-role .* Private DNS Zone Contributor`},
		{"a role on another zone", nil, stack{cluster(zone+identified, ""), identity, grant("Owner", "/s/g/providers/zz")}, "", `^may missing-role`},
		{"a role above the zone", nil, stack{cluster(zone+identified, ""), identity, grant("Network Contributor", "/S/g")}, "", ""},
		{"a custom role", nil, stack{cluster(zone+identified, ""), identity, grant("", "/s/g/providers/z")}, "", ""},
		{"a foreign identity", nil, stack{cluster(zone+identified, "")}, "", `^unchecked`},
		{"a kubelet identity", nil, stack{cluster(kubelet+identified, ""), identity}, "", `^may missing-role .* Managed Identity Operator`},
		{"with its role", nil, stack{cluster(kubelet+identified, ""), identity, grant("Managed Identity Operator", "/k")}, "", ""},

		{"a temporary name that will be taken", stack{plain, named("p", "q")}, stack{plain, named("p", "q"), pool("q", "")}, "", `^later rotation-name-taken p`},
		{"one that has long been", stack{plain, named("p", "system")}, stack{plain, named("p", "system")}, "", ""},
		{"the pool's own name", stack{plain, named("p", "p")}, stack{plain, arriving(Rotates, named("p", "p"))}, "", `^fails rotation-name-taken p`},
		{"a pool that a data source shows", stack{plain, named("p", "x")}, stack{arriving(Rotates, named("p", "x")),
			{Type: ClusterType, Data: true, Values: `{"id":"/c","agent_pool_profile":[{"name":"x"}]}`}}, "", `^fails rotation-name-taken .* managed elsewhere`},
		{"a newly shared name", stack{plain, named("p", "t")}, stack{plain, named("p", "t"), named("q", "t")}, "", `^later rotation-name-taken q shares`},
		{"a resumed rotation", stack{resource(ClusterType, "c", `"id":"/c","default_node_pool":[{"name":"t","temporary_name_for_rotation":"t"}]`)},
			stack{arriving(Rotates, cluster("", `"temporary_name_for_rotation":"t",`))}, "", ""},

		{"the last day of a version", nil, at("1.35"), "2027-03-31", ""},
		{"the day after", nil, at("1.35"), "2027-04-01", `^may version-unsupported .* ended on 2027-03-31.* "1.36"`},
		{"before the catalogue", nil, at("1.20"), "2026-12-25", `^may version-unsupported`},
		{"after it", nil, at("1.60"), "2040-01-01", ""},
		{"a new pool far behind", nil, stack{cluster(`"kubernetes_version":"1.36",`, ""), pool("p", `"orchestrator_version":"1.32",`)}, "", `^fails pool-behind p`},
		{"leaving long-term support", stack{cluster(`"kubernetes_version":"1.33","support_plan":"AKSLongTermSupport",`, "")},
			at("1.33"), "2026-12-25", `^may version-unsupported .* Keep long-term support`},
		{"a size before it closed", nil, v3(0), "2026-07-30", ""},
		{"and after", nil, v3(0), "2026-07-31", `^may retired .* "Standard_D2ds_v5"`},
		{"scaling it", v3(0), v3(2), "2026-12-25", ""},
		{"once it is gone", v3(0), v3(2), "2030-01-01", `makes no new nodes`},
		{"workspace keys", stack{plain}, stack{cluster(`"oms_agent":[{}],`, "")}, "2026-12-25", `^may retired .* Container Insights`},
		{"a managed identity", stack{plain}, stack{cluster(`"oms_agent":[{"msi_auth_for_monitoring_enabled":true}],`, "")}, "2026-12-25", ""},
	})
}

type ruleCase struct {
	name          string
	before, after stack
	on            string
	// want matches the one problem. If it is empty, there must be none.
	want string
}

func testCases(t *testing.T, cases []ruleCase) {
	t.Helper()
	for _, c := range cases {
		problems := Check(c.before.first(), c.after.first(), date(c.on))
		for _, problem := range problems {
			remedies.Seen(t, problem.Rule, len(problem.Edits()))
		}
		if c.want == "" {
			assert.Empty(t, spell(problems), c.name)
		} else if problems = withoutNotes(problems); assert.Len(t, problems, 1, "%s:\n%s", c.name, spell(problems)) {
			assert.Regexp(t, c.want, spell(problems), c.name)
		}
	}
}

// withoutNotes drops what was not checked, unless that is all.
func withoutNotes(problems []Problem) []Problem {
	for len(problems) > 1 && problems[len(problems)-1].Outcome == NotChecked {
		problems = problems[:len(problems)-1]
	}
	return problems
}

func TestNoDateTurnsAnUpgradeIntoAFailure(t *testing.T) {
	at := func(minor int, plan string) *Cluster {
		return stack{cluster(fmt.Sprintf(`"kubernetes_version":"1.%d","support_plan":%q,`, minor, plan), `"vm_size":"Standard_D2s_v3",`)}.first()
	}
	for _, plan := range []string{"KubernetesOfficial", "AKSLongTermSupport"} {
		for from := 28; from < 38; from++ {
			for to := from; to < 40; to++ {
				passed := false
				for day := date("2024-01-15"); day.Year() < 2031; day = day.AddDate(0, 1, 0) {
					problems := Check(at(from, plan), at(to, plan), day)
					fails := len(problems) > 0 && problems[0].Outcome == Fails
					require.False(t, passed && fails, "1.%d to 1.%d on %s:\n%s", from, to, day, spell(problems))
					passed = !fails
				}
			}
		}
	}
}

func TestADeletedSubnetIsStillInUse(t *testing.T) {
	listed := resource(NetworkType, "v", `"subnet":[{"id":"`+subnetID+`","name":"nodes","address_prefixes":["10.8.0.0/24"]}]`)
	var after Stack
	after.Add(cluster("", inSubnet))
	after.Add(listed)
	after.DeleteSubnet(subnetID)
	before := stack{cluster("", inSubnet), listed, subnet("nodes", `"10.8.0.0/24"`)}.first()
	assert.Regexp(t, `^fails subnet-in-use nodes would delete`, spell(Check(before, after.Clusters()[0], time.Time{})))
}

func TestRetirementsListsThePastAndTheFuture(t *testing.T) {
	var used []catalogue.Retirement
	for _, use := range Retirements(stack{
		cluster(network(`"network_plugin":"kubenet","network_policy":"azure","load_balancer_sku":"Basic"`)+
			`"kubernetes_version":"1.31","oms_agent":[{}],"open_service_mesh_enabled":true,"http_application_routing_enabled":true,"web_app_routing":[{}],`,
			`"type":"AvailabilitySet",`),
		pool("a", `"os_sku":"AzureLinux",`), pool("f", `"fips_enabled":true,`), pool("b", `"os_type":"Windows","os_sku":"Windows2019",`), pool("c", `"os_type":"Windows","os_sku":"Windows2022",`),
	}.first()) {
		used = append(used, use.Retirement)
	}
	assert.ElementsMatch(t, catalogue.Retirements(), used, "every retirement in the catalogue must be recognised")
}
