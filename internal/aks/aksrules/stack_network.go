package aksrules

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
)

// networking indexes a stack's subnets and public prefixes by id.
type networking struct {
	subnets  map[string]*Subnet
	networks map[string]*VirtualNetwork
	// named finds a subnet that is yet to get an id, and that its network lists too.
	named map[subnetName]*Subnet
	// prefixes gives the number of addresses.
	prefixes map[string]int
}

type subnetName struct {
	network *VirtualNetwork
	name    string
}

func readNetworking(resources []Resource, deleted []string) networking {
	n := networking{map[string]*Subnet{}, map[string]*VirtualNetwork{}, map[subnetName]*Subnet{}, map[string]int{}}
	for _, id := range deleted {
		n.subnets[id] = &Subnet{ID: id, Deleted: true, Network: &VirtualNetwork{}}
	}
	// The first to show a subnet counts. A network's list, and a data source, show it as it was.
	for _, source := range []Resource{{Type: SubnetType}, {Type: NetworkType}, {Type: SubnetType, Data: true}, {Type: NetworkType, Data: true}} {
		for _, r := range resources {
			if r.Type == source.Type && r.Data == source.Data {
				n.read(r)
			}
		}
	}
	for _, r := range resources {
		if bits := r.Values.Get("prefix_length").Whole(); r.Type == PublicPrefixType && bits > 0 && bits <= 32 {
			n.prefixes[cmp.Or(strings.ToLower(r.Values.Get("id").Text()), r.Address)] = 1 << (32 - bits)
		}
	}
	n.attach(resources)
	return n
}

func (n networking) read(r Resource) {
	if r.Type == SubnetType {
		n.addSubnet(r, r.Values, n.network(r, "virtual_network_name"), r.Address)
		return
	}
	network, blocks := n.network(r, "name"), r.Values.Get("subnet")
	if network.Space == nil {
		network.Space = ranges(r.Values.Get("address_space"))
	}
	// A reference to a new network can only mean its subnet if it has just one.
	standIn := ""
	if count(blocks) == 1 {
		standIn = r.Address
	}
	for block := range blocks.Items() {
		n.addSubnet(r, block, network, standIn)
	}
}

// network goes by names, which a plan knows before the ids.
func (n networking) network(r Resource, nameAttribute string) *VirtualNetwork {
	group, name := r.Values.Get("resource_group_name").Text(), r.Values.Get(nameAttribute).Text()
	key := strings.ToLower(group + "/" + name)
	if group == "" || name == "" {
		key = r.Address
	}
	if n.networks[key] == nil {
		n.networks[key] = &VirtualNetwork{at: map[netip.Prefix][]*Subnet{}, inside: map[netip.Prefix][]*Subnet{}}
	}
	return n.networks[key]
}

func (n networking) addSubnet(r Resource, values value, network *VirtualNetwork, standIn string) {
	s := &Subnet{Address: r.Address, ID: strings.ToLower(values.Get("id").Text()), Name: values.Get("name").Text(), Network: network}
	name := subnetName{network, strings.ToLower(s.Name)}
	routed := values.Get("route_table_id").Text() != ""
	if known := n.subnets[s.ID]; known != nil && routed {
		known.Attached[RouteTable].Elsewhere = true
	}
	if earlier := n.named[name]; n.subnets[s.ID] != nil || earlier != nil && s.Name != "" && earlier.Address != r.Address && sameSubscription(earlier.ID, s.ID) {
		return
	}
	s.Managed = r.Type == SubnetType && !r.Data && !r.Direct
	s.New = s.Managed && s.ID == ""
	s.ID, s.Ranges = cmp.Or(s.ID, standIn), ranges(values.Get("address_prefixes"))
	s.OnlyIPv4 = len(s.Ranges) > 0 && len(s.Ranges) == count(values.Get("address_prefixes"))
	s.readDelegations(r, values)
	// azurerm 5 can attach a table through an argument whose value no plan shows.
	s.Attached[RouteTable] = Attachment{Elsewhere: routed, Unclear: !values.Get("route_table_id_wo_version").IsNull()}
	n.named[name] = s
	network.add(s)
	if s.ID != "" {
		n.subnets[s.ID] = s
	}
}

func (s *Subnet) readDelegations(r Resource, values value) {
	s.delegationUnknown = r.attributes().isUnknown("delegation") || r.Data || r.Direct
	for delegation := range values.Get("delegation").Items() {
		service := delegation.Get("service_delegation").Only().Get("name").Text()
		s.Delegated = s.Delegated || delegation.IsObject()
		s.DelegatedToAKS = s.DelegatedToAKS || strings.EqualFold(service, aksService)
		s.delegationUnknown = s.delegationUnknown || service == ""
	}
}

func (v *VirtualNetwork) add(s *Subnet) {
	for _, prefix := range s.Ranges {
		v.at[prefix] = append(v.at[prefix], s)
		for bits := range prefix.Bits() {
			wider, _ := prefix.Addr().Prefix(bits)
			v.inside[wider] = append(v.inside[wider], s)
		}
	}
}

// overlapping returns a subnet that overlaps the range and is in the same subscription as the id, or nil.
func (v *VirtualNetwork) overlapping(prefix netip.Prefix, id string) *Subnet {
	lists := [][]*Subnet{v.inside[prefix]}
	for bits := range prefix.Bits() + 1 {
		wider, _ := prefix.Addr().Prefix(bits)
		lists = append(lists, v.at[wider])
	}
	for _, list := range lists {
		if at := slices.IndexFunc(list, func(s *Subnet) bool { return sameSubscription(s.ID, id) }); at >= 0 {
			return list[at]
		}
	}
	return nil
}

// sameSubscription is true unless both ids are known and name different ones.
func sameSubscription(a, b string) bool {
	first, _, knownA := strings.Cut(a, "/resourcegroups/")
	second, _, knownB := strings.Cut(b, "/resourcegroups/")
	return !knownA || !knownB || first == second
}

func (n networking) link(clusters []*Cluster) {
	for _, c := range clusters {
		for _, id := range c.Network.outboundPrefixes {
			if n.prefixes[id] == 0 {
				c.Network.OutboundAddresses = UnknownNumber
				break
			}
			c.Network.OutboundAddresses += n.prefixes[id]
		}
		c.API.Subnet = n.subnets[c.API.subnetID]
		for _, p := range c.Pools {
			p.Subnet, p.PodSubnet = n.subnets[p.SubnetID], n.subnets[p.PodSubnetID]
			p.Subnet.hold(c, p)
			if p.PodSubnet != p.Subnet {
				p.PodSubnet.hold(c, p)
			}
		}
	}
}

func (s *Subnet) hold(c *Cluster, p *Pool) {
	if s == nil {
		return
	}
	if s.held == nil {
		s.held = map[string]int{}
	}
	addresses := p.Running() * c.AddressesPerNode(p, s.ID)
	s.held[c.ID] += addresses
	s.heldByAll += addresses
}
