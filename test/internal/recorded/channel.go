package recorded

// NodeOSChannel is the property of a cluster's body.
const NodeOSChannel = "properties.autoUpgradeProfile.nodeOSUpgradeChannel"

// WithChannel puts a cluster that has no node OS channel on SecurityPatch, as its owner may have
// done in Azure. The providers of the older recordings neither send the channel nor store it.
func (s *Stack) WithChannel() *Stack {
	for _, resource := range s.Azure.Resources {
		if resource.Has("properties.agentPoolProfiles") && !resource.Has(NodeOSChannel) {
			resource.Set(NodeOSChannel, "SecurityPatch")
		}
	}
	return s
}
