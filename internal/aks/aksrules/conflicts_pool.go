package aksrules

import (
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

const (
	mostPods           = 250
	fewestPodsInPool   = 30
	longestWindowsName = 6
)

// poolConflicts judges one of the cluster's pools by itself. p may be nil.
func (c *Cluster) poolConflicts(p *Pool) []Problem {
	if p == nil {
		return nil
	}
	list := conflicts{address: p.Address}
	p.countConflicts(&list)
	p.sizeConflicts(&list)
	if p.Windows {
		c.windowsConflicts(p, &list)
		c.windowsMachineConflicts(p, &list)
	} else {
		p.linuxMachineConflicts(&list)
	}
	c.imageConflicts(p, &list)
	const surge, unavailable = "upgrade_settings[0].max_surge", "upgrade_settings[0].max_unavailable"
	if p.System && p.Spot {
		list.add(Say("A system pool cannot run on Spot machines."), offer("mode", "User"), "mode", "priority")
	}
	if p.System && !isZero(p.MaxUnavailable) {
		list.add(Say("A system pool takes no max_unavailable."), Say("Use max_surge in its place."), "mode", unavailable)
	}
	if p.MaxSurge != "" && isZero(p.MaxSurge) && isZero(p.MaxUnavailable) && !p.Spot {
		list.add(Say("With max_surge and max_unavailable both %d, no node could be upgraded.", 0), offer(p.Named(surge), "10%"), p.Argument(surge))
	}
	if p.FIPS && p.Kata {
		list.add(Say("FIPS nodes cannot run Kata containers."), Say("Use one pool for each."), p.arguments("fips_enabled", "workload_runtime")...)
	}
	p.labelConflicts(&list)
	// Regions gain zones, so the catalogue may be behind.
	if len(p.Zones) > 0 && catalogue.LacksZones(c.Location) {
		problem := list.add(Say("The region %s has no availability zones.", c.Location), Say("%s.", Unset(p.Named("zones")).AsChoice()), p.Argument("zones"))
		problem.Code = "AvailabilityZoneNotSupported"
		problem.uncertain()
	}
	if p.Subnet != nil && p.Subnet.Delegated && p.Subnet != p.PodSubnet {
		list.add(Say("The subnet %q is delegated to a service, so it cannot hold nodes.", p.Subnet.Name),
			Say("Use a subnet that has no delegation."), p.Argument("vnet_subnet_id")).Code = "SubnetIsDelegated"
	}
	return list.found
}

func (p *Pool) countConflicts(list *conflicts) {
	limits := p.arguments("auto_scaling_enabled", "min_count", "max_count")
	switch {
	case !p.Autoscaled && (p.Min > 0 || p.Max > 0):
		list.add(Say("A pool takes min_count and max_count only with the autoscaler on."), Say("Leave both unset, or set %s = true.", Argument("auto_scaling_enabled")), limits...)
	case p.Autoscaled && p.Max != UnknownNumber && (p.Max == 0 || p.Min > p.Max):
		list.add(Say("The autoscaler needs a max_count of at least %d.", max(1, p.Min)), Say("Set %s to that or more.", Argument("max_count")), limits...)
	}
	pods := p.Argument("max_pods")
	switch nodes := p.Running(); {
	case p.MaxPods <= 0:
	case p.MaxPods < fewestPods || p.MaxPods > mostPods:
		list.add(Say("max_pods is %d, and Azure takes %d to %d.", p.MaxPods, fewestPods, mostPods),
			offer(Argument(pods), min(max(p.MaxPods, fewestPodsInPool), mostPods)), pods)
	case nodes > 0 && nodes*p.MaxPods < fewestPodsInPool:
		problem := list.add(Say("max_pods %d on %s makes room for %d pods, and a pool needs room for %d.",
			p.MaxPods, wording.Count(nodes, "node"), nodes*p.MaxPods, fewestPodsInPool),
			offer(Argument(pods), (fewestPodsInPool+nodes-1)/nodes), p.arguments("max_pods", "node_count", "min_count")...)
		// One of Microsoft's pages asks this of every pool, and another only of system pools.
		if !p.System {
			problem.Outcome = MayFail
		}
	}
}

func (c *Cluster) windowsConflicts(p *Pool, list *conflicts) {
	if p.System {
		list.add(Say("A system pool must run Linux."), offer("mode", "User"), "mode", "os_type")
	}
	if len(p.Name) > longestWindowsName {
		list.add(Say("A Windows pool's name has at most %d characters.", longestWindowsName), Say("Give the pool a shorter name."), "name", "os_type")
	}
	if c.Network.Kubenet() {
		list.add(Say("Windows pools do not run on kubenet."), Say(`Use network_plugin = "azure" on the cluster.`), "os_type")
	} else if c.Network.Cilium() {
		list.add(Say("Windows pools do not run on the Cilium data plane."), Say(`Use network_data_plane = "azure" on the cluster.`), "os_type")
	}
}
