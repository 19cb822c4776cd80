package liverules

import (
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

// overreach is a supply that is too small for the autoscalers' maximum, with the raised pool that may take most of it.
type overreach struct {
	*supply
	account *account
	widest  draw
	total   int
}

// maximums warns of a maximum that cannot be reached. Azure takes it, and the autoscaler fails later.
// A pool that is short already, by its address and the rule, is left out.
func (j *judgement) maximums(supplies []*supply, short map[[2]string]*shortage) {
	byPool := map[[2]string][]overreach{}
	var inOrder [][2]string
	for _, s := range supplies {
		o := s.overreach()
		if o.account == nil || o.total <= s.left() {
			continue
		}
		if key := [2]string{o.widest.After.Address, s.rule()}; short[key] == nil {
			if byPool[key] = append(byPool[key], o); len(byPool[key]) == 1 {
				inOrder = append(inOrder, key)
			}
		}
	}
	for _, key := range inOrder {
		j.add(byPool[key][0].account.Transition, unreachable(byPool[key]))
	}
}

func (s *supply) overreach() overreach {
	o, most := overreach{supply: s}, 0
	for _, a := range s.accounts {
		o.total += a.atMaximum
	}
	s.eachDraw(func(a *account, d draw) {
		room := (d.After.Most() - d.After.Running()) * d.each
		if raised := a.Next || d.Before == nil || d.After.Most()*d.each > d.Before.Most()*d.old; raised && room > most {
			o.account, o.widest, most = a, d, room
		}
	})
	return o
}

// unreachable speaks of all the supplies of one pool, so that either way out clears them all.
func unreachable(all []overreach) aksrules.Problem {
	first, p := all[0], all[0].widest.After
	problem := aksrules.Problem{Rule: first.rule(), Outcome: aksrules.FailsLater, Address: p.Address, Arguments: []string{p.Argument("max_count")},
		Summary: first.lack() + " to scale out", Code: first.code()}
	fits := p.Most()
	for i, o := range all {
		if i > 0 {
			problem.Cause, problem.Remedy = problem.Cause.And("\n"), problem.Remedy.And(" ")
		}
		each := o.widest.each
		problem.Cause = problem.Cause.And("At the autoscalers' maximum, the pools need %d more %s; %s. This one may grow from %d to %s at %s each. %s",
			o.total, o.what(o.total), o.remaining(), p.Running(), wording.Count(p.Most(), "node"), wording.Count(each, o.unit()), o.use())
		problem.Remedy = problem.Remedy.And("%s", o.enlarge(o.total))
		fits = min(fits, p.Most()-(o.total-o.left()+each-1)/each)
	}
	if fits >= max(1, p.Running()) {
		problem.Remedy = problem.Remedy.And("\nOr: %s, the most that fits.", aksrules.Set(p.Named("max_count"), fits).AsChoice())
	}
	return problem
}
