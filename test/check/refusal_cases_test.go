package check

// refusal is a cluster of its own, and an edit that Azure refuses or only just accepts.
//
// Each line of a script is "TYPE FIELD EXPRESSION" for config.write, where TYPE is a key of
// scriptTypes or clusterBlocks. An @ stands for the case's name.
type refusal struct {
	name string
	// deployed is empty for a cluster that the edit creates.
	deployed, edit string
	// finding is "SEVERITY RULE TYPE", or empty if there must be none.
	finding string
	says    string
	// remedy is for advice that is no edit. Otherwise holdfast fix writes the finding's edits.
	remedy string
}

var (
	scriptTypes   = map[string]string{"cluster": cluster, "pool": pool, "subnet": subnet, "zone": zone, "identity": identity}
	clusterBlocks = map[string]string{"system": systemPool, "net": net, "balancer": balancer}
)

const (
	inSubnet = `subnet name "nodes"
		system vnet_subnet_id azurerm_subnet.@.id
		`
	flat = inSubnet + `net network_plugin "azure"
		`
	overlay = `net network_plugin "azure"
		net network_plugin_mode "overlay"
		`
	eightNodes = flat + `system node_count 8
		`
	ports = kubenet + `balancer outbound_ports_allocated 4000
		system auto_scaling_enabled true
		system min_count 1
		system max_count 10
		`
	fips = `pool fips_enabled true
		`
	ephemeral = `system os_disk_type "Ephemeral"
		`
	ownZone = `zone tags null
		cluster private_cluster_enabled true
		cluster private_dns_zone_id azurerm_private_dns_zone.@.id
		`
	ownIdentity = `identity tags null
		cluster identity.type "UserAssigned"
		cluster identity.identity_ids [azurerm_user_assigned_identity.@.id]
		`
	services = kubenet + `net service_cidr "10.100.0.0/16"
		`
	kubenet = `net network_plugin "kubenet"
		`
)

