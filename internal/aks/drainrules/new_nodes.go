package drainrules

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/workloads"
)

const (
	modeLabel     = "kubernetes.azure.com/mode"
	spotLabel     = "kubernetes.azure.com/scalesetpriority"
	diskZoneLabel = "topology.disk.csi.azure.com/zone"
	// noZone is the zone label of a node in a pool without zones.
	noZone = "0"
)

var (
	// platformNames are the labels and devices that AKS, Kubernetes and the GPU drivers give a node.
	platformNames = regexp.MustCompile(`^(agentpool|accelerator|storageprofile|storagetier)$|^([^/]*\.)?(azure\.com|kubernetes\.io|k8s\.io|nvidia\.com|amd\.com)/`)
	gpuNames      = regexp.MustCompile(`(^|/)accelerator$|^(nvidia|amd)\.com/`)
)

func isOfPlatform(name string) bool { return platformNames.MatchString(name) }

// mostNodes takes a number that is not known yet for the most that AKS allows.
func mostNodes(p *aksrules.Pool) int {
	const perPool = 1000
	if p.Max == aksrules.UnknownNumber || p.Count == aksrules.UnknownNumber && !p.Autoscaled {
		return perPool
	}
	return min(p.Most(), perPool)
}

// newNodes foresees the nodes of a pool from its settings. was is the pool that it stands in for, or nil.
func (j *judgement) newNodes(p, was *aksrules.Pool) (nodes []workloads.Node) {
	system, processor := "linux", "amd64"
	if p.Windows {
		system = "windows"
	}
	if catalogue.IsArm(p.Size) {
		processor = "arm64"
	}
	n := workloads.Node{Pool: cmp.Or(p.Name, p.Address), Size: p.Size, Taints: taintsOf(p), Labels: map[string]string{
		"agentpool": p.Name, "kubernetes.azure.com/agentpool": p.Name, modeLabel: modeOf(p),
		"kubernetes.io/os": system, "beta.kubernetes.io/os": system, "kubernetes.io/arch": processor, "beta.kubernetes.io/arch": processor,
		"node.kubernetes.io/instance-type": p.Size, "beta.kubernetes.io/instance-type": p.Size,
	}}
	// A name or a size may not be known yet.
	maps.DeleteFunc(n.Labels, func(_, value string) bool { return value == "" })
	if maps.Copy(n.Labels, p.LabelValues); p.Spot {
		n.Labels[spotLabel] = "spot"
	}
	hasGPU := strings.HasPrefix(strings.ToLower(p.Size), "standard_n")
	n.Unsettled = func(name string) bool {
		return isOfPlatform(name) && name != spotLabel && (hasGPU || !gpuNames.MatchString(name))
	}
	var former []workloads.Node
	if was != nil {
		former = j.pools[was.Name]
	}
	zones := j.zonesOf(p, former, true)
	if p.PlacementUnknown {
		j.unseen = append(j.unseen, "what the new nodes of a pool take, which is known only after the apply")
		n.Labels, n.Taints, zones, n.Unsettled = nil, nil, nil, func(string) bool { return true }
	}
	if mostNodes(p) > 0 {
		n.Room = j.roomOn(p)
	}
	for i := range mostNodes(p) {
		nodes = append(nodes, situated(n, i, zones))
	}
	return nodes
}

// situated makes the i-th node after a pattern. A scale set spreads its machines over its zones in turn.
func situated(n workloads.Node, i int, zones []string) workloads.Node {
	n.Name = fmt.Sprintf("new %s %d", n.Pool, i)
	labels := make(map[string]string, len(n.Labels)+4)
	maps.Copy(labels, n.Labels)
	labels[workloads.HostLabel] = n.Name
	if len(zones) > 0 {
		zone := zones[i%len(zones)]
		labels[workloads.ZoneLabel], labels["failure-domain.beta.kubernetes.io/zone"], labels[diskZoneLabel] = zone, zone, zone
		if zone == noZone {
			labels[diskZoneLabel] = ""
		}
	}
	n.Labels = labels
	return n
}

// zonesOf spells a pool's zones as labels do. Those that the nodes have come first if they are to be
// replaced, and last if they are added to.
func (j *judgement) zonesOf(p *aksrules.Pool, nodes []workloads.Node, replacing bool) (zones []string) {
	if len(p.Zones) == 0 {
		return []string{noZone}
	}
	region := cmp.Or(j.After.Location, strings.ToLower(strings.ReplaceAll(arm.Open(j.Body).Peek("location"), " ", "")))
	inUse := map[string]int{}
	for _, n := range nodes {
		inUse[n.Labels[workloads.ZoneLabel]]++
	}
	for _, zone := range p.Zones {
		zones = append(zones, region+"-"+zone)
	}
	slices.SortStableFunc(zones, func(a, b string) int {
		if replacing {
			a, b = b, a
		}
		return cmp.Compare(inUse[a], inUse[b])
	})
	return zones
}

// roomOn goes by a node of the same size, or else by what AKS reserves for itself:
// https://learn.microsoft.com/azure/aks/node-resource-reservations.
func (j *judgement) roomOn(p *aksrules.Pool) workloads.Resources {
	pods := int64(max(0, j.After.PodsPerNode(p)))
	for _, n := range j.Workloads.Nodes {
		if p.Size != "" && strings.EqualFold(n.Size, p.Size) {
			n.Room.Pods = pods
			return n.Room
		}
	}
	size, _ := catalogue.SizeOf(p.Size)
	if size.VCPUs == 0 || size.MemoryGiB == 0 {
		j.unseen = append(j.unseen, "the room for pods on "+cmp.Or(p.Size, "a size that is not known yet"))
		return workloads.Resources{Pods: pods}
	}
	const mebibyte = 1 << 20
	cpus, memory := int64(size.VCPUs), int64(size.MemoryGiB*1024*mebibyte)
	reservedCPU := min(20+40*cpus, 60+20*cpus, 100+10*cpus)
	reservedMemory := min((20*pods+50)*mebibyte, memory/4) + 100*mebibyte
	return workloads.Resources{CPU: 1000*cpus - reservedCPU, Memory: memory - reservedMemory, Pods: pods}
}

func taintsOf(p *aksrules.Pool) (taints []workloads.Taint) {
	for _, text := range p.Taints {
		taints = append(taints, workloads.ParseTaint(text))
	}
	if p.Spot {
		taints = append(taints, workloads.Taint{Key: spotLabel, Value: "spot", Effect: "NoSchedule"})
	}
	return taints
}

func modeOf(p *aksrules.Pool) string {
	if p.System {
		return "system"
	}
	return "user"
}
