package plancheck

import (
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// checkDefaultIssuer warns of an OIDC issuer that nothing but azurerm 5's default turns on.
func (j *judge) checkDefaultIssuer(u update) (found bool) {
	const argument = "oidc_issuer_enabled"
	f, edited := u.edits[argument]
	if !edited || u.twin != nil || f.before.IsTrue() || !f.after.IsTrue() {
		return false
	}
	if block := j.blockOf(u.resource); block == "" || !j.isNull(j.moduleAt(u.module), block.Get("expressions").Get(argument)) {
		return false
	}
	finding := Finding{Rule: RuleIssuerTurnedOn, Severity: SeverityWarning, Summary: "will have its OIDC issuer turned on for good"}
	finding.explain(instruct(amend.Set(argument, "false"), ", as it is deployed.\nTo turn it on by choice, set it to true.").because(CauseLeftUnset,
		"The configuration leaves "+argument+" unset, and azurerm 5 takes that for true. The API server restarts, and the issuer cannot be turned off again."))
	j.report(u.resource, finding, []field{f})
	return true
}

// isNull reports whether an expression is absent, null, or only a variable that is.
func (j *judge) isNull(m *module, expression value) bool {
	if expression == "" || expression.Get("constant_value") == "null" {
		return true
	}
	references := referencesIn(expression, 0)
	if len(references) != 1 {
		return false
	}
	name, isVariable := strings.CutPrefix(references[0], "var.")
	if !isVariable || m.parent == nil {
		return isVariable && j.hasNull(name)
	}
	if given := m.call["expressions"].Get(name); given != "" {
		return j.isNull(m.parent, given)
	}
	return !m.defaulted[name]
}

// hasNull reports whether the root module has such a variable, and that is null.
func (p *Plan) hasNull(variable string) bool {
	v, declared := p.variables[variable]
	return declared && v.IsNull()
}
