package plancheck

import (
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// fieldCause explains a forcing field, if it can.
type fieldCause func(j *judge, r *resource, f field) (explanation, bool)

// fieldCauses are tried in order, the most specific first.
var fieldCauses = []fieldCause{(*judge).unknownValue, (*judge).sshKey, (*judge).leftUnset, (*judge).letterCase, (*judge).trigger}

func (j *judge) explainFields(finding *Finding, r *resource, fields []field) {
	for _, f := range fields[:min(len(fields), maxFields)] {
		finding.explain(j.causeOf(r, f))
		if triggered, ok := j.trigger(r, f); ok {
			finding.explain(explanation{id: triggered.id, cause: triggered.cause})
		}
		finding.explain(explanation{remedy: j.inPlaceWay(r, f)})
	}
}

func (j *judge) causeOf(r *resource, f field) explanation {
	for _, cause := range fieldCauses {
		if found, ok := cause(j, r, f); ok {
			return found
		}
	}
	return j.keeping(r, f).because(CauseValueChanged, j.nameOf(f)+" cannot be changed in place.")
}

// restoration tells the user to go back to the deployed value, and has the edit where that may be shown.
func (j *judge) restoration(f field) explanation {
	const deployed = ", as it is deployed."
	f = f.asWritten()
	name := j.nameOf(f)
	switch {
	case isBlock(f.before):
		return explanation{remedy: "Write the " + name + " block as it is deployed."}
	case isBlock(f.after) && isEmpty(f.before):
		return explanation{remedy: "Leave the " + name + " block out" + deployed, edits: []Edit{amend.Unset(name)}}
	case isUnset(f.before):
		return instruct(amend.Unset(name), deployed)
	case j.hidden(f) || len(f.before) > longestQuoted:
		return explanation{remedy: "Set " + name + " to its deployed value, which the state holds."}
	}
	return instruct(j.setting(f, literal(f.before)), deployed)
}

// setting is the edit that gives a field a value.
func (j *judge) setting(f field, value string) Edit {
	e := amend.Set(j.nameOf(f), value)
	if strings.Contains(f.name, "].") && !f.isUnknown() && !j.hidden(f) {
		e.Planned = literal(f.after)
	}
	return e
}

// literal spells a value in HCL.
func literal(v value) string {
	if v.IsString() {
		return amend.Quote(v.Text())
	}
	return amend.FromJSON(canonical(v))
}

const longestQuoted = 1000

func isBlock(v value) bool { return v.At(0).IsObject() }

// isUnset is isEmpty without 0 and false, which a configuration may well mean.
func isUnset(v value) bool { return isEmpty(v) && v != "0" && v != "false" }
