package rehearsal

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// setting matches the ids of what Azure keeps as a resource, but a user knows as a setting.
var setting = regexp.MustCompile(`(?i)/(maintenanceConfigurations|diagnosticSettings)/[^/]+$`)

// held returns the ids that the simulator holds, by their lower case.
func (r *rehearsal) held() map[string]string {
	ids := map[string]string{}
	for _, resource := range r.azure.Snapshot().Resources {
		ids[strings.ToLower(resource.ID())] = resource.ID()
	}
	return ids
}

// unplannedDeletions reports what the apply deleted although the plan showed only an update, as
// when an inline subnet or a registry's replica is taken out of its parent's block.
func (p *plan) unplannedDeletions(before, after map[string]string, writes []Write, report plancheck.Report) []plancheck.Finding {
	lost := map[string]bool{}
	for id := range before {
		if after[id] == "" {
			lost[id] = true
		}
	}
	for _, write := range writes {
		if id := strings.ToLower(write.ID); write.Method == http.MethodDelete && write.Error == "" && before[id] != "" {
			lost[id] = true
		}
	}
	reported := map[string]bool{}
	for _, finding := range report.Findings {
		reported[finding.Address] = reported[finding.Address] || finding.Severity != plancheck.SeverityWarning
	}
	owners := p.owners()
	findings := []plancheck.Finding{}
	for _, id := range slices.Sorted(maps.Keys(lost)) {
		owner := ownerOf(id, owners)
		if owner == nil || !owner.Change.Actions.Update() || reported[owner.Address] {
			continue
		}
		finding := plancheck.Finding{
			Rule: RuleUnplannedDelete, Severity: plancheck.SeverityError, Address: owner.Address,
			Summary: "deletes " + shortID(before[id]),
			Cause:   "The plan shows only an update, but Azure no longer has this resource once it is applied, or has a new one.",
			Remedy:  "Put back the block or the argument that describes it. To delete it on purpose, delete it in Azure first.",
		}
		if setting.MatchString(id) {
			finding.Severity, finding.Remedy = plancheck.SeverityWarning, "If that is not what you meant, put its block back."
		}
		findings = append(findings, finding)
	}
	return findings
}

// owners indexes the resources that the plan updates or destroys by their ids. Where two share
// an id, the one that is destroyed explains a deletion.
func (p *plan) owners() map[string]*tfjson.ResourceChange {
	owners := map[string]*tfjson.ResourceChange{}
	for _, resource := range p.shown.ResourceChanges {
		id := strings.ToLower(textOf(resource.Change.Before, "id"))
		if id != "" && !resource.Change.Actions.NoOp() && (owners[id] == nil || !resource.Change.Actions.Update()) {
			owners[id] = resource
		}
	}
	return owners
}

// ownerOf returns the nearest resource at or above an id, short of its resource group.
func ownerOf(id string, owners map[string]*tfjson.ResourceChange) *tfjson.ResourceChange {
	for ; strings.Contains(id, "/providers/"); id = id[:strings.LastIndex(id, "/")] {
		if owner := owners[id]; owner != nil {
			return owner
		}
	}
	return nil
}
