// Package aksrules says what Azure will refuse of an AKS cluster, and shows the arithmetic.
//
// It knows neither plans nor states. Add azurerm resources to a [Stack], take its [Stack.Clusters],
// and pass each to [Standing], or two versions of one to [Check]. The simulator repeats these rules
// on purpose, and must not import them.
package aksrules

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// These stand for an id or a number that is set, but not known until the apply.
const (
	UnknownID     = "?"
	UnknownNumber = -1
)

// Cluster is a cluster with its pools. Ids are in lower case; one that is yet to be assigned is
// stood in for by its resource's address.
type Cluster struct {
	// Address is empty if only some pools of the cluster are in the stack.
	Address, ID         string
	Name, ResourceGroup string
	// Location is in lower case, without spaces. NodeResourceGroup is empty until Azure has chosen one.
	Location, NodeResourceGroup string
	// Outside is set if the cluster is managed elsewhere, so that its own settings are not judged.
	Outside bool
	// Direct is set if azapi manages it. It then has no default pool, only pools.
	Direct bool

	// Version is the control plane's: what Azure reports, or else what is asked for.
	Version          Version
	Tier             string
	LongTermSupport  bool
	AutoProvisioning bool
	UpgradeOverride  bool
	// ForcedUntil is the end of the time in which an upgrade ignores disruption budgets, if there is one.
	ForcedUntil time.Time
	// Channel is the automatic upgrade channel, or empty.
	Channel       string
	MeshRevisions []string
	VirtualNodes  bool
	// ArtifactCache is set if the nodes get their software from a registry of the cluster's own.
	ArtifactCache bool

	Network Network
	API     APIServer
	AddOns  AddOns
	// Identity is the user-assigned identity of the control plane, or nil.
	Identity        *Identity
	SystemIdentity  bool
	KubeletIdentity string

	// Pools start with the default pool, unless the cluster is Outside.
	Pools []*Pool
	// OtherPools names the pools that a data source shows, whoever manages them.
	OtherPools []string

	identityID string
	override   override
}

// override is the upgrade_override block.
type override struct {
	forces, undated bool
	until           string
}

// Network is a cluster's network_profile, with Azure's defaults filled in.
type Network struct {
	Plugin, Policy, DataPlane string
	Overlay                   bool
	// IPv4 and IPv6 are what ip_versions lists.
	IPv4, IPv6 bool
	// PodRange and ServiceRange are the IPv4 ranges. They are not valid if unknown, or not in use.
	PodRange, ServiceRange netip.Prefix
	DNSAddress             netip.Addr

	BasicLoadBalancer bool
	OutboundType      string
	OutboundPorts     int
	// OutboundAddresses may be UnknownNumber.
	OutboundAddresses int
	// ManagedAddresses counts the public ones that AKS makes for outbound traffic. It may be UnknownNumber too.
	ManagedAddresses int

	podRangeSet, serviceRangeSet, dnsAddressSet bool
	rangesUnknown                               bool
	outboundPrefixes                            []string
}

// Flat reports whether pods take their addresses from the virtual network.
func (n Network) Flat() bool { return n.Plugin == "azure" && !n.Overlay }

// Kubenet reports whether the cluster uses that plugin.
func (n Network) Kubenet() bool { return n.Plugin == "kubenet" }

// Cilium reports whether that is the data plane.
func (n Network) Cilium() bool { return n.DataPlane == "cilium" }

// AddOns are those that are being retired.
type AddOns struct{ InsightsWithKeys, OpenServiceMesh, HTTPRouting, ManagedNginx bool }

// APIServer says how a cluster's control plane is reached.
type APIServer struct {
	Private, PublicFQDN, VNetIntegration bool
	integrationUnknown                   bool
	// DNSZone is "system", "none", a zone's id, or empty.
	DNSZone          string
	AuthorizedRanges int
	// Subnet is nil if it has none, or the stack does not show it.
	Subnet *Subnet

	subnetID string
}

// Arrival is how an apply brings a deployed pool to its new settings.
type Arrival int

// A pool that Rotates is rebuilt through a temporary one. The other two replace it.
const (
	InPlace Arrival = iota
	Rotates
	ReplacedAfterDeletion
	ReplacedBeforeDeletion
)

