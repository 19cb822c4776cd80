package aksargs

var addOnRows = []Argument{
	{Name: "oms_agent", Switch: "oms_agent_enabled", ARM: "addonProfiles.omsagent", Nested: []Argument{
		{Name: "log_analytics_workspace_id", Input: "log_analytics_workspace.id", ARM: "config.logAnalyticsWorkspaceResourceID", Derived: true},
		{Name: "msi_auth_for_monitoring_enabled", Type: Bool, ARM: "config.useAADAuth"},
	}},
	{Name: "microsoft_defender", Switch: "microsoft_defender_enabled", ARM: "securityProfile.defender", Nested: []Argument{
		{Name: "log_analytics_workspace_id", Input: "microsoft_defender_workspace_id", ARM: "logAnalyticsWorkspaceResourceId"},
	}},
	{Name: "monitor_metrics", ARM: "azureMonitorProfile.metrics", Nested: []Argument{
		{Name: "annotations_allowed", ARM: "kubeStateMetrics.metricAnnotationsAllowList"},
		{Name: "labels_allowed", ARM: "kubeStateMetrics.metricLabelsAllowlist"},
	}},
	{Name: "cost_analysis_enabled", Type: Bool, ARM: "metricsProfile.costAnalysis.enabled"},
	{Name: "ai_toolchain_operator_enabled", Type: Bool, ARM: "aiToolchainOperatorProfile.enabled"},
	{Name: "azure_policy_enabled", Type: Bool, ARM: "addonProfiles.azurepolicy.enabled"},
	{Name: "http_application_routing_enabled", Type: Bool, ARM: "addonProfiles.httpApplicationRouting.enabled", FilledIn: true, Guard: Ignored},
	{Name: "open_service_mesh_enabled", Type: Bool, ARM: "addonProfiles.openServiceMesh.enabled"},
	{Name: "aci_connector_linux", Switch: "aci_connector_linux_enabled", ARM: "addonProfiles.aciConnectorLinux", Nested: []Argument{
		{Name: "subnet_name", Input: "aci_connector_linux_subnet_name", ARM: "config.SubnetName"},
	}},
	{Name: "confidential_computing", ARM: "addonProfiles.ACCSGXDevicePlugin", Nested: []Argument{
		{Name: "sgx_quote_helper_enabled", Type: Bool, ARM: "config.ACCSGXQuoteHelperEnabled"},
	}},
	{Name: "ingress_application_gateway", Input: None, ARM: "addonProfiles.ingressApplicationGateway", Nested: []Argument{
		{Name: "gateway_id", Input: "brown_field_application_gateway_for_ingress.id", ARM: "config.applicationGatewayId", Derived: true},
		{Name: "gateway_name", Input: "green_field_application_gateway_for_ingress.name", ARM: "config.applicationGatewayName"},
		{Name: "subnet_cidr", Input: "green_field_application_gateway_for_ingress.subnet_cidr", ARM: "config.subnetCIDR"},
		{Name: "subnet_id", Input: "green_field_application_gateway_for_ingress.subnet_id", ARM: "config.subnetId"},
	}},
	{Name: "key_vault_secrets_provider", Switch: "key_vault_secrets_provider_enabled", ARM: "addonProfiles.azureKeyvaultSecretsProvider", Nested: []Argument{
		{Name: "secret_rotation_enabled", Type: Bool, ARM: "config.enableSecretRotation"},
		{Name: "secret_rotation_interval", ARM: "config.rotationPollInterval", Default: "2m"},
	}},
	{Name: "service_mesh_profile", Nested: []Argument{
		{Name: "mode", Values: []string{"Istio"}},
		{Name: "revisions", Type: List, ARM: "istio.revisions"},
		{Name: "external_ingress_gateway_enabled", Type: Bool, ARM: "istio.components.ingressGateways[].enabled"},
		{Name: "internal_ingress_gateway_enabled", Type: Bool, ARM: "istio.components.ingressGateways[].enabled"},
		{Name: "certificate_authority", ARM: "istio.certificateAuthority.plugin", Nested: []Argument{
			{Name: "cert_chain_object_name"},
			{Name: "cert_object_name"},
			{Name: "key_object_name"},
			{Name: "key_vault_id"},
			{Name: "root_cert_object_name"},
		}},
	}},
	{Name: "storage_profile", Switch: "storage_profile_enabled", Nested: []Argument{
		{Name: "blob_driver_enabled", Type: Bool, Input: "storage_profile_blob_driver_enabled", ARM: "blobCSIDriver.enabled"},
		{Name: "disk_driver_enabled", Type: Bool, Input: "storage_profile_disk_driver_enabled", ARM: "diskCSIDriver.enabled", Default: "true"},
		{Name: "file_driver_enabled", Type: Bool, Input: "storage_profile_file_driver_enabled", ARM: "fileCSIDriver.enabled", Default: "true"},
		{Name: "snapshot_controller_enabled", Type: Bool, Input: "storage_profile_snapshot_controller_enabled", ARM: "snapshotController.enabled", Default: "true"},
	}},
	{Name: "web_app_routing", ARM: "ingressProfile.webAppRouting", Nested: []Argument{
		{Name: "default_nginx_controller", ARM: "nginx.defaultIngressControllerType", Default: "AnnotationControlled", Values: []string{"AnnotationControlled", "External", "Internal", "None"}},
		{Name: "dns_zone_ids", Type: List, ARM: "dnsZoneResourceIds"},
	}},
}
