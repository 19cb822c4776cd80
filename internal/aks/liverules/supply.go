package liverules

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/facts"
)

// supply is a quota or a subnet, with all that one apply draws on it.
type supply struct {
	facts.Usage
	// name is Azure's for the quota or the subnet.
	name     string
	isSubnet bool
	location string
	// accounts has one entry for each cluster.
	accounts []*account
}

func (s *supply) left() int { return max(0, s.Limit-s.Used) }

// account is what one cluster draws on one supply.
type account struct {
	*site
	draws []draw
	// own is what the cluster takes apart from its nodes, and freed what its predecessor gives back first.
	own, freed int
	// atMaximum is what it takes on top of today once every autoscaler is at its maximum.
	atMaximum int
}

// draw is what one moving pool takes, for each old node and for each new one.
type draw struct {
	aksrules.Movement
	old, each int
}

const noCap = math.MaxInt

// surgeOf is 0 for a pool that may have unavailable nodes, since AKS then does without.
func surgeOf(p *aksrules.Pool, nodes int) int {
	if p.Spot || p.Unavailable(nodes) > 0 {
		return 0
	}
	return p.Surge(nodes)
}

// nodes counts the pool before and after. An unknown count is taken to stay.
func (d draw) nodes() (before, after int) {
	if d.Before != nil {
		before = d.Before.Running()
	}
	if d.After.Count == aksrules.UnknownNumber || d.After.Max == aksrules.UnknownNumber {
		return before, before
	}
	return before, d.After.Running()
}

func (d draw) surge() int {
	if _, nodes := d.nodes(); d.Renews() {
		return surgeOf(d.After, nodes)
	}
	return 0
}

// net is what the pool holds more once it is done.
func (d draw) net() int {
	before, after := d.nodes()
	return after*d.each - before*d.old
}

// peak is the most that it holds more at any time, with a surge of at most that many nodes.
func (d draw) peak(most int) int {
	switch _, after := d.nodes(); d.Move {
	case aksrules.Swapped:
		return after * d.each
	case aksrules.Rotated:
		// The temporary pool stands beside the old one, and then beside the new one.
		return after*d.each + max(0, d.net())
	default:
		return max(0, d.net()+min(d.surge(), most)*d.each)
	}
}

// need lets the default pool finish first, since the others wait for the cluster. Terraform then
// starts them together, so none can count on what another gives back.
func (a *account) need(most func(draw) int) int {
	first, others := 0, 0
	for _, d := range a.draws {
		if d.After.Default {
			first, others = d.peak(most(d)), others+d.net()
		} else {
			others += d.peak(most(d))
		}
	}
	return max(0, max(first, others)+a.own-a.freed)
}

func (s *supply) need(most func(draw) int) (total int) {
	for _, a := range s.accounts {
		total += a.need(most)
	}
	return total
}

func uncapped(draw) int { return noCap }

// ledger gathers the supplies of one apply, in the order in which they are first drawn on.
type ledger struct {
	*judgement
	supplies []*supply
	byKey    map[string]*supply
}

// share is an amount of a supply.
type share struct {
	*supply
	amount int
}

func (j *judgement) newLedger() *ledger {
	l := &ledger{judgement: j, byKey: map[string]*supply{}}
	for _, s := range j.sites {
		addresses := s.addedAddresses()
		if addresses > 0 || slices.ContainsFunc(s.movements, aksrules.Movement.AddsNodes) {
			l.enter(s, addresses)
		}
	}
	return l
}

func (s *site) addedAddresses() int {
	switch {
	case s.After.Outside:
		return 0
	case s.Before == nil:
		return s.After.Network.ManagedAddresses
	case s.Before.Network.ManagedAddresses == aksrules.UnknownNumber:
		return 0
	}
	return s.After.Network.ManagedAddresses - s.Before.Network.ManagedAddresses
}

func (l *ledger) enter(s *site, addresses int) {
	if addresses > 0 {
		for _, sh := range l.quota(s, facts.PublicAddresses, addresses) {
			sh.account(s).own = addresses
		}
	}
	for _, m := range s.movements {
		if m.AddsNodes() {
			l.enterMovement(s, m)
		}
	}
	// What follows draws on nothing new, so it adds no account and misses no fact.
	unseen := len(l.Unseen)
	count := func(of *site, pools []*aksrules.Pool, add func(*account, *aksrules.Pool, int)) {
		for _, p := range pools {
			for _, sh := range l.perNode(of, p) {
				if last := len(sh.accounts) - 1; last >= 0 && sh.accounts[last].site == s {
					add(sh.accounts[last], p, sh.amount)
				}
			}
		}
	}
	count(s, s.After.Pools, func(a *account, p *aksrules.Pool, each int) { a.atMaximum += p.Most() * each })
	if s.Before != nil {
		count(s.earlier(), s.Before.Pools, func(a *account, p *aksrules.Pool, each int) { a.atMaximum -= p.Running() * each })
	}
	if old := s.predecessor; old != nil {
		where := &site{cluster: old, subscription: subscriptionIn(old.ID), region: l.Azure.Regions[facts.RegionKey(subscriptionIn(old.ID), old.Location)]}
		count(where, old.Pools, func(a *account, p *aksrules.Pool, each int) {
			a.freed, a.atMaximum = a.freed+p.Running()*each, a.atMaximum-p.Running()*each
		})
		for _, sh := range l.quota(where, facts.PublicAddresses, max(0, old.Network.ManagedAddresses)) {
			sh.account(s).freed += sh.amount
		}
	}
	l.Unseen = l.Unseen[:unseen]
}

