package liverules

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/facts"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

// shortages reports each quota and subnet that has too little left for the apply.
func (j *judgement) shortages() {
	l := j.newLedger()
	var short []*supply
	for _, s := range l.supplies {
		if s.need(uncapped) > s.left() {
			short = append(short, s)
		}
	}
	fitting := largestSurges(short)
	// A pool has one finding for all its quotas, and one for its subnets.
	found := map[[2]string]*shortage{}
	var inOrder []*shortage
	for _, s := range short {
		for _, one := range s.culprits(fitting) {
			key := [2]string{one.address(), s.rule()}
			if earlier := found[key]; earlier != nil {
				earlier.supplies = append(earlier.supplies, one.supplies...)
			} else {
				found[key], inOrder = one, append(inOrder, one)
			}
		}
	}
	for _, one := range inOrder {
		j.add(one.account.Transition, one.problem(fitting))
	}
	j.maximums(l.supplies, found)
}

// largestSurges gives each pool that draws on a short supply the largest surge with which they all
// fit. That is 0 on a supply that is too small even for a surge of one node.
func largestSurges(short []*supply) map[*aksrules.Pool]int {
	fitting := map[*aksrules.Pool]int{}
	for _, s := range short {
		widest := 0
		s.eachDraw(func(_ *account, d draw) { widest = max(widest, d.surge()) })
		most := sort.Search(widest, func(less int) bool { return s.need(func(draw) int { return less + 1 }) > s.left() })
		s.eachDraw(func(_ *account, d draw) {
			if earlier, found := fitting[d.After]; d.surge() > most && (!found || most < earlier) {
				fitting[d.After] = most
			}
		})
	}
	return fitting
}

func (s *supply) eachDraw(visit func(*account, draw)) {
	for _, a := range s.accounts {
		for _, d := range a.draws {
			visit(a, d)
		}
	}
}

// shortage is one pool, or a cluster's own addresses, and the supplies that are too small for it.
type shortage struct {
	account *account
	// move is nil for the cluster's own addresses.
	move     *aksrules.Movement
	supplies []demand
}

type demand struct {
	*supply
	draw draw
	// own is the part of the supply's need that is this shortage's.
	own int
}

func (one *shortage) address() string {
	if one.move == nil {
		return one.account.After.Address
	}
	return one.move.After.Address
}

// culprits are the pools whose surge must shrink, or that do not fit even alone. Failing those, it is the one that takes most.
func (s *supply) culprits(fitting map[*aksrules.Pool]int) []*shortage {
	var all, culprits []*shortage
	for _, a := range s.accounts {
		if a.own > 0 {
			all = append(all, &shortage{account: a, supplies: []demand{{supply: s, own: a.own}}})
		}
		for _, d := range a.draws {
			one := &shortage{account: a, move: &d.Movement, supplies: []demand{{s, d, d.peak(noCap)}}}
			if all = append(all, one); fitting[d.After] > 0 || d.peak(noCap) > s.left()+a.freed {
				culprits = append(culprits, one)
			}
		}
	}
	if culprits != nil {
		return culprits
	}
	return []*shortage{slices.MaxFunc(all, func(a, b *shortage) int { return cmp.Compare(a.supplies[0].own, b.supplies[0].own) })}
}

func (one *shortage) problem(fitting map[*aksrules.Pool]int) aksrules.Problem {
	first := one.supplies[0]
	problem := aksrules.Problem{Rule: first.rule(), Address: one.address(), Code: first.code(), Summary: first.lack() + " for its outbound addresses"}
	var more aksrules.Text
	for i, d := range one.supplies {
		if i > 0 {
			problem.Cause, more = problem.Cause.And("\n"), more.And(" ")
		}
		problem.Cause, more = problem.Cause.And("%s", d.arithmetic()), more.And("%s", d.enlarge(d.need(uncapped)))
	}
	if problem.Remedy = more.And(thenRead); one.move == nil {
		return problem
	}
	m, p := one.move, one.move.After
	problem.Summary, problem.Arguments = first.lack()+" for its "+m.Noun(), m.Arguments()
	if one.account.Next {
		problem.Summary = first.lack() + " for its next upgrade"
	}
	// Azure documents the surge of an upgrade, and not that of every reimage.
	if m.Move == aksrules.Reimaged {
		problem.Outcome = aksrules.MayFail
	}
	surge := p.Named("upgrade_settings[0].max_surge")
	switch most, surges := fitting[p]; {
	case most > 0:
		problem.Remedy = aksrules.Say("%s, the largest that fits.\nOr: %s", aksrules.Set(surge, strconv.Itoa(most)), problem.Remedy)
	case surges && !p.System && first.draw.net() <= 0:
		problem.Remedy = problem.Remedy.And("\nOr: %s. %s. The upgrade then adds no node, and the pool runs one short.",
			aksrules.Set(p.Named("upgrade_settings[0].max_unavailable"), "1").AsChoice(), aksrules.Unset(surge).AsChoice())
	}
	return problem
}

