package plancheck

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
)

// checkOpening warns of an update that lets more people reach a cluster, or administer it.
func (j *judge) checkOpening(u update) {
	if u.Type != clusterType {
		return
	}
	finding, fields := Finding{Rule: RuleAccessOpened, Severity: SeverityWarning, Summary: "will be opened up"}, []field(nil)
	add := func(f field, cause string) {
		// It is most likely meant, so holdfast fix must not undo it unasked.
		finding.explain(j.restoration(f).because("", cause).asChoice())
		fields = append(fields, f)
	}
	if f, edited := u.edits["local_account_disabled"]; edited && f.before.IsTrue() && !f.after.IsTrue() && !f.isUnknown() {
		add(f, "Local accounts return: whoever can fetch the admin credentials is an administrator, without signing in to Entra.")
	}
	if f, opens := u.opensAPIServer(); opens {
		add(f, "The authorized ranges go, so the whole internet can reach the API server.")
	}
	if block, edited := u.edits["azure_active_directory_role_based_access_control"]; edited {
		if f := block.only().get("admin_group_object_ids"); gainsItem(f) {
			add(f, "Every member of the added group becomes an administrator of the cluster.")
		}
	}
	if fields != nil {
		j.report(u.resource, finding, fields)
	}
}

// opensAPIServer returns the authorized ranges if Azure is sent a list that admits everyone. Only azapi
// sends an empty one. Where the request lacks the list, the row's own harm says what may happen.
func (u update) opensAPIServer() (ranges field, opens bool) {
	block, edited := u.edits["api_server_access_profile"]
	if !edited || u.after.Get("private_cluster_enabled").IsTrue() {
		return ranges, false
	}
	ranges = block.only().get("authorized_ip_ranges")
	isSent := !isEmpty(ranges.after) || u.twin != nil && ranges.after.IsArray()
	return ranges, isSent && !marks(ranges.unknown) && !admitsAll(ranges.before) && admitsAll(ranges.after)
}

// gainsItem goes by the length of a list in which an item is unknown.
func gainsItem(f field) bool {
	if marks(f.unknown) {
		return len(slices.Collect(f.after.Items())) > len(slices.Collect(f.before.Items()))
	}
	return len(missing(f.after, f.before, "", nil)) > 0
}

// admitsAll is true of a list of authorized ranges that is empty, or has the whole internet.
func admitsAll(ranges value) bool {
	for item := range ranges.Items() {
		if parseRange(item.Text()).Bits() == 0 {
			return true
		}
	}
	return isEmpty(ranges)
}

var clusterScope = regexp.MustCompile(`(?i)/providers/Microsoft\.ContainerService/managedClusters/[^/]+(/namespaces/[^/]+)?/?$`)

// grant is what a role assignment gives to whom, in lower case.
type grant struct{ role, principal, scope string }

func adminGrantIn(assignment value) (aksrules.AdminRole, grant, bool) {
	text := func(name string) string { return strings.ToLower(assignment.Get(name).Text()) }
	role, isAdmin := aksrules.AdminRoleOf(text("role_definition_name"), text("role_definition_id"))
	return role, grant{role.Name, text("principal_id"), text("scope")}, isAdmin
}

// adminGrants warns of each new administrator of a deployed cluster. A new cluster needs its first ones.
func (j *judge) adminGrants() {
	held, createsCluster := map[grant]bool{}, false
	var granting []*resource
	for _, r := range j.resources {
		createsCluster = createsCluster || r.Type == clusterType && (r.Action == Create || r.Action == Replace)
		if r.Type != roleAssignmentType || r.data {
			continue
		}
		if r.destroyed() {
			_, old, _ := adminGrantIn(r.before)
			held[old] = true
		}
		if (r.Action == Create || r.Action == Replace) && j.stoppedModuleOf(r) == "" {
			granting = append(granting, r)
		}
	}
	holdsCluster := sync.OnceValue(j.scopesOfClusters)
	for _, r := range granting {
		role, given, isAdmin := adminGrantIn(r.after)
		switch {
		case !isAdmin, held[given], given.scope == "" && (createsCluster || role.General):
		case !role.General, clusterScope.MatchString(given.scope), holdsCluster()[strings.TrimSuffix(given.scope, "/")]:
			j.reportAdminGrant(r)
		}
	}
}

// scopesOfClusters has every scope above a cluster that the plan knows.
func (j *judge) scopesOfClusters() map[string]bool {
	scopes := map[string]bool{}
	for _, r := range slices.Concat(j.resources, j.lookedUp) {
		id := cmp.Or(r.id, strings.ToLower(r.before.Get("id").Text()))
		if len(id) <= longestID && strings.Contains(id, "/providers/microsoft.containerservice/managedclusters/") {
			for end := range id {
				if end > 0 && id[end] == '/' {
					scopes[id[:end]] = true
				}
			}
		}
	}
	return scopes
}

func (j *judge) reportAdminGrant(r *resource) {
	root, role := r.root(), "role_definition_name"
	if r.after.Get(role).Text() == "" {
		role = "role_definition_id"
	}
	j.report(r, Finding{Rule: RuleAccessOpened, Severity: SeverityWarning, Summary: "will grant an admin role",
		Cause:  "With this role, the principal can read every secret and run any workload in its scope, or give itself that right.",
		Remedy: "Grant a narrower role, such as Azure Kubernetes Service RBAC Reader, unless it is meant to be an administrator."},
		[]field{root.get(role), root.get("principal_id"), root.get("scope")})
}

// describeGrant says in a sentence which access a role assignment's deletion takes away.
func (j *judge) describeGrant(r *resource) string {
	shown := func(name string) string { return j.describe(r.root().get(name)).Before }
	if r.Type != roleAssignmentType || r.Action != Delete || r.before.Get("role_definition_name").Text() == "" {
		return ""
	}
	return "It gives the role " + shown("role_definition_name") + " to " + shown("principal_id") + "."
}
