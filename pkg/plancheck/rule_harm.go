package plancheck

import (
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

// harmFindings gives the finding for each kind of harm. Its summary follows "will" or "may".
var harmFindings = map[aksargs.HarmKind]Finding{
	aksargs.Reimages:     {Rule: RuleReimage, Summary: "have its nodes reimaged"},
	aksargs.EvictsPods:   {Rule: RulePodsEvicted, Summary: "evict its pods"},
	aksargs.DropsData:    {Rule: RuleDataDropped, Summary: "drop data"},
	aksargs.DeletesChild: {Rule: RuleChildDeleted, Summary: "have a part of it deleted"},
	aksargs.ChangesOS:    {Rule: RuleOSChanged, Severity: SeverityWarning, Summary: "run another operating system"},
	aksargs.CutsAccess:   {Rule: RuleAccessCut, Severity: SeverityWarning, Summary: "cut off access"},
	aksargs.SwitchesOff:  {Rule: RuleSwitchedOff, Severity: SeverityWarning, Summary: "have something switched off"},
	aksargs.RestartsAPI:  {Rule: RuleIssuerTurnedOn, Severity: SeverityWarning, Summary: "have its OIDC issuer turned on for good"},
	aksargs.LowersTier:   {Rule: RuleTierLowered, Severity: SeverityWarning, Summary: "move to a lower tier"},
}

const unknownUpdate = "an update whose new value is unknown until the apply"

// hit is a change that sets off a harm.
type hit struct {
	field
	row  aksargs.Argument
	harm aksargs.Harm
	// items are those of a list that are lost, changed or gained.
	items []string
}

// checkHarms reports, once for each kind, what an update takes down.
func (j *judge) checkHarms(u update) {
	var hits []hit
	for _, row := range harmRows[u.Type] {
		if f, edited := u.edits[row.Name]; edited && row.Name != aksargs.DefaultPool {
			hits = j.appendHits(hits, u, row, f)
		}
	}
	if u.Type == clusterType {
		for _, row := range defaultPoolHarmRows {
			if f, edited := u.poolEdits[row.Name]; edited {
				hits = j.appendHits(hits, u, row, f)
			}
		}
	}
	if ranges, opens := u.opensAPIServer(); opens {
		// checkOpening reports that.
		hits = slices.DeleteFunc(hits, func(h hit) bool { return h.name == ranges.name })
	}
	for len(hits) > 0 {
		kind := hits[0].harm.Kind
		other := func(h hit) bool { return h.harm.Kind != kind }
		if kind == aksargs.Reimages {
			j.live.noteReimage(u.id, slices.ContainsFunc(hits, func(h hit) bool { return !other(h) && h.row.Name != "gmsa" }))
		}
		if kind == aksargs.RemovesNodes {
			j.checkNodeCount(u)
		} else if kind != aksargs.RestartsAPI || !j.checkDefaultIssuer(u) {
			j.reportHarm(u, slices.DeleteFunc(slices.Clone(hits), other))
		}
		hits = slices.DeleteFunc(hits, func(h hit) bool { return !other(h) })
	}
}

var defaultPoolHarmRows = aksargs.Cluster.Row(aksargs.DefaultPool).Nested

func (j *judge) appendHits(hits []hit, u update, row aksargs.Argument, f field) []hit {
	if f.before == f.after && !marks(f.unknown) || len(row.Harm) > 0 && row.Harm[0].Kind == aksargs.Harmless {
		return hits
	}
	for _, harm := range row.Harm {
		if harm.When != aksargs.Changes && harm.When != aksargs.ShrinksPool && isUndecidable(f) {
			j.notChecked[unknownUpdate] = true
			return hits
		}
		// An empty pool has no pods to evict.
		if items, sets := setsOff(row, harm, f); sets && (harm.Kind != aksargs.EvictsPods || u.pool.before.Get("node_count") != "0") {
			return append(hits, hit{f, row, harm, items})
		}
	}
	if row.Nested != nil && !row.Repeats && row.Change != aksargs.Rotates {
		block := f.only()
		for _, inner := range row.Nested {
			hits = j.appendHits(hits, u, inner, block.get(inner.Name))
		}
	}
	return hits
}

// isUndecidable is true of an unknown value, and of a list that holds one.
func isUndecidable(f field) bool {
	return f.isUnknown() || isListOfScalars(f.after) && marks(f.unknown)
}

func (j *judge) reportHarm(u update, hits []hit) {
	finding, fields := harmFindings[hits[0].harm.Kind], make([]field, len(hits))
	for i, h := range hits {
		fields[i] = h.field
		found := j.keeping(u.resource, h.field).because("", h.harm.What)
		if len(h.items) > 0 && !j.hidden(h.field) {
			found.cause = wording.Printable(shorten(strings.Join(h.items, ", "))) + ": " + found.cause
		}
		if h.harm.Value != "" && isBlock(h.before) {
			found.remedy, found.edits = "Keep every "+j.nameOf(h.field)+" block as it is deployed.", nil
		}
		if j.setElsewhere(u, h) {
			found = found.because(CauseSetElsewhere, j.nameOf(h.field)+" was set outside Terraform, perhaps by a policy, and this apply undoes that. "+found.cause)
			found.remedy += " Or add " + j.nameOf(h.field) + " to lifecycle.ignore_changes."
		}
		// Of a warning, fix writes unasked only what the user has not done.
		if finding.Severity == SeverityWarning && found.id == "" {
			found = found.asChoice()
		}
		finding.explain(found)
	}
	for _, h := range hits {
		finding.explain(explanation{remedy: h.harm.Safer})
	}
	finding.Summary = willOrMay(fields) + " " + finding.Summary
	j.report(u.resource, finding, fields)
}

// setElsewhere is true if going back to what the state held before the refresh would do the same harm.
func (j *judge) setElsewhere(u update, h hit) bool {
	stored, drifted := j.drifted[u.Address]
	if !drifted || u.twin != nil {
		return false
	}
	for i, attribute := range h.attributes {
		if i > 0 {
			stored = stored.Only()
		}
		stored = stored.Get(attribute)
	}
	_, sets := setsOff(h.row, h.harm, field{before: h.before, after: stored})
	return sets
}
