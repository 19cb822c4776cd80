package aksrules

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// reservedRanges are kept by AKS for itself.
var reservedRanges = []netip.Prefix{
	netip.MustParsePrefix("169.254.0.0/16"), netip.MustParsePrefix("192.0.2.0/24"),
	netip.MustParsePrefix("172.30.0.0/16"), netip.MustParsePrefix("172.31.0.0/16"),
}

const (
	serviceArgument = "network_profile[0].service_cidr"
	podArgument     = "network_profile[0].pod_cidr"
)

// overlaps reports ranges that collide. Azure checks them at creation, and again at each upgrade.
func (c *change) overlaps() {
	if c.after.Outside {
		return
	}
	if c.after.Network.rangesUnknown && c.before == nil {
		c.notChecked("a pod or service range")
	}
	found := c.after.overlaps()
	if len(found) == 0 {
		return
	}
	var old []Problem
	if c.before != nil {
		old = c.before.overlaps()
	}
	for _, problem := range found {
		isNew := !slices.ContainsFunc(old, func(other Problem) bool { return other.Cause == problem.Cause })
		switch {
		case c.before == nil:
		case problem.Code != "" && !c.upgradesControlPlane():
			problem.Outcome, problem.Summary = FailsLater, "has ranges that overlap, which will stop its next upgrade"
			fallthrough
		case problem.Code != "":
			problem.Remedy = "Move that subnet out of the service range. A deployed cluster's service range cannot change."
		case !isNew:
			continue
		}
		c.add(problem)
	}
}

// overlaps gives at most one problem for each of the cluster's ranges.
func (c *Cluster) overlaps() []Problem {
	var own, neighbours []*Subnet
	var space []netip.Prefix
	seen := map[*VirtualNetwork]bool{}
	for _, p := range c.Pools {
		for _, subnet := range []*Subnet{p.Subnet, p.PodSubnet} {
			if subnet == nil {
				continue
			}
			if own = append(own, subnet); !seen[subnet.Network] {
				seen[subnet.Network] = true
				neighbours, space = append(neighbours, subnet.Network.Subnets...), append(space, subnet.Network.Space...)
			}
		}
	}
	if len(own) > 0 {
		neighbours = slices.DeleteFunc(neighbours, func(s *Subnet) bool { return !sameSubscription(s.ID, own[0].ID) })
	}
	pods, services := c.Network.PodRange, c.Network.ServiceRange
	var found []Problem
	add := func(outcome Outcome, argument, code, cause, remedy string) {
		found = append(found, Problem{Rule: RuleRangeOverlap, Outcome: outcome, Address: c.Address, Arguments: []string{argument},
			Summary: "has ranges that overlap", Code: code, Cause: cause, Remedy: remedy})
	}
	taken := func(other netip.Prefix) []netip.Prefix {
		all := slices.Concat(reservedRanges, space, []netip.Prefix{other})
		for _, subnet := range neighbours {
			all = append(all, subnet.Ranges...)
		}
		return all
	}
	moveServices := func() string {
		if free := freeRange(taken(pods)); free.IsValid() {
			dns := free.Addr().As4()
			dns[3] = 10
			return fmt.Sprintf("Set service_cidr = %q and dns_service_ip = %q, or another range that nothing routes to.", free, netip.AddrFrom4(dns))
		}
		return "Set service_cidr and dns_service_ip to a range that nothing routes to."
	}
	movePods := func() string {
		if free := freeRange(taken(services)); free.IsValid() {
			return fmt.Sprintf("Set pod_cidr = %q, or another range that nothing routes to.", free)
		}
		return "Set pod_cidr to a range that nothing routes to."
	}
	serviceName, podName := rangeName("service", services, c.Network.serviceRangeSet), rangeName("pod", pods, c.Network.podRangeSet)

	if reserved, hit := firstOverlap(services, reservedRanges); hit {
		add(Fails, serviceArgument, "", fmt.Sprintf("%s overlaps %s, which AKS reserves.", serviceName, reserved), moveServices())
	} else if subnet, hit := firstSubnet(services, neighbours); hit {
		add(Fails, serviceArgument, "ServiceCidrOverlapExistingSubnetsCidr", fmt.Sprintf("%s overlaps %s.", serviceName, subnet), moveServices())
	}
	if reserved, hit := firstOverlap(pods, reservedRanges); hit {
		add(Fails, podArgument, "", fmt.Sprintf("%s overlaps %s, which AKS reserves.", podName, reserved), movePods())
	} else if pods.Overlaps(services) {
		add(Fails, podArgument, "", fmt.Sprintf("%s overlaps the service range %s.", podName, services), movePods())
	} else if subnet, hit := firstSubnet(pods, own); hit {
		add(Fails, podArgument, "", fmt.Sprintf("%s overlaps %s.", podName, subnet), movePods())
	} else if subnet, hit := firstSubnet(pods, neighbours); hit {
		add(MayFail, podArgument, "", fmt.Sprintf("%s overlaps %s, which pods will not reach.", podName, subnet), movePods())
	}
	const subnetArgument = defaultPool + "vnet_subnet_id"
	for _, reserved := range reservedRanges {
		if subnet, hit := firstSubnet(reserved, own); hit {
			add(Fails, subnetArgument, "", fmt.Sprintf("AKS reserves %s, which overlaps %s.", reserved, subnet), "Use a subnet outside that range.")
			return found
		}
	}
	for _, reserved := range reservedRanges {
		if network, hit := firstOverlap(reserved, space); hit {
			add(MayFail, subnetArgument, "", fmt.Sprintf("AKS reserves %s, which overlaps the network's address space %s.", reserved, network),
				"Use a network outside that range.")
			break
		}
	}
	return found
}

