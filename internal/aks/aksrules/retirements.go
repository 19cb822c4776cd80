package aksrules

import (
	"fmt"
	"slices"
	"time"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
)

// Use is a cluster's use of something that has been or will be retired.
type Use struct {
	catalogue.Retirement
	// Pool is nil for a setting of the whole cluster.
	Pool     *Pool
	Address  string
	Argument string
	// Remedy is the edit, and Nodes what it does to them. Both are sentences.
	Remedy Text
	Nodes  string
	// Restricted is the day from which new subscriptions cannot use a VM series. It may be zero.
	Restricted time.Time
}

const (
	leaveAvailabilitySets = "--migrate-vmas-to-vms"

	nodesStay     = "The nodes stay as they are."
	nodesReimaged = "Azure reimages the nodes of every pool at once."
)

// Retirements lists what the cluster uses of the catalogue's retirements, past and future. For a VM
// series, Ends is the day on which Azure deallocates its machines.
func Retirements(c *Cluster) []Use {
	var uses []Use
	windows := slices.ContainsFunc(c.Pools, func(p *Pool) bool { return p.Windows })
	add := func(used bool, retirement catalogue.Retirement, argument string, remedy Text, nodes string) {
		if used && !c.Outside {
			uses = append(uses, Use{Retirement: retirement, Address: c.Address, Argument: argument, Remedy: remedy, Nodes: nodes})
		}
	}
	add(c.Network.Kubenet(), catalogue.Kubenet, networkProfile+"network_plugin",
		Say(`Set network_plugin = "azure" and network_plugin_mode = "overlay".`), nodesReimaged)
	toStandard := "--load-balancer-sku Standard"
	if slices.ContainsFunc(c.Pools, func(p *Pool) bool { return p.AvailabilitySet }) {
		toStandard = leaveAvailabilitySets
	}
	add(c.Network.BasicLoadBalancer, catalogue.BasicLoadBalancer, networkProfile+"load_balancer_sku",
		Say(`Set load_balancer_sku = "standard". On a deployed cluster, do it first with az aks update %s.`, toStandard),
		"The cluster is down while Azure changes the load balancer.")
	add(c.Network.Policy == "azure", catalogue.NetworkPolicyManagerLinux, networkProfile+"network_policy",
		Say(`Set %s and network_policy to "cilium".`, networkArgument("network_data_plane")), nodesReimaged)
	add(c.Network.Policy == "azure" && windows, catalogue.NetworkPolicyManagerWindows, networkProfile+"network_policy",
		Say(`Use network_policy = "calico", or network security groups.`), nodesReimaged)
	const managedIdentity = "oms_agent[0].msi_auth_for_monitoring_enabled"
	add(c.AddOns.InsightsWithKeys, catalogue.ContainerInsightsKeys, managedIdentity,
		Say("Set %s = true, and give the cluster a data collection rule.", Argument(managedIdentity)), nodesStay)
	add(c.AddOns.OpenServiceMesh, catalogue.OpenServiceMesh, "open_service_mesh_enabled", Say("Use the Istio add-on, service_mesh_profile."), nodesStay)
	add(c.AddOns.HTTPRouting, catalogue.HTTPApplicationRouting, "http_application_routing_enabled", Say("Use another ingress controller."), nodesStay)
	add(c.AddOns.ManagedNginx, catalogue.ManagedNginx, "web_app_routing[0].default_nginx_controller",
		Say(`Use the Gateway API or another ingress controller, and set default_nginx_controller = "None".`), nodesStay)
	if len(c.MeshRevisions) == 1 {
		if revision, _ := catalogue.MeshRevisionOf(c.MeshRevisions[0]); !revision.Ends.IsZero() {
			add(true, catalogue.Retirement{Name: "the Istio revision " + revision.String(), Ends: revision.Ends.AddDate(0, 0, 1), Source: catalogue.MeshSource,
				Then: "It then gets no security patches, and no new mesh can have it."}, MeshArgument,
				Say("Move %s to a revision that az aks mesh get-revisions lists. A deployed mesh runs the new one beside the old at first.", Argument(MeshArgument)), nodesStay)
		}
	}
	for _, p := range c.Pools {
		uses = append(uses, c.poolRetirements(p)...)
	}
	return uses
}