// arithmetic starts as in "The surge needs 12 more vCPUs of standardDSv5Family; 6 are left."
func (d demand) arithmetic() aksrules.Text {
	subject, parts := "The cluster", aksrules.Text{}
	if d.draw.After != nil {
		before, after := d.draw.nodes()
		each := wording.Count(d.draw.each, d.unit())
		switch subject = "The " + d.draw.Noun(); {
		case d.draw.surge() > 0 && d.draw.net() == 0:
			subject, parts = "The surge", aksrules.Say(" That is %s at %s each.", wording.Count(d.draw.surge(), "surge node"), each)
		case d.draw.Move == aksrules.Swapped || d.draw.Move == aksrules.Rotated && d.draw.net() <= 0:
			parts = aksrules.Say(" That is a second pool of %s at %s each.", wording.Count(after, "node"), each)
		default:
			held := after + d.draw.surge()
			if d.draw.Move == aksrules.Rotated {
				held = 2 * after
			}
			if parts = aksrules.Say(" That is %s at %s each", wording.Count(held, "node"), each); before*d.draw.old > 0 {
				parts = parts.And(", less the %d that the pool has now", before*d.draw.old)
			}
			parts = parts.And(".")
		}
	}
	text := aksrules.Say("%s needs %d more %s", subject, d.own, d.what(d.own))
	if total := d.need(uncapped); total != d.own {
		text = text.And(", and the whole apply %d at one time", total)
	}
	return text.And("; %s.%s %s", d.remaining(), parts, d.use())
}

func (s *supply) remaining() aksrules.Text {
	if s.left() == 1 {
		return aksrules.Say("%d is left", 1)
	}
	return aksrules.Say("%d are left", s.left())
}

func (s *supply) rule() string {
	if s.isSubnet {
		return aksrules.RuleSubnetFull
	}
	return RuleQuota
}

func (s *supply) code() string {
	switch {
	case s.isSubnet:
		return "SubnetIsFull"
	case s.name == facts.PublicAddresses:
		return "PublicIPCountLimitReached"
	}
	return "QuotaExceeded"
}

func (s *supply) lack() string {
	if s.isSubnet {
		return "has no room in the subnet"
	}
	return "has too little quota"
}

func (s *supply) unit() string {
	if s.isSubnet || s.name == facts.PublicAddresses {
		return "address"
	}
	return "vCPU"
}

// what follows "12 more".
func (s *supply) what(amount int) string {
	units := wording.Count(amount, s.unit())[len(strconv.Itoa(amount))+1:]
	switch {
	case s.isSubnet:
		return units + " in the subnet " + s.name
	case s.name == facts.PublicAddresses:
		return "public " + units
	case s.name == facts.SpotVCPUs:
		return "spot " + units
	case s.name == facts.RegionalVCPUs:
		return units + " of the region's total"
	}
	return units + " of " + s.name
}

func (s *supply) use() aksrules.Text {
	if s.isSubnet {
		return aksrules.Say("Of its %d, %d are in use, by this cluster and by others.", s.Limit, s.Used)
	}
	return aksrules.Say("In %s, %d of %d are in use.", s.location, s.Used, s.Limit)
}

// plainQuotaNames has the quotas whose name in Azure's API says little.
var plainQuotaNames = map[string]string{
	facts.RegionalVCPUs: "total regional vCPUs", facts.SpotVCPUs: "spot vCPUs", facts.PublicAddresses: "public IP addresses",
}

// enlarge says how to get that much room without a change to the pools.
func (s *supply) enlarge(need int) aksrules.Text {
	if s.isSubnet {
		return aksrules.Say("Free %s in the subnet, or put the nodes in another.", wording.Count(s.Used+need-s.Limit, "address"))
	}
	return aksrules.Say("Ask Azure to raise the quota of %s in %s to %d or more.", cmp.Or(plainQuotaNames[s.name], s.name), s.location, s.Used+need)
}
