package bare

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// clusterOutputs maps an attribute of the cluster to the output with the same value.
var clusterOutputs = alsoNamedAlike(
	map[string]string{"id": "aks_id", "name": "aks_name", "fqdn": "cluster_fqdn", "private_fqdn": "cluster_private_fqdn", "portal_fqdn": "cluster_portal_fqdn"},
	"location", "current_kubernetes_version", "node_resource_group", "node_resource_group_id", "oidc_issuer_url", "kubelet_identity", "network_profile",
	"kube_config_raw", "kube_admin_config_raw", "http_application_routing_zone_name", "azure_policy_enabled", "open_service_mesh_enabled")

// blockOutputs hold the one item of a block, or null.
var blockOutputs = alsoNamedAlike(map[string]string{"identity": "cluster_identity"},
	"oms_agent", "aci_connector_linux", "ingress_application_gateway", "key_vault_secrets_provider")

func alsoNamedAlike(outputs map[string]string, names ...string) map[string]string {
	for _, name := range names {
		outputs[name] = name
	}
	return outputs
}

// credentialPrefixes start the names of the outputs that hold the attributes of a block.
var credentialPrefixes = map[string]string{"kube_config": "", "kube_admin_config": "admin_"}

var credentials = []string{"host", "username", "password", "client_certificate", "client_key", "cluster_ca_certificate"}

// poolOutputs are maps by the key of node_pools.
var poolOutputs = map[string]string{".id": "node_pool_ids", ".name": "node_pool_name", ".node_image_version": "node_pool_image_versions"}

var (
	firstStep  = regexp.MustCompile(`^\.\w+`)
	firstSteps = regexp.MustCompile(`^(\.(\w+))(\[0]|\.0\b|\[\*]|\.\*)?(\.(\w+))?`)
)

// outputFor finds the output for the text that follows a reference to the cluster. It returns how
// much of that text the output stands for, which is 0 if there is none.
func outputFor(text string) (length int, output string) {
	steps := firstSteps.FindStringSubmatch(text)
	if steps == nil {
		return 0, ""
	}
	attribute, index, inner := steps[2], steps[3], steps[5]
	prefix, isCredential := credentialPrefixes[attribute]
	switch first := strings.HasSuffix(strings.TrimSuffix(index, "]"), "0"); {
	case clusterOutputs[attribute] != "":
		return len(steps[1]), clusterOutputs[attribute]
	case blockOutputs[attribute] != "" && index != "":
		if first {
			return len(steps[1] + index), blockOutputs[attribute]
		}
		return len(steps[1]), blockOutputs[attribute]
	case blockOutputs[attribute] != "":
		return len(steps[1]), blockOutputs[attribute] + "[*]"
	case isCredential && first && inner != "":
		return len(steps[0]), prefix + inner
	case attribute == "web_app_routing" && first && inner == "web_app_routing_identity":
		return len(steps[0]), inner
	}
	return 0, ""
}

// credentialsFor rebuilds a whole block of credentials from the outputs of a call.
func credentialsFor(used reference, call string) (length int, value string) {
	attribute := firstStep.FindString(used.rest)
	prefix, isCredential := credentialPrefixes[strings.TrimPrefix(attribute, ".")]
	if !isCredential || strings.Contains(used.index, "*") {
		return 0, ""
	}
	return len(attribute), credentialsBlock(call, prefix)
}

func credentialsBlock(call, prefix string) string {
	var attributes inputs
	for _, name := range credentials {
		attributes = attributes.with(name, call+"."+prefix+name)
	}
	return "[" + attributes.object() + "]"
}

func (c *Conversion) standInName() string { return c.name + "_cluster_attributes" }

// standIn declares a local value in the shape of the old resource, made of the module's outputs.
func (r *resource) standIn() string {
	call, around := "call", "[for call in module."+r.name+" : %s]"
	if repetition := r.repetition(); repetition == nil {
		call, around = "module."+r.name, "%s"
	} else if repetition.Name == "for_each" {
		around = "{ for key, call in module." + r.name + " : key => %s }"
	}
	values := standInValues(call)
	var attributes inputs
	for _, name := range slices.Sorted(maps.Keys(values)) {
		attributes = attributes.with(name, values[name])
	}
	return fmt.Sprintf("locals {\n%s = "+around+"\n}\n", r.standInName(), attributes.object())
}

// standInValues maps the attributes of the stand-in to their values.
func standInValues(call string) map[string]string {
	values := map[string]string{"resource_group_name": `split("/", ` + call + ".aks_id)[4]"}
	for name, output := range clusterOutputs {
		values[name] = call + "." + output
	}
	for name, output := range blockOutputs {
		values[name] = call + "." + output + "[*]"
	}
	for name, prefix := range credentialPrefixes {
		values[name] = credentialsBlock(call, prefix)
	}
	return values
}
