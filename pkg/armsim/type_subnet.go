package armsim

import (
	"net/netip"
	"slices"
)

func subnetRanges(subnet Object) []netip.Prefix {
	return parseRanges(append(subnet.Strings("properties.addressPrefixes"), subnet.String("properties.addressPrefix"))...)
}

func isDelegatedTo(subnet Object, service string) bool {
	return slices.ContainsFunc(subnet.Objects("properties.delegations"), func(delegation Object) bool {
		return delegation.is("properties.serviceName", service)
	})
}

// configurationsIn returns the addresses that a network interface has in a subnet.
func configurationsIn(networkInterface Object, subnet string) []Object {
	return slices.DeleteFunc(networkInterface.Objects("properties.ipConfigurations"), func(configuration Object) bool {
		return !configuration.is("properties.subnet.id", subnet)
	})
}

// subnetUsers returns the pools and network interfaces that have addresses in a subnet, in order of id.
func (s *Store) subnetUsers(subnet string) []*node {
	pools := slices.DeleteFunc(s.byType.stored(poolType), func(n *node) bool { return !n.body.is(nodeSubnet, subnet) && !n.body.is(podSubnet, subnet) })
	interfaces := slices.DeleteFunc(s.byType.stored(interfaceType), func(n *node) bool { return len(configurationsIn(n.body, subnet)) == 0 })
	return sortedByID(append(pools, interfaces...))
}

// checkSubnetRanges lets a subnet that is in use gain ranges, but not change or lose one.
func checkSubnetRanges(c *Change) error {
	after := subnetRanges(c.New)
	if len(after) == 0 || !slices.ContainsFunc(subnetRanges(c.Old), func(prefix netip.Prefix) bool { return !slices.Contains(after, prefix) }) {
		return nil
	}
	if users := c.Store.subnetUsers(c.ID.String()); len(users) > 0 {
		return badRequest("InUseSubnetCannotBeUpdated", "Subnet %s is in use by %s, and its address range cannot be updated.", c.ID.Name, users[0].id)
	}
	return nil
}

func (s *Store) checkUnused(subnets ...ID) error {
	for _, subnet := range subnets {
		if users := s.subnetUsers(subnet.String()); len(users) > 0 {
			return badRequest("InUseSubnetCannotBeDeleted", "Subnet %s is in use by %s and cannot be deleted.", subnet.Name, users[0].id)
		}
	}
	return nil
}

func checkNetworkUnused(c *Change) error {
	var subnets []ID
	for _, subnet := range c.Store.children(c.ID, subnetType) {
		subnets = append(subnets, subnet.id)
	}
	return c.Store.checkUnused(subnets...)
}
