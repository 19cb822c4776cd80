package plancheck

import (
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
)

// principalKind says what an id that is given a role really is.
type principalKind int

const (
	otherPrincipal principalKind = iota
	clientID
	identityResourceID
	controlPlaneIdentity
	kubeletIdentity
)

// principalArguments names, by type, the argument that takes an object id.
var principalArguments = map[string]string{roleAssignmentType: "principal_id", "azurerm_key_vault_access_policy": "object_id"}

// principalReferences tell an id by where it is read from, since a first plan does not have its value.
var principalReferences = map[principalKind]*regexp.Regexp{
	clientID:             regexp.MustCompile(`\..+\.(client_id|application_id)$`),
	identityResourceID:   regexp.MustCompile(`^(data\.)?azurerm_user_assigned_identity\..+\.id$`),
	controlPlaneIdentity: regexp.MustCompile(`(azurerm_kubernetes_cluster\..+\.identity(\[0\]|\.0)|^module\..+\.cluster_identity)\.principal_id$`),
	kubeletIdentity:      regexp.MustCompile(`\.kubelet_identity(\[0\]|\.0)?\.object_id$`),
}

// wrongPrincipals reports a new grant to an id that is no principal, or to the other of a cluster's two identities.
func (j *judge) wrongPrincipals() {
	isNewGrant := func(r *resource) bool {
		return !r.data && (r.Action == Create || r.Action == Replace) && principalArguments[r.Type] != ""
	}
	if !slices.ContainsFunc(j.resources, isNewGrant) {
		return
	}
	known, kinds := j.knownPrincipals(), map[*resource]principalKind{}
	// granted has the kinds of principal that each role goes to.
	granted := map[string]map[principalKind]bool{}
	for _, r := range j.resources {
		if argument := principalArguments[r.Type]; argument != "" && !r.data && !r.after.IsNull() {
			kind, found := known[strings.ToLower(r.after.Get(argument).Text())]
			if !found {
				kind = j.principalByReference(r, argument)
			}
			if granted[roleOf(r)] == nil {
				granted[roleOf(r)] = map[principalKind]bool{}
			}
			kinds[r], granted[roleOf(r)][kind] = kind, true
		}
	}
	for _, r := range j.resources {
		if !isNewGrant(r) || j.stoppedModuleOf(r) != "" {
			continue
		}
		argument, role := principalArguments[r.Type], roleOf(r)
		finding := Finding{Rule: RuleWrongPrincipal, Severity: SeverityWarning, Summary: "grants its access to the wrong id"}
		// A stopped plan lacks resources, so nothing follows from a grant that is not in it.
		switch kind, alone := kinds[r], len(granted[role]) == 1 && !j.errored; {
		case kind == clientID:
			finding.Cause = argument + " is a client id, and Azure grants access to object ids. The identity gets nothing."
			finding.Remedy = "Use the identity's object_id or principal_id."
			if r.Type == roleAssignmentType && !r.after.Get("skip_service_principal_aad_check").IsTrue() && r.after.Get("principal_type").Text() == "" {
				finding.Severity, finding.Cause = SeverityError, finding.Cause+" Azure's error is PrincipalNotFound."
			}
		case kind == identityResourceID:
			finding.Severity, finding.Cause = SeverityError, argument+" is the identity's resource id, and azurerm takes only its object id."
			finding.Remedy = "Use the identity's principal_id."
		case kind == controlPlaneIdentity && role == "acrpull" && alone:
			finding.Cause = "AcrPull goes to the control plane's identity. The nodes pull images as the kubelet identity, and nothing in this stack lets that pull any."
			finding.Remedy = "Use the cluster's kubelet_identity[0].object_id."
		case kind == kubeletIdentity && role == "network contributor" && alone && len(granted["contributor"]) == 0:
			finding.Cause = "Network Contributor goes to the kubelet identity. Load balancers and routes are made as the control plane's identity, and nothing in this stack gives it that role."
			finding.Remedy = "Use the principal_id of the cluster's own identity."
		default:
			continue
		}
		j.report(r, finding, nil, argument, role)
	}
}

func roleOf(r *resource) string { return strings.ToLower(r.after.Get("role_definition_name").Text()) }

// knownPrincipals sorts the ids of the deployed clusters and identities.
func (j *judge) knownPrincipals() map[string]principalKind {
	known := map[string]principalKind{}
	note := func(id value, kind principalKind) {
		// An id that is also an object id is no mistake.
		if _, found := known[strings.ToLower(id.Text())]; id.Text() != "" && (!found || kind != clientID && kind != otherPrincipal) {
			known[strings.ToLower(id.Text())] = kind
		}
	}
	read := func(resourceType string, values value) {
		switch resourceType {
		case clusterType:
			kubelet := values.Get("kubelet_identity").Only()
			note(values.Get("identity").Only().Get("principal_id"), controlPlaneIdentity)
			note(kubelet.Get("object_id"), kubeletIdentity)
			note(kubelet.Get("client_id"), clientID)
		case aksrules.IdentityType:
			note(values.Get("principal_id"), otherPrincipal)
			note(values.Get("client_id"), clientID)
		}
	}
	for _, r := range j.resources {
		read(r.Type, r.after)
	}
	for _, r := range j.read {
		read(r.Type, r.Values)
	}
	return known
}

// principalByReference follows an argument through module inputs and outputs, while it is read from one place alone.
func (j *judge) principalByReference(r *resource, argument string) principalKind {
	m, references := j.moduleAt(r.module), j.trace().expressionOf(r, field{attributes: []string{argument}}).references
	for range maxDescent {
		if m == nil || soleOf(references) == "" {
			break
		}
		for kind, pattern := range principalReferences {
			if pattern.MatchString(references[0]) {
				return kind
			}
		}
		switch steps := splitAddress(references[0]); {
		case len(steps) == 2 && steps[0] == "var":
			m, references = m.parent, referencesIn(m.call["expressions"].Get(steps[1]), 0)
		case len(steps) == 3 && steps[0] == "module" && m.calls[withoutKey(steps[1])] != nil:
			m = m.calls[withoutKey(steps[1])]
			references = referencesIn(m.outputs[steps[2]].Get("expression"), 0)
		default:
			return otherPrincipal
		}
	}
	return otherPrincipal
}