var refusals = []refusal{
	{name: "seven", edit: flat + `system node_count 7`},
	{name: "eight", edit: eightNodes, finding: "warning subnet-full cluster",
		says:   "Use a /23, or max_pods 26.",
		remedy: `system max_pods 26`},
	{name: "nine", edit: flat + `system node_count 9`, finding: "error subnet-full cluster",
		says: "9 nodes at 31 addresses each need 279; the subnet has 251.", remedy: `subnet address_prefixes ["10.8.0.0/23"]`},
	{name: "maximum", deployed: flat + "pool auto_scaling_enabled true\npool min_count 1\npool max_count 3\npool vnet_subnet_id azurerm_subnet.@.id",
		edit: `pool max_count 8`, finding: "error subnet-full pool", says: "At the autoscaler's maximum, 9 nodes", remedy: `pool max_count 3`},
	{name: "surge", deployed: flat + "system node_count 6\nsystem upgrade_settings.max_surge \"50%\"",
		edit:    "cluster kubernetes_version \"1.32\"\nsystem orchestrator_version \"1.32\"",
		finding: "error subnet-full cluster", says: "6 nodes and 3 surge nodes at 31 addresses each need 279"},
	{name: "inherited", edit: flat + "pool node_count 8\npool lifecycle.ignore_changes [vnet_subnet_id]", finding: "error subnet-full pool",
		says: "Use a /23.", remedy: "move\npool vnet_subnet_id azurerm_subnet.@wide.id"},
	{name: "rotation", deployed: flat + `system node_count 5`, edit: `system vm_size "Standard_D4s_v5"`,
		finding: "error subnet-full cluster", says: "5 nodes and 5 temporary nodes at 31 addresses each need 310",
		remedy: "move\nsystem vnet_subnet_id azurerm_subnet.@wide.id"},
	{name: "rotationroom", deployed: flat + `system node_count 4`, edit: `system vm_size "Standard_D4s_v5"`},
	{name: "podrange", edit: overlay + "net pod_cidr \"192.168.0.0/22\"\nsystem node_count 5",
		finding: "error pod-range-full cluster", says: "5 nodes at 256 addresses each need 1280; the pod range has 1024. ",
		remedy: `net pod_cidr "192.168.0.0/21"`},
	{name: "podsurge", edit: overlay + "net pod_cidr \"192.168.0.0/21\"\nsystem node_count 6\nsystem upgrade_settings.max_surge \"50%\"",
		finding: "warning pod-range-full cluster", says: `max_surge = "2"`},
	{name: "podroom", edit: overlay + "net pod_cidr \"192.168.0.0/22\"\nsystem node_count 3"},

	{name: "overlap", edit: kubenet + inSubnet + `subnet address_prefixes ["10.0.255.0/24"]`, finding: "error range-overlap cluster",
		says: `Set service_cidr = "172.16.0.0/16" and dns_service_ip = "172.16.0.10"`},
	{name: "beside", edit: inSubnet + `subnet address_prefixes ["10.1.0.0/24"]`},
	{name: "reserved", edit: overlay + `net pod_cidr "172.16.0.0/12"`, finding: "error range-overlap cluster",
		says: `pod_cidr = "172.16.0.0/16"`},
	{name: "dns", edit: services + `net dns_service_ip "10.101.0.10"`, finding: "error settings-conflict cluster"},
	{name: "nodns", edit: services, finding: "error settings-conflict cluster", remedy: `net dns_service_ip "10.100.0.2"`},
	{name: "moved", deployed: inSubnet, edit: `subnet address_prefixes ["10.8.4.0/22"]`, finding: "error subnet-in-use subnet",
		says: "Keep the subnet as it is deployed", remedy: `subnet address_prefixes ["10.8.0.0/24"]`},
	{name: "delegated", finding: "error settings-conflict cluster", remedy: `subnet delegation`,
		edit: inSubnet + "subnet delegation.name \"web\"\nsubnet delegation.service_delegation.name \"Microsoft.Web/serverFarms\""},

	{name: "ports", deployed: ports, edit: `system max_count 15`, finding: "error outbound-ports cluster",
		says:   "15 nodes and 2 surge nodes at 4000 ports each need 68000; the load balancer has 64000, on 1 address.",
		remedy: `balancer managed_outbound_ip_count 2`},
	{name: "fewerports", edit: ports + `system max_count 20`, finding: "error outbound-ports cluster",
		says: "outbound_ports_allocated = 2904", remedy: `balancer outbound_ports_allocated 2904`},
	{name: "portroom", edit: ports + `system max_count 14`},

	{name: "nodisk", edit: ephemeral, finding: "error ephemeral-disk cluster"},
	{name: "bigdisk", edit: ephemeral + "system vm_size \"Standard_D2ds_v5\"\nsystem os_disk_size_gb 76",
		finding: "error ephemeral-disk cluster", says: "needs 76 GiB; the local disk of Standard_D2ds_v5 has 75"},
	{name: "small", edit: `system vm_size "Standard_DS1_v2"`, finding: "error settings-conflict cluster"},
	{name: "fewpods", edit: `system max_pods 29`, finding: "error settings-conflict cluster"},

	{name: "norole", edit: ownZone + ownIdentity, finding: "error missing-role cluster", remedy: "grant"},
	{name: "systemzone", edit: ownZone, finding: "error settings-conflict cluster", remedy: ownIdentity + "grant"},
	{name: "longterm", edit: `cluster support_plan "AKSLongTermSupport"`, finding: "error settings-conflict cluster"},
	{name: "private", edit: "cluster private_cluster_enabled true\ncluster api_server_access_profile.authorized_ip_ranges [\"203.0.113.0/24\"]",
		finding: "error settings-conflict cluster"},
	{name: "nameless", edit: "cluster private_cluster_enabled true\ncluster private_dns_zone_id \"None\"", finding: "error settings-conflict cluster"},
	{name: "label", edit: `pool node_labels { "kubernetes.azure.com/role" = "x" }`, finding: "error settings-conflict pool",
		remedy: `pool node_labels { "example.com/role" = "x" }`},
	{name: "windows", edit: kubenet + `pool os_type "Windows"`, finding: "error settings-conflict pool", remedy: `pool os_type`},
	{name: "rolelabel", edit: `system node_labels { "node-role.kubernetes.io/worker" = "x" }`, finding: "error settings-conflict cluster",
		remedy: `system node_labels { "example.com/worker" = "x" }`},
	{name: "poollabel", deployed: `system node_labels { agentpool = "system" }`, edit: `system vm_size "Standard_D4s_v5"`,
		finding: "error settings-conflict cluster", says: "temporary pool", remedy: `system node_labels { }`},
	{name: "generation", edit: overlay + "pool os_type \"Windows\"\npool vm_size \"Standard_D4ads_v7\"", finding: "error settings-conflict pool"},
	{name: "windisk", edit: overlay + "pool os_type \"Windows\"\npool os_disk_size_gb 32", finding: "error settings-conflict pool"},
	{name: "fipsubuntu", edit: fips + "cluster kubernetes_version \"1.32\"\npool os_sku \"Ubuntu2404\"", finding: "error settings-conflict pool", says: "has no FIPS image"},
	{name: "fipsarm", edit: fips + `pool vm_size "Standard_D4ps_v5"`, finding: "error settings-conflict pool", says: "no FIPS image for an Arm machine"},
	{name: "fipssealed", edit: fips + "cluster kubernetes_version \"1.32\"\npool vm_size \"Standard_DC4as_v5\"", finding: "error settings-conflict pool",
		says: "Use one pool for each.", remedy: `pool fips_enabled`},
	{name: "undated", edit: `cluster upgrade_override.force_upgrade_enabled false`, finding: "error settings-conflict cluster",
		remedy: `cluster upgrade_override.effective_until "2027-03-01T00:00:00Z"`},
	{name: "dual", edit: overlay + "net ip_versions [\"IPv4\", \"IPv6\"]\nnet network_policy \"azure\"", finding: "error settings-conflict cluster", remedy: `net network_policy`},
	{name: "back", deployed: overlay + `net outbound_type "managedNATGateway"`, edit: `net outbound_type "loadBalancer"`, finding: "error network-step cluster"},
	{name: "nosurge", edit: `pool upgrade_settings.max_surge "0"`, finding: "error settings-conflict pool"},
	{name: "counted", deployed: "system auto_scaling_enabled true\nsystem min_count 1\nsystem max_count 5",
		edit: `system node_count 2`, finding: "error settings-conflict cluster"},

	{name: "both", deployed: kubenet, edit: overlay + `net network_data_plane "cilium"`,
		finding: "error network-step cluster", says: "Apply the move to overlay alone", remedy: `net network_data_plane`},
	{name: "policy", deployed: kubenet + `net network_policy "calico"`, edit: overlay,
		finding: "error network-step cluster"},
}
