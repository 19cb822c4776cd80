package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

const movedOnReason = "The deployed version had moved past the pinned one, which would now plan a downgrade."

// pinned is the Kubernetes version that the code asks for, and the one that the state shows.
type pinned struct {
	cluster       *cluster
	pool          string
	asked, actual string
}

// wanted is the pin that changes nothing: the deployed version if that is later, as precise as
// the pin was, since an upgrade channel may demand a pin without a patch number.
func (p pinned) wanted() string {
	if p.compare() >= 0 {
		return p.asked
	}
	return p.actualAsPrecise()
}

func (p pinned) actualAsPrecise() string {
	parts := strings.Split(p.actual, ".")
	return strings.Join(parts[:min(len(parts), strings.Count(p.asked, ".")+1)], ".")
}

// compare is negative if the pin is behind, and zero if either version is unknown.
func (p pinned) compare() int {
	asked, askedErr := version.NewVersion(p.asked)
	actual, actualErr := version.NewVersion(p.actualAsPrecise())
	if askedErr != nil || actualErr != nil {
		return 0
	}
	return asked.Compare(actual)
}

func (p pinned) movedOn() bool { return p.compare() < 0 }

// lastApplied reads a pin from the keeper that recorded it, which knows it even if -var set it.
func (k *cluster) lastApplied(keeper, key string) string {
	for _, resource := range k.resources["null_resource."+keeper] {
		if key == "" || resource.Key() == key {
			return resource.Text("triggers.version")
		}
	}
	return ""
}

// followVersions raises the pins that the old release ignored once a cluster had moved on.
func (m *Migration) followVersions(c *call) {
	for _, input := range []struct{ name, path string }{
		{"kubernetes_version", "kubernetes_version"},
		{"orchestrator_version", defaultPool + "orchestrator_version"},
	} {
		if !c.has(input.name) {
			continue
		}
		attr := c.attr(input.name)
		var pins []pinned
		for _, k := range c.clusters {
			asked := cmp.Or(c.text(input.name), k.lastApplied(input.name+"_keeper", ""), textOf(k.scope.input(input.name)))
			pins = append(pins, pinned{cluster: k, asked: asked, actual: k.Text(input.path)})
			if asked == "" && k.holds(input.path) && !k.scope.input(input.name).IsNull() {
				m.note(attr, "%s runs %s. Check that %s is not lower, or the plan is a downgrade.", k.address, k.Text(input.path), input.name)
			}
		}
		raised, ok := c.raise(attr.Expr(), pins)
		if m.reportPins(attr, input.name, pins, ok); raised != attr.Expr() {
			c.set(input.name, raised, movedOnReason)
		}
	}
	m.followPoolVersions(c)
}

func (m *Migration) followPoolVersions(c *call) {
	const name = "orchestrator_version"
	var pins []pinned
	for _, k := range c.clusters {
		pools := k.scope.input(poolsInput)
		for _, pool := range k.pools() {
			asked := cmp.Or(k.lastApplied("node_pool_orchestrator_version_keeper", pool.Key()), textOf(field(field(pools, pool.Key()), name)))
			pins = append(pins, pinned{k, pool.Key(), asked, pool.Text(name)})
		}
	}
	raisedAll := true
	inSight := !slices.ContainsFunc(pins, pinned.movedOn) || c.editPools(func(pool poolLiteral) []tfsource.Edit {
		item := itemOf(pool.object, name)
		if item == nil {
			return nil
		}
		expr := tfsource.Slice(pool.attr.Expr(), item.ValueExpr)
		literal := textOf(tfsource.Constant(expr))
		raised, ok := c.raise(expr, slices.DeleteFunc(slices.Clone(pins), func(p pinned) bool {
			return !slices.Contains(pool.keys, "") && !slices.Contains(pool.keys, p.pool) || literal != "" && literal != p.asked
		}))
		raisedAll = raisedAll && ok
		return []tfsource.Edit{tfsource.Replace(item.ValueExpr.Range(), raised)}
	})
	if !inSight {
		raisedAll = c.raiseInOverlay(pins)
	}
	m.reportPins(c.atAttr(poolsInput), name, pins, raisedAll)
}

func (c *call) raiseInOverlay(pins []pinned) bool {
	raised, ok := c.raise("try(pool.orchestrator_version, null)", pins)
	if ok {
		c.layOverPools("orchestrator_version", raised, movedOnReason)
	}
	return ok
}

// raise returns a version expression that gives each cluster the version that it runs. Anything
// but a literal is kept and has only the stale value mapped, so that raising it later still works.
func (c *call) raise(expr string, pins []pinned) (string, bool) {
	if !slices.ContainsFunc(pins, pinned.movedOn) {
		return expr, true
	}
	literal := tfsource.Constant(expr).IsKnown()
	raised, wanted := expr, map[string]string{}
	for _, p := range pins {
		switch other, seen := wanted[p.asked]; {
		case seen && other != p.wanted():
			return c.raiseEach(expr, pins)
		case seen || !p.movedOn():
		case literal:
			raised = tfsource.Quote(p.wanted())
		default:
			raised = choose(tfsource.Operand(expr)+" == "+tfsource.Quote(p.asked), tfsource.Quote(p.wanted()), raised)
		}
		wanted[p.asked] = p.wanted()
	}
	return raised, true
}

// raiseEach serves clusters that shared a pin and went separate ways.
func (c *call) raiseEach(expr string, pins []pinned) (string, bool) {
	byCluster := map[*cluster][]pinned{}
	for _, p := range pins {
		byCluster[p.cluster] = append(byCluster[p.cluster], p)
	}
	ok := len(byCluster) > 1
	raised, distinct := expr, false
	if ok {
		raised, distinct = c.perCluster(expr, func(k *cluster) string {
			own, fits := c.raise(expr, byCluster[k])
			ok = ok && fits
			return own
		})
	}
	if !ok || !distinct {
		return expr, false
	}
	return raised, true
}

func (m *Migration) reportPins(at *tfsource.Node, name string, pins []pinned, raised bool) {
	for _, p := range pins {
		subject := p.cluster.address
		if p.pool != "" {
			subject = fmt.Sprintf("Pool %q of %s", p.pool, subject)
		}
		switch {
		case p.movedOn() && raised:
			m.note(at, "%s has moved from %s to %s, so %s follows it.", subject, p.asked, p.actual, name)
		case p.movedOn():
			m.todo(at, "%s has moved from %s to %s, and the plan would be a downgrade. Make its %s %q.", subject, p.asked, p.actual, name, p.wanted())
		case p.compare() > 0:
			m.note(at, "%s runs %s, so the plan will upgrade it to %s, its %s.", subject, p.actual, p.asked, name)
		}
	}
}
