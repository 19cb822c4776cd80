package azure

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
)

// resourcesVersion is the version of Resource Manager's own API. It is also the last resort for
// a type whose versions cannot be learnt, since Azure's refusal then lists the right ones.
const resourcesVersion = "2022-09-01"

// providerVersions are the API versions that azurerm 4.74 reads with. Azure shapes a body by
// version, so reading with the same one shows what the provider will see.
var providerVersions = map[string]string{
	Cluster:        "2025-10-01",
	VirtualMachine: "2024-03-01",

	"microsoft.authorization/locks":                      "2020-05-01",
	"microsoft.authorization/roleassignments":            "2022-04-01",
	"microsoft.authorization/roledefinitions":            "2022-05-01-preview",
	"microsoft.compute/disks":                            "2023-04-02",
	"microsoft.containerservice/locations/orchestrators": "2019-08-01",
	"microsoft.containerregistry/registries":             "2025-11-01",
	"microsoft.insights/datacollectionruleassociations":  "2023-03-11",
	"microsoft.insights/datacollectionrules":             "2023-03-11",
	"microsoft.insights/diagnosticsettings":              "2021-05-01-preview",
	"microsoft.managedidentity/userassignedidentities":   "2024-11-30",
	"microsoft.network/virtualnetworks":                  "2025-01-01",
	"microsoft.operationalinsights/workspaces":           "2023-09-01",
	"microsoft.operationsmanagement/solutions":           "2015-11-01-preview",
	"microsoft.resources/resourcegroups":                 resourcesVersion,
	"microsoft.resources/subscriptions":                  "2022-12-01",
}

// catalogue maps the types of one namespace to their newest stable API version.
type catalogue map[string]string

func (c *Client) apiVersion(ctx context.Context, id, kind string) string {
	if version, ok := providerVersions[kind]; ok {
		return version
	}
	// These children follow their parent's API. Others, such as a workspace's, may have their own.
	for _, parent := range []string{Cluster, VirtualMachine, "microsoft.network/virtualnetworks"} {
		if path.Dir(kind) == parent {
			return providerVersions[parent]
		}
	}
	if kind == "" {
		return resourcesVersion
	}
	namespace, _, _ := strings.Cut(kind, "/")
	once, _ := c.catalogues.LoadOrStore(namespace, sync.OnceValue(func() catalogue {
		return c.readCatalogue(ctx, ParseID(id).SubscriptionID, namespace)
	}))
	known := once.(func() catalogue)()
	// A catalogue omits many child types, which then share the versions of their parent.
	for ; kind != namespace && kind != "."; kind = path.Dir(kind) {
		if version, ok := known[kind]; ok {
			return version
		}
	}
	return resourcesVersion
}

func (c *Client) readCatalogue(ctx context.Context, subscription, namespace string) catalogue {
	id := "/providers/" + namespace
	if subscription != "" {
		id = "/subscriptions/" + subscription + id
	}
	var provider struct {
		ResourceTypes []struct {
			ResourceType string
			APIVersions  []string
		}
	}
	// The read of the resource itself will report whatever keeps this one from working.
	_ = c.get(ctx, c.url(id, url.Values{"api-version": {resourcesVersion}}), &provider)
	known := catalogue{}
	for _, entry := range provider.ResourceTypes {
		versions := entry.APIVersions
		isPreview := func(version string) bool { return len(version) > len("2006-01-02") }
		if stable := slices.DeleteFunc(slices.Clone(versions), isPreview); len(stable) > 0 {
			versions = stable
		}
		if len(versions) > 0 {
			known[namespace+"/"+strings.ToLower(entry.ResourceType)] = slices.Max(versions)
		}
	}
	return known
}
