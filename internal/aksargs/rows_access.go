package aksargs

// accessRows are the cluster's API server, identities and security settings.
var accessRows = []Argument{
	{Name: "dns_prefix", Input: "prefix", Change: Fixed, Derived: true, OwnRule: true},
	{Name: "dns_prefix_private_cluster", ARM: "fqdnSubdomain", Change: Fixed},
	{Name: "private_cluster_enabled", Type: Bool, ARM: "apiServerAccessProfile.enablePrivateCluster", Change: Fixed},
	{Name: "private_cluster_public_fqdn_enabled", Type: Bool, ARM: "apiServerAccessProfile.enablePrivateClusterPublicFQDN"},
	{Name: "private_dns_zone_id", ARM: "apiServerAccessProfile.privateDNSZone", Change: Fixed, Computed: true},
	{Name: "run_command_enabled", Type: Bool, ARM: "apiServerAccessProfile.disableRunCommand", Negated: true, Default: "true"},
	{Name: "api_server_access_profile", Input: None, Nested: []Argument{
		{Name: "authorized_ip_ranges", Type: List, Input: "api_server_authorized_ip_ranges", ARM: "authorizedIPRanges"},
		{Name: "subnet_id", Input: "api_server_subnet_id", Change: OneWay},
		{Name: "virtual_network_integration_enabled", Type: Bool, Input: "api_server_vnet_integration_enabled", ARM: "enableVnetIntegration"},
	}},
	{Name: "identity", Input: None, ARM: "/identity", Nested: []Argument{
		{Name: "type", Input: "identity_type", Values: []string{"SystemAssigned", "UserAssigned"}},
		{Name: "identity_ids", Type: List, ARM: "userAssignedIdentities"},
	}},
	{Name: "service_principal", Input: None, ARM: "servicePrincipalProfile", Nested: []Argument{
		{Name: "client_id", Change: OneWay},
		{Name: "client_secret", ARM: "secret"},
	}},
	{Name: "kubelet_identity", ARM: "identityProfile.kubeletidentity", Computed: true, Guard: Ignored, Nested: []Argument{
		{Name: "client_id", Change: Fixed, Computed: true, OwnRule: true},
		{Name: "object_id", Change: Fixed, Computed: true, OwnRule: true},
		{Name: "user_assigned_identity_id", ARM: "resourceId", Change: Fixed, Computed: true, OwnRule: true},
	}},
	{Name: "role_based_access_control_enabled", Type: Bool, ARM: "enableRBAC", Change: Fixed, Default: "true"},
	{Name: "local_account_disabled", Type: Bool, ARM: "disableLocalAccounts"},
	{Name: "azure_active_directory_role_based_access_control", Input: None, ARM: "aadProfile", Nested: []Argument{
		{Name: "admin_group_object_ids", Type: List, Input: "rbac_aad_admin_group_object_ids", ARM: "adminGroupObjectIDs"},
		{Name: "azure_rbac_enabled", Type: Bool, Input: "rbac_aad_azure_rbac_enabled", ARM: "enableAzureRBAC"},
		{Name: "tenant_id", Input: "rbac_aad_tenant_id", ARM: "tenantID", Computed: true},
	}},
	{Name: "oidc_issuer_enabled", Type: Bool, ARM: "oidcIssuerProfile.enabled", Change: OneWay, Computed: true},
	{Name: "workload_identity_enabled", Type: Bool, ARM: "securityProfile.workloadIdentity.enabled"},
	{Name: "linux_profile", Input: None, Change: Fixed, Nested: []Argument{
		{Name: "admin_username", Change: Fixed, OwnRule: true},
		{Name: "ssh_key", Input: None, ARM: "ssh.publicKeys[]", Nested: []Argument{
			{Name: "key_data", Input: "public_ssh_key", Change: Fixed, OwnRule: true},
		}},
	}},
	{Name: "windows_profile", Computed: true, Nested: []Argument{
		{Name: "admin_username", Change: Fixed, FilledIn: true},
		{Name: "admin_password", Input: "/windows_profile_admin_password"},
		{Name: "license", ARM: "licenseType", Values: []string{"Windows_Server"}},
		{Name: "gmsa", ARM: "gmsaProfile", Change: OneWay, Nested: []Argument{
			{Name: "dns_server", Change: OneWay},
			{Name: "root_domain", ARM: "rootDomainName", Change: OneWay},
		}},
	}},
	{Name: "disk_encryption_set_id", ARM: "diskEncryptionSetID", Change: Fixed},
	{Name: "custom_ca_trust_certificates_base64", Type: List, ARM: "securityProfile.customCATrustCertificates"},
	{Name: "image_cleaner_enabled", Type: Bool, ARM: "securityProfile.imageCleaner.enabled"},
	{Name: "image_cleaner_interval_hours", Type: Number, ARM: "securityProfile.imageCleaner.intervalHours"},
	{Name: "key_management_service", Switch: "kms_enabled", ARM: "securityProfile.azureKeyVaultKms", Nested: []Argument{
		{Name: "key_vault_key_id", Input: "kms_key_vault_key_id", ARM: "keyId"},
		{Name: "key_vault_network_access", Input: "kms_key_vault_network_access", Default: "Public", Values: []string{"Public", "Private"}},
	}},
}
