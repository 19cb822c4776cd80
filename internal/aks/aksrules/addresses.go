package aksrules

import (
	"math/bits"
	"slices"
	"strconv"
)

const (
	// Each node takes a /24 of the pod range, and at least one batch of a pod subnet.
	podRangePerNode  = 256
	podSubnetPerNode = 16
	fewestPods       = 10
)

// AddressesPerNode is what each node of the pool takes in a subnet.
func (c *Cluster) AddressesPerNode(p *Pool, subnetID string) int {
	addresses := 0
	if p.PodSubnetID == subnetID {
		addresses = podSubnetPerNode
	}
	switch {
	case p.SubnetID != subnetID:
		return addresses
	case c.Network.Flat() && p.PodSubnetID == "":
		return max(0, c.PodsPerNode(p)) + 1
	}
	return addresses + 1
}

// supply is a subnet or a pod range, with the pools that draw on it.
type supply struct {
	rule, name string
	size       int
	// elsewhere is what other clusters hold.
	elsewhere int
	pools     []*Pool
	perNode   func(*Cluster, *Pool) int
	subnet    *Subnet
}

func (s supply) fits(d demand) bool { return d.total()+s.elsewhere <= s.size }

// addresses checks the room in each subnet and in the pod range.
func (c *change) addresses() {
	var subnets []*Subnet
	pools := map[*Subnet][]*Pool{}
	for _, p := range c.after.Pools {
		for _, subnet := range slices.Compact([]*Subnet{p.Subnet, p.PodSubnet}) {
			if subnet == nil || len(subnet.Ranges) == 0 {
				continue
			}
			if pools[subnet] == nil {
				subnets = append(subnets, subnet)
			}
			pools[subnet] = append(pools[subnet], p)
		}
		c.noteUncounted(p)
	}
	for _, subnet := range subnets {
		c.checkSupply(supply{rule: RuleSubnetFull, name: "the subnet", size: subnet.Usable(), subnet: subnet, pools: pools[subnet],
			elsewhere: subnet.heldByAll - subnet.held[c.after.ID],
			perNode:   func(cluster *Cluster, p *Pool) int { return cluster.AddressesPerNode(p, subnet.ID) }})
	}
	if pods := c.after.Network.PodRange; pods.IsValid() {
		c.checkSupply(supply{rule: RulePodRangeFull, name: "the pod range", size: sizeOf(pods), pools: c.after.Pools,
			perNode: func(cluster *Cluster, _ *Pool) int {
				if cluster.Network.PodRange != pods {
					return 0
				}
				return podRangePerNode
			}})
	}
}

func (c *change) noteUncounted(p *Pool) {
	unseen := func(id string, subnet *Subnet) bool { return id != "" && (subnet == nil || len(subnet.Ranges) == 0) }
	switch {
	case !c.standing && !c.addsNodes(p) && p.Count != UnknownNumber && p.Max != UnknownNumber:
	case unseen(p.SubnetID, p.Subnet) || unseen(p.PodSubnetID, p.PodSubnet):
		c.notChecked("the size and ranges of a subnet")
	case c.after.Outside:
		c.notChecked("the other pools of a cluster that is managed elsewhere")
	case slices.Contains([]int{p.Count, p.Max, p.MaxPods}, UnknownNumber):
		c.notChecked("the addresses for an unknown number of nodes or pods")
	}
}

// checkSupply reports the first shortage that the cluster will meet.
func (c *change) checkSupply(s supply) {
	var most, running demand
	var grown, widest *Pool
	mostGrowth := 0
	surge := func(p *Pool, nodes int) demand { return demand{{surge: p.Surge(nodes), each: s.perNode(c.after, p)}} }
	for _, p := range s.pools {
		each := s.perNode(c.after, p)
		most = most.plus(load{nodes: p.Most(), each: each, atMaximum: p.Most() > p.Running()})
		running = running.plus(load{nodes: p.Running(), each: each})
		growth := p.Most() * each
		if was := c.deployed[p.Address]; was != nil {
			growth -= was.Most() * s.perNode(c.before, was)
		}
		if growth > mostGrowth {
			grown, mostGrowth = p, growth
		}
		if widest == nil || surge(p, p.Most()).total() > surge(widest, widest.Most()).total() {
			widest = p
		}
	}
	if widest == nil {
		return
	}
	nextUpgrade := most.plus(surge(widest, widest.Most())...)
	const tooSmall, full = "InsufficientSubnetSize", "SubnetIsFull"
	noRoom, counts := "has no room in "+s.name, []string{"node_count", "max_count", "max_pods"}
	report := func(outcome Outcome, p *Pool, need demand, summary, code string, arguments ...string) {
		c.add(Problem{Rule: s.rule, Outcome: outcome, Address: p.Address, Arguments: p.arguments(arguments...), Code: code,
			Summary: summary, Cause: s.shortage(need), Remedy: c.moreRoom(s, p, need, nextUpgrade)})
	}
	if grown != nil && !s.fits(most) {
		report(Fails, grown, most, "does not fit in "+s.name, tooSmall, counts...)
		return
	}
	together := most
	for _, p := range s.pools {
		second := c.secondPool(p, s.perNode)
		if need := most.plus(second); second.total() > 0 && !s.fits(need) {
			report(Fails, p, need, noRoom+" to rebuild its nodes", tooSmall, counts...)
			return
		}
		if need := running.plus(surge(p, p.Running())...); c.upgrades(p) && p.Surge(p.Running()) > 0 && !s.fits(need) {
			report(Fails, p, need, noRoom+" for this upgrade", full, "orchestrator_version", "os_sku")
			return
		}
		// The default pool is done before the others start.
		if second.total() > 0 && !p.Default {
			if together = together.plus(second); !s.fits(together) {
				report(MayFail, p, together, noRoom+" if its pools are rebuilt at once", tooSmall)
				return
			}
		}
	}
	switch {
	case !s.fits(most):
		report(FailsLater, widest, most, noRoom+" to scale out", tooSmall, counts...)
	case !s.fits(nextUpgrade):
		report(FailsLater, widest, nextUpgrade, noRoom+" for its next upgrade", full, counts...)
	}
}