func (c *Cluster) poolRetirements(p *Pool) []Use {
	var uses []Use
	add := func(retirement catalogue.Retirement, argument string, remedy Text, nodes string) *Use {
		uses = append(uses, Use{Retirement: retirement, Pool: p, Address: p.Address, Argument: p.Argument(argument), Remedy: remedy, Nodes: nodes})
		return &uses[len(uses)-1]
	}
	if p.AvailabilitySet {
		add(catalogue.AvailabilitySets, "type", Say("Have Azure move the cluster to Virtual Machines pools, with az aks update %s. That also replaces a Basic load balancer. "+
			"azurerm has no such type of pool, so to stay with it, move the pods to a cluster with scale sets.", leaveAvailabilitySets), "Every node is replaced.")
	}
	if m := machineOf(p.Size); m.retiring && m.series.EndsIn(c.Location) {
		remedy := Say("Set %s to a size that is on offer.", p.Named("vm_size"))
		if m.successor != "" {
			remedy = offer(p.Named("vm_size"), m.successor)
		}
		series := catalogue.Retirement{Name: fmt.Sprintf("%s, of the %s series", p.Size, m.series.Name),
			Ends: m.series.Retires, Removed: m.series.Retires, Then: "Azure then deallocates its machines.", Source: catalogue.SeriesSource}
		add(series, "vm_size", remedy, "The pool rotates, so every node is rebuilt.").Restricted = m.series.Restricted
	}
	switch image, _ := p.ImageOn(c.VersionOf(p)); {
	case image.Retirement == nil || !c.VersionOf(p).Known():
	case p.Windows:
		add(*image.Retirement, "os_sku", c.WindowsSuccessor(image), "Every node of the pool is replaced.")
	default:
		add(*image.Retirement, "os_sku", c.linuxSuccessor(p, image), "Azure reimages the pool's nodes, a few at a time.")
	}
	return uses
}

// retirements warns of what the apply starts to use after its end. What is deployed and stays is
// no part of the change.
func (c *change) retirements() {
	if c.on.IsZero() {
		return
	}
	uses := Retirements(c.after)
	deployed := map[[2]string]bool{}
	if len(uses) > 0 && c.before != nil {
		for _, use := range Retirements(c.before) {
			deployed[[2]string{use.Address, use.Name}] = true
		}
	}
	reached := func(day time.Time) bool { return !day.IsZero() && !catalogue.Day(c.on).Before(day) }
	for _, use := range uses {
		problem := Problem{Rule: RuleRetired, Outcome: MayFail, Address: use.Address, Arguments: []string{use.Argument},
			Summary: "uses something that Azure has retired", Remedy: use.Remedy}
		isNew := !deployed[[2]string{use.Address, use.Name}]
		switch {
		case reached(use.Removed) && (isNew || c.addsNodes(use.Pool)):
			problem.Cause = Say("Since %s, Azure makes no new nodes with %s.", use.Removed.Format(time.DateOnly), use.Name)
		case isNew && use.Lapsed(c.on):
			problem.Cause = Say("Support for %s ended on %s. %s", use.Name, use.Ends.Format(time.DateOnly), use.Then)
		case isNew && reached(use.Restricted):
			problem.Summary, problem.Code = "uses a VM size that is no longer on offer", "VMSizeNotSupported"
			problem.Cause = Say("Since %s, new subscriptions cannot use %s, and others get no more quota for it.", use.Restricted.Format(time.DateOnly), use.Name)
		default:
			continue
		}
		c.add(problem)
	}
}

// supportEnded reports whether a version's support had ended on that day, and says when.
func supportEnded(v Version, longTerm bool, on time.Time) (when Text, ended bool) {
	if on.IsZero() || v.Major != 1 || !catalogue.OutOfSupport(v.Minor, longTerm, on) {
		return Text{}, false
	}
	if release, known := catalogue.ReleaseOf(v.Minor); known {
		return Say("ended on %s", release.SupportEnds(longTerm).Format(time.DateOnly)), true
	}
	return Say("has ended"), true
}

// oldestSupported is the first version that has not lapsed, which may be past the catalogue's last.
// It is zero without a date.
func oldestSupported(longTerm bool, on time.Time) Version {
	if on.IsZero() {
		return Version{}
	}
	oldest := Version{1, catalogue.Releases()[0].Minor, AnyPatch}
	for catalogue.OutOfSupport(oldest.Minor, longTerm, on) {
		oldest.Minor++
	}
	return oldest
}