// earlier is the site with the network that the deployed nodes have.
func (s *site) earlier() *site {
	earlier, cluster := *s, *s.cluster
	if !s.Before.Outside {
		cluster.Network = s.Before.Network
	}
	earlier.cluster = &cluster
	return &earlier
}

func (l *ledger) enterMovement(s *site, m aksrules.Movement) {
	var old []share
	if m.Before != nil {
		old = l.perNode(s.earlier(), m.Before)
	}
	for _, sh := range l.perNode(s, m.After) {
		d := draw{Movement: m, each: sh.amount}
		if at := slices.IndexFunc(old, func(other share) bool { return other.supply == sh.supply }); at >= 0 {
			d.old = old[at].amount
		}
		a := sh.account(s)
		a.draws = append(a.draws, d)
	}
}

// account relies on the sites being entered one after another.
func (s *supply) account(of *site) *account {
	if len(s.accounts) == 0 || s.accounts[len(s.accounts)-1].site != of {
		s.accounts = append(s.accounts, &account{site: of})
	}
	return s.accounts[len(s.accounts)-1]
}

// vCPUsOf is 0 for a size that neither the snapshot nor the catalogue knows.
func (s *site) vCPUsOf(p *aksrules.Pool) int {
	listed, _, _ := facts.Find(s.region.Sizes, p.Size)
	known, _ := catalogue.SizeOf(p.Size)
	return cmp.Or(listed.VCPUs, known.VCPUs)
}

// perNode lists what one node of the pool takes.
func (l *ledger) perNode(s *site, p *aksrules.Pool) (shares []share) {
	size, _, listed := facts.Find(s.region.Sizes, p.Size)
	vCPUs := 0
	if len(s.region.Quotas) > 0 {
		vCPUs = s.vCPUsOf(p)
	}
	switch {
	case vCPUs == 0:
		l.unseen("quota")
	case p.Spot:
		shares = l.quota(s, facts.SpotVCPUs, vCPUs)
	case listed:
		shares = append(l.quota(s, size.Family, vCPUs), l.quota(s, facts.RegionalVCPUs, vCPUs)...)
	default:
		shares = l.quota(s, facts.RegionalVCPUs, vCPUs)
	}
	if p.PublicIP && !p.PublicPrefix {
		shares = append(shares, l.quota(s, facts.PublicAddresses, 1)...)
	}
	shares = append(shares, l.subnet(s, p, p.SubnetID, p.Subnet)...)
	if p.PodSubnetID != p.SubnetID {
		shares = append(shares, l.subnet(s, p, p.PodSubnetID, p.PodSubnet)...)
	}
	return shares
}

// quota and subnet return one share, or none if the snapshot does not have the supply.
func (l *ledger) quota(s *site, name string, amount int) []share {
	usage, name, found := facts.Find(s.region.Quotas, name)
	if !found {
		l.unseen("quota")
		return nil
	}
	key := facts.RegionKey(s.subscription, s.cluster.Location) + "/" + name
	return []share{{l.supply(key, supply{Usage: usage, name: name, location: s.cluster.Location}), amount}}
}

func (l *ledger) subnet(s *site, p *aksrules.Pool, id string, planned *aksrules.Subnet) []share {
	usage, found := l.Azure.Subnets[id]
	if !found {
		// Nobody else can have filled one that the apply is yet to create.
		if strings.HasPrefix(id, "/") {
			l.unseen("what others use of a subnet")
		}
		return nil
	}
	if planned != nil {
		usage.Limit = cmp.Or(planned.Usable(), usage.Limit)
	}
	return []share{{l.supply(id, supply{Usage: usage, name: path.Base(id), isSubnet: true}), s.cluster.AddressesPerNode(p, id)}}
}

func (l *ledger) supply(key string, fresh supply) *supply {
	if l.byKey[key] == nil {
		l.byKey[key], l.supplies = &fresh, append(l.supplies, &fresh)
	}
	return l.byKey[key]
}