// Pool is a node pool. Address is that of its own resource, or for the default pool the cluster's.
type Pool struct {
	Address             string
	Name, TemporaryName string
	Default, System     bool
	Windows, Spot       bool
	Arrival             Arrival

	Version         Version
	Size, OSSKU     string
	FIPS, Kata      bool
	AvailabilitySet bool
	Ephemeral       bool
	OSDiskSizeGB    int
	Labels          []string
	// LabelValues has the same labels by name. Taints are spelled "key=value:Effect".
	LabelValues   map[string]string
	Taints, Zones []string
	// PublicIP gives each node a public address, which comes from a prefix if PublicPrefix is set.
	PublicIP, PublicPrefix bool
	// PlacementUnknown is set if a label, taint or zone is not known until the apply.
	PlacementUnknown bool

	// Count, Min, Max and MaxPods are 0 if unset, and may be UnknownNumber.
	Autoscaled               bool
	Count, Min, Max, MaxPods int
	MaxSurge, MaxUnavailable string
	// DrainMinutes and SoakMinutes are 0 if unset. Undrainable is "Cordon", "Schedule" or empty.
	DrainMinutes, SoakMinutes int
	Undrainable               string
	// Timeouts are those of the resource, as they are written, by "create", "update" and "delete".
	Timeouts map[string]string

	SubnetID, PodSubnetID string
	// Subnet and PodSubnet are nil if the stack does not show them.
	Subnet, PodSubnet *Subnet

	clusterID string
}

// Argument spells one of the pool's arguments as a path in its resource.
func (p *Pool) Argument(name string) string {
	if p.Default {
		return defaultPool + name
	}
	return name
}

const defaultPool = "default_node_pool[0]."

// Running is the number of nodes that the pool has, or starts with.
func (p *Pool) Running() int {
	if p.Autoscaled {
		return max(0, min(max(p.Count, p.Min), p.Max))
	}
	return max(0, p.Count)
}

// Most is the number of nodes that the pool may grow to without an edit.
func (p *Pool) Most() int {
	if p.Autoscaled {
		return max(0, p.Max)
	}
	return max(0, p.Count)
}

// Surge is the number of nodes that an upgrade adds to the pool when it has that many.
func (p *Pool) Surge(nodes int) int {
	surge := p.MaxSurge
	if surge == "" {
		if p.Spot || !isZero(p.MaxUnavailable) {
			return 0
		}
		surge = "10%"
	}
	return shareOf(nodes, surge)
}

// Unavailable is the number of nodes that an upgrade may take out at once, when the pool has that many.
func (p *Pool) Unavailable(nodes int) int { return shareOf(nodes, p.MaxUnavailable) }

// shareOf reads a number of nodes or a percentage, which Azure rounds up.
func shareOf(nodes int, amount string) int {
	digits, isShare := strings.CutSuffix(amount, "%")
	count, _ := strconv.Atoi(digits)
	if isShare {
		count = (nodes*count + 99) / 100
	}
	return max(0, min(count, nodes))
}

func isZero(amount string) bool { return strings.Trim(amount, "0%") == "" }

// PodsPerNode is the pool's max_pods, or Azure's default on this cluster.
func (c *Cluster) PodsPerNode(p *Pool) int {
	switch {
	case p.MaxPods != 0:
		return p.MaxPods
	case c.Network.Kubenet():
		return 110
	case c.Network.Flat() && p.PodSubnetID == "":
		return 30
	}
	return 250
}

// Clone copies the cluster and its pools, so that the copy can be edited into a next step.
func (c *Cluster) Clone() *Cluster {
	clone := *c
	clone.Pools = slices.Clone(c.Pools)
	for i, pool := range clone.Pools {
		copied := *pool
		clone.Pools[i] = &copied
	}
	return &clone
}

// Subnet is a subnet, whether it is a resource, a block in a network, or read by a data source.
type Subnet struct {
	Address, ID, Name string
	// Ranges are the IPv4 ones. There are none if they are unknown.
	Ranges                    []netip.Prefix
	OnlyIPv4                  bool
	Delegated, DelegatedToAKS bool
	// Managed is set for an azurerm_subnet, and New if the apply creates it.
	Managed, New bool
	// Attached is indexed by AttachmentKind.
	Attached [2]Attachment
	// Deleted is set for a subnet that the apply takes away.
	Deleted bool
	Network *VirtualNetwork

	// held counts the addresses that each cluster's running nodes take, by the cluster's id.
	held      map[string]int
	heldByAll int

	delegationUnknown bool
}

// Usable is the number of addresses, without the five in each range that Azure keeps.
func (s *Subnet) Usable() int {
	usable := 0
	for _, prefix := range s.Ranges {
		usable += max(0, sizeOf(prefix)-keptByAzure)
	}
	return usable
}

const keptByAzure = 5

func sizeOf(prefix netip.Prefix) int { return 1 << (32 - prefix.Bits()) }

// VirtualNetwork is as much of a network as the stack shows.
type VirtualNetwork struct {
	Space []netip.Prefix
	// at lists the subnets by range, and inside by every wider one, since each cluster of a fleet
	// asks what its ranges overlap.
	at, inside map[netip.Prefix][]*Subnet
}

// Identity is a user-assigned identity.
type Identity struct {
	ID string
	// Managed is set if the stack manages it, and New if the apply creates it.
	Managed, New bool
	// Grants are the role assignments that are, or may be, its own.
	Grants, PossibleGrants []Grant

	principal string
}

// Grant is a role assignment. Role is in lower case, and empty if it is unknown or given by id.
type Grant struct{ Scope, Role string }
