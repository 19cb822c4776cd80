package bare

// providerDefaults are the inputs whose default is not azurerm's. Each is written, with this value,
// wherever its argument was left out. A test derives the list from the module and the table.
var providerDefaults = map[string]string{
	"role_based_access_control_enabled": "true",
	"image_cleaner_interval_hours":      "null",
	"agents_count":                      "null",
	"agents_labels":                     "null",
	"os_disk_size_gb":                   "null",

	"auto_scaler_profile_empty_bulk_delete_max":            "null",
	"auto_scaler_profile_max_graceful_termination_sec":     "null",
	"auto_scaler_profile_new_pod_scale_up_delay":           "null",
	"auto_scaler_profile_scale_down_delay_after_add":       "null",
	"auto_scaler_profile_scale_down_delay_after_failure":   "null",
	"auto_scaler_profile_scale_down_unneeded":              "null",
	"auto_scaler_profile_scale_down_unready":               "null",
	"auto_scaler_profile_scale_down_utilization_threshold": "null",
	"auto_scaler_profile_scan_interval":                    "null",
	"auto_scaler_profile_skip_nodes_with_local_storage":    "false",

	"service_mesh_profile.external_ingress_gateway_enabled": "false",
	"service_mesh_profile.internal_ingress_gateway_enabled": "false",

	// The module would use one proxy for both schemes.
	"http_proxy_config.http_proxy":  `""`,
	"http_proxy_config.https_proxy": `""`,
}

// azurerm3Defaults take the place of providerDefaults for code that has run on that provider.
var azurerm3Defaults = map[string]string{"auto_scaler_profile_skip_nodes_with_local_storage": "true"}
