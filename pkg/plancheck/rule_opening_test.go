package plancheck

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatOpensAClusterUp(t *testing.T) {
	const deployed = "/subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/c"
	cluster := func(sides ...string) object { return planned(clusterType+".c", `'id':'`+deployed+`'`, sides...) }
	ranges := func(list string) string {
		return `'api_server_access_profile':[{'authorized_ip_ranges':[` + list + `]}]`
	}
	groups := func(list string) string {
		return `'azure_active_directory_role_based_access_control':[{'admin_group_object_ids':[` + list + `]}]`
	}
	role := func(name, scope string) object {
		return object{"role_definition_name": name, "scope": scope, "principal_id": "p"}
	}
	granted := func(values object, others ...object) []object {
		return append(others, entry(roleAssignmentType+".r", "create", nil, values))
	}
	const admin = "Azure Kubernetes Service RBAC Cluster Admin"
	stays := cluster("", "")
	for name, c := range map[string]struct {
		parts []object
		opens bool
	}{
		"local accounts return": {[]object{cluster(`'local_account_disabled':true`, `'local_account_disabled':null`)}, true},
		"local accounts go":     {[]object{cluster(`'local_account_disabled':false`, `'local_account_disabled':true`)}, false},
		"ranges emptied":        {[]object{cluster(ranges(`'1.2.3.4/32'`), ranges(``))}, false},
		"their block removed":   {[]object{cluster(ranges(`'1.2.3.4/32'`), `'api_server_access_profile':[]`)}, false},
		"the internet added":    {[]object{cluster(ranges(`'1.2.3.4/32'`), ranges(`'1.2.3.4/32','0.0.0.0/0'`))}, true},
		"an office added":       {[]object{cluster(ranges(`'1.2.3.4/32'`), ranges(`'1.2.3.4/32','5.6.7.0/24'`))}, false},
		"open before":           {[]object{cluster(ranges(`'0.0.0.0/0'`), ranges(``))}, false},
		"an admin group":        {[]object{cluster(groups(`'a'`), groups(`'a','b'`))}, true},
		"one group fewer":       {[]object{cluster(groups(`'a','b'`), groups(`'A'`))}, false},

		"an admin":                  {granted(role(admin, deployed)), true},
		"an admin by id":            {granted(object{"role_definition_id": "/x/B1FF04BB-8a4e-4dc4-8eb5-8693973ce19b", "scope": deployed}), true},
		"a writer":                  {granted(role("Azure Kubernetes Service RBAC Writer", deployed)), false},
		"a new cluster's admin":     {granted(role(admin, ""), entry(clusterType+".n", "create", nil, object{})), false},
		"an admin who only moves":   {granted(role(admin, deployed), entry(roleAssignmentType+".old", "delete", role(admin, deployed), nil)), false},
		"an owner of the cluster":   {granted(role("owner", deployed)), true},
		"an owner of its group":     {granted(role("Owner", "/subscriptions/s/resourceGroups/G"), stays), true},
		"an owner of another group": {granted(role("Owner", "/subscriptions/s/resourceGroups/g2"), stays), false},
	} {
		found := judged(t, c.parts...).ByRule(RuleAccessOpened)
		if assert.Equal(t, c.opens, len(found) == 1, name) && c.opens {
			assert.Equal(t, SeverityWarning, found[0].Severity, name)
		}
	}
}

func TestRangesThatGoGiveOneWarning(t *testing.T) {
	ranges := func(list string) string { return `"apiServerAccessProfile":{"authorizedIPRanges":` + list + `}` }
	const office, property = `["1.2.3.4/32"]`, " body.properties.apiServerAccessProfile.authorizedIPRanges"
	assert.Equal(t, "warning access-opened"+property, outline(judged(t, resent("", ranges(office), ranges(`[]`)))))
	assert.Equal(t, "warning switched-off"+property, outline(judged(t, resent("", ranges(office), ranges(`null`)))))

	emptied := planned(clusterType+".c", `'id':'/c'`, `'api_server_access_profile':[{'authorized_ip_ranges':['1.2.3.4/32']}]`, `'api_server_access_profile':[{'authorized_ip_ranges':[]}]`)
	assert.Equal(t, "warning switched-off api_server_access_profile[0].authorized_ip_ranges", outline(judged(t, emptied)))
}

func TestAnUpgradeNotesItsPools(t *testing.T) {
	remarks := func(controlPlane, pool string) []Finding {
		report := judged(t,
			planned(clusterType+".c", `'id':'/c','default_node_pool':[{'name':'system','orchestrator_version':'1.35','node_count':2}]`,
				`'kubernetes_version':'1.35.1'`, `'kubernetes_version':'`+controlPlane+`'`),
			planned(poolType+".p", `'kubernetes_cluster_id':'/c','name':'apps','node_count':5`, `'orchestrator_version':'1.34'`, `'orchestrator_version':'`+pool+`'`))
		require.Empty(t, report.Findings)
		return report.Remarks
	}
	assert.Empty(t, remarks("1.35", "1.34"), "only the spelling changes")
	assert.Equal(t, clusterType+".c will be upgraded, which reimages no node", remarks("1.36", "1.34")[0].Title())
	assert.Equal(t, poolType+".p will be upgraded, which reimages 1 pool", remarks("1.35.1", "1.35")[0].Title())
	both := remarks("1.36", "1.36")
	require.Len(t, both, 1)
	assert.Equal(t, "The control plane goes from 1.35.1 to 1.36.\nThe pool apps goes from 1.34 to 1.36, and has 5 nodes.", both[0].Cause)
}