// secondPool is what a pool takes on top of itself while it is rebuilt. A rotation holds the
// temporary pool beside the old one, and then beside the new one.
func (c *change) secondPool(p *Pool, perNode func(*Cluster, *Pool) int) load {
	was := c.deployed[p.Address]
	if was == nil || p.Arrival != Rotates && p.Arrival != ReplacedBeforeDeletion {
		return load{}
	}
	old := load{second: was.Most(), each: perNode(c.before, was)}
	if temporary := (load{second: p.Most(), each: perNode(c.after, p)}); p.Arrival == Rotates && temporary.total() > old.total() {
		return temporary
	}
	return old
}

func (p *Pool) arguments(names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = p.Argument(name)
	}
	return paths
}

func (s supply) shortage(need demand) Text {
	text := Say("%s need %d; %s has %d", need.describe("address"), need.total(), s.name, s.size)
	if s.elsewhere > 0 {
		text = text.And(", of which other clusters hold %d", s.elsewhere)
	}
	if s.subnet != nil {
		text = text.And(". It is %q, %s", s.subnet.Name, listRanges(s.subnet.Ranges))
	}
	return text.And(".")
}

// moreRoom never suggests fewer nodes, and starts with what leaves the running ones alone.
func (c *change) moreRoom(s supply, p *Pool, need, nextUpgrade demand) Text {
	enough := max(need.total(), nextUpgrade.total())
	remedy, each := Text{}, s.perNode(c.after, p)
	if spare := s.size - s.elsewhere - nextUpgrade.withoutSurge().total(); need.surges() && spare >= each {
		remedy = Say("%s\nOr: ", offer(p.Named("upgrade_settings[0].max_surge"), strconv.Itoa(spare/each)))
	}
	deployed := c.deployed[p.Address] != nil
	if s.subnet == nil {
		remedy = remedy.And("Use a /%d.", prefixFor(enough))
		if c.before != nil {
			remedy = remedy.And(" On overlay, Azure grows the range in place (az aks update --pod-cidr); then set %s to match.", networkArgument("pod_cidr"))
		}
		return remedy
	}
	pods := 0
	if nodes := nextUpgrade.nodes(); c.after.Network.Flat() && p.PodSubnetID == "" && nodes > 0 && s.fits(demand{{nodes: nodes, each: fewestPods + 1}}) {
		pods = (s.size-s.elsewhere)/nodes - 1
	}
	if deployed {
		// The move is a rotation, which holds the pool twice.
		enough = max(enough, nextUpgrade.withoutSurge().total()+p.Most()*each)
	} else {
		enough += s.elsewhere
	}
	remedy = remedy.And("Use a /%d", prefixFor(enough+keptByAzure))
	cramped := func(other *Pool) bool { return other.Running() > 0 && other.Running()*pods < fewestPodsInPool }
	if pods > 0 && pods < c.after.PodsPerNode(p) && !slices.ContainsFunc(s.pools, cramped) {
		remedy = remedy.And(", or %s %d", Argument("max_pods"), pods)
	}
	if deployed {
		return remedy.And(". That takes new nodes, and a rotation needs room for the pool twice, so move the pool to a new subnet.")
	}
	return remedy.And(".")
}

// prefixFor is the length of the smallest range that has that many addresses.
func prefixFor(addresses int) int { return max(0, 32-bits.Len(uint(addresses-1))) }