func rangeName(kind string, prefix netip.Prefix, set bool) string {
	if !set {
		kind = "default " + kind
	}
	return "The " + kind + " range " + prefix.String()
}

func listRanges(prefixes []netip.Prefix) string { return strings.Trim(fmt.Sprint(prefixes), "[]") }

func firstOverlap(prefix netip.Prefix, others []netip.Prefix) (netip.Prefix, bool) {
	if at := slices.IndexFunc(others, prefix.Overlaps); at >= 0 {
		return others[at], true
	}
	return netip.Prefix{}, false
}

func firstSubnet(prefix netip.Prefix, subnets []*Subnet) (description string, found bool) {
	for _, subnet := range subnets {
		if other, hit := firstOverlap(prefix, subnet.Ranges); hit {
			return fmt.Sprintf("the subnet %q, %s", subnet.Name, other), true
		}
	}
	return "", false
}

// freeRange finds a private /16 that overlaps none of the ranges, if there is one.
func freeRange(taken []netip.Prefix) netip.Prefix {
	for _, block := range []struct{ first, from, to byte }{{172, 16, 29}, {192, 168, 168}, {10, 100, 223}} {
		for second := block.from; second <= block.to; second++ {
			if candidate := netip.PrefixFrom(netip.AddrFrom4([4]byte{block.first, second}), 16); !slices.ContainsFunc(taken, candidate.Overlaps) {
				return candidate
			}
		}
	}
	return netip.Prefix{}
}

// subnetsInUse reports a subnet that is moved, resized or deleted while nodes stay in it.
func (c *change) subnetsInUse() {
	reported := map[*Subnet]bool{}
	for _, p := range c.after.Pools {
		was := c.deployed[p.Address]
		if was == nil || p.Arrival == ReplacedAfterDeletion {
			continue
		}
		for _, pair := range [][2]*Subnet{{was.Subnet, p.Subnet}, {was.PodSubnet, p.PodSubnet}} {
			if old, now := pair[0], pair[1]; old != nil && now != nil && !reported[old] {
				reported[old] = true
				c.checkSubnetInUse(p, old, now)
			}
		}
	}
}

func (c *change) checkSubnetInUse(p *Pool, old, now *Subnet) {
	problem := Problem{Rule: RuleSubnetInUse, Address: old.Address,
		Remedy: "Keep the subnet as it is deployed. To move the nodes, add a second subnet and point the pool at it in an apply of its own."}
	holds := fmt.Sprintf("The subnet %q holds the nodes of pool %q", old.Name, c.deployed[p.Address].Name)
	// A subnet whose id is yet to be assigned goes by its address, so this one is being replaced.
	if now.Deleted || now.ID == old.Address {
		problem.Summary, problem.Code = "would delete a subnet that is in use", "InUseSubnetCannotBeDeleted"
		problem.Cause = holds + "."
		c.add(problem)
		return
	}
	if now.ID != old.ID || len(now.Ranges) == 0 {
		return
	}
	for _, prefix := range old.Ranges {
		if slices.Contains(now.Ranges, prefix) {
			continue
		}
		problem.Summary, problem.Code = "would change the range of a subnet that is in use", "InUseSubnetCannotBeUpdated"
		problem.Arguments = []string{"address_prefixes"}
		problem.Cause = fmt.Sprintf("%s in %s, and its range becomes %s.", holds, prefix, listRanges(now.Ranges))
		if wider, hit := firstOverlap(prefix, now.Ranges); hit && wider.Bits() < prefix.Bits() {
			problem.Outcome, problem.Code = MayFail, ""
			problem.Cause += " The nodes' addresses stay valid, but AKS does not support a new range under a deployed pool."
		}
		c.add(problem)
		return
	}
}
