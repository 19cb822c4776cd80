package rehearsal

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/plandiff"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// plan is a plan that can be judged: a whole one, or one that a condition stopped.
type plan struct {
	*plancheck.Plan
	shown *tfjson.Plan
	// version is the engine's.
	version string
}

// plan saves a plan that is safe to apply. Where a local file would go is known only from a
// plan, so if one would leave the copy, it is cut and the plan is made again.
func (s *stack) plan(ctx context.Context) (*plan, error) {
	for {
		saved, err := s.savePlan(ctx)
		if err != nil {
			return nil, err
		}
		p, err := s.readPlan(ctx, saved)
		if err != nil {
			return nil, err
		}
		if moved, err := s.movePaths(p.shown); err != nil {
			return nil, err
		} else if moved {
			continue
		}
		outside := s.filesOutside(p.shown)
		if outside == nil || p.Stopped() {
			return p, nil
		}
		if err := s.leaveOutFiles(outside); err != nil {
			return nil, err
		}
	}
}

// savePlan plans until only conditions fail, and leaves out whatever else does.
func (s *stack) savePlan(ctx context.Context) (saved *runner.Plan, err error) {
	for {
		errs := s.watched(ctx, func(ctx context.Context, engine runner.Driver) {
			saved, err = engine.Plan(ctx, s.planFile(), s.planVarFiles...)
		})
		if errs == nil && err != nil {
			return nil, failureList("the plan failed", failures(nil, err))
		}
		if errs == nil {
			errs = saved.Errors()
		}
		if !slices.ContainsFunc(errs, func(d runner.Diagnostic) bool { return !s.stops(d) }) {
			return saved, nil
		}
		switch again, err := s.workAround(errs); {
		case again && err == nil:
		case err == nil && slices.ContainsFunc(errs, s.isFault):
			return nil, &brokenCode{"the plan failed", failures(slices.DeleteFunc(errs, func(d runner.Diagnostic) bool { return !s.isFault(d) }), nil)}
		default:
			return nil, failureList("the plan failed", failures(errs, err))
		}
	}
}

// isFault reports whether the real plan would have an error too.
func (s *stack) isFault(d runner.Diagnostic) bool {
	mirrored := d.Range != nil && sandbox.IsGenerated(d.Range.Filename)
	return !mirrored && (invalidCode.MatchString(d.Summary) || d.Range != nil && !s.isOurs(d))
}

func (s *stack) readPlan(ctx context.Context, saved *runner.Plan) (*plan, error) {
	read, err := saved.Read(ctx)
	if err != nil {
		return nil, failureList("cannot read the plan", failures(nil, err))
	}
	p := &plan{Plan: read, shown: &tfjson.Plan{}, version: saved.Version}
	s.lastPlan = p
	s.secrets.plans = append(s.secrets.plans, read)
	var conditions []plancheck.Diagnostic
	for _, d := range saved.Errors() {
		d.Summary = "Resource precondition failed"
		conditions = append(conditions, d.Diagnostic)
	}
	text, _ := saved.JSON(ctx)
	if err := json.Unmarshal(text, p.shown); err != nil && conditions == nil {
		return nil, failureList("cannot read the plan", failures(nil, err))
	}
	return p, p.Attach(conditions)
}

// filesOutside lists the local files that the plan would write or delete outside the copy, or at
// a path that is not known yet.
func (s *stack) filesOutside(shown *tfjson.Plan) []string {
	var addresses []string
	for _, resource := range shown.ResourceChanges {
		change := resource.Change
		isFile := strings.HasSuffix(resource.ProviderName, "/local") && resource.Mode == tfjson.ManagedResourceMode
		if !isFile || change.Actions.NoOp() || change.Actions.Forget() {
			continue
		}
		for _, version := range []any{change.Before, change.After} {
			attributes, exists := version.(map[string]any)
			if name, known := attributes["filename"].(string); exists && (!known || !s.sandbox.Copy.Contains(name)) {
				addresses = append(addresses, resource.Address, resource.PreviousAddress)
			}
		}
	}
	return addresses
}

func (s *stack) leaveOutFiles(addresses []string) error {
	before := len(s.Substitute)
	for _, address := range addresses {
		s.Substitute[tfsource.WithoutIndexes(address)] = "its file may lie outside the copy"
	}
	if len(s.Substitute) == before {
		return fmt.Errorf("stopped before the apply: %s writes outside the copy, and could not be left out", addresses[0])
	}
	return s.sealAgain()
}

// outcome judges the plan, and shows nothing of the sandbox's own resources.
func (p *plan) outcome(options plancheck.Options) Plan {
	outcome := Plan{Stopped: p.Stopped(), Report: plancheck.Check(p.Plan, options)}
	// The apply shows what check could not tell, and the differences have the rest.
	outcome.Unjudged, outcome.Incomplete = nil, false
	counters := map[plancheck.Action]*int{
		plancheck.Create: &outcome.Summary.Create, plancheck.Update: &outcome.Summary.Update, plancheck.Delete: &outcome.Summary.Delete,
	}
	records := p.Records()
	outcome.Changes = slices.DeleteFunc(plandiff.List(p.shown), func(c Change) bool {
		if !sandbox.IsShadow(c.Address) {
			return false
		}
		if records[c.Address] {
			outcome.Summary.Records--
			return true
		}
		if counter := counters[c.Action]; counter != nil {
			*counter--
		}
		if c.MovedFrom != "" {
			outcome.Summary.Move--
		}
		return true
	})
	return outcome
}

func managesAzure(provider string) bool {
	return strings.HasSuffix(provider, "/azurerm") || strings.HasSuffix(provider, "/azapi")
}

// azureChanges lists the Azure resources that the plan creates, updates or replaces.
func (p *plan) azureChanges() []*tfjson.ResourceChange {
	return slices.DeleteFunc(slices.Clone(p.shown.ResourceChanges), func(resource *tfjson.ResourceChange) bool {
		return !managesAzure(resource.ProviderName) || resource.Mode != tfjson.ManagedResourceMode ||
			resource.Change.Actions.NoOp() || resource.Change.After == nil
	})
}

// earlyLookUps finds the data sources that found nothing because this very plan is yet to create
// their object. Their stand-ins would hide that the real plan fails.
func (p *plan) earlyLookUps(notFound map[string]string) []plancheck.Finding {
	var findings []plancheck.Finding
	for _, resource := range p.azureChanges() {
		name, group := textOf(resource.Change.After, "name"), textOf(resource.Change.After, "resource_group_name")
		for address, text := range notFound {
			if resource.Change.Actions.Create() && strings.Contains(address, "data."+resource.Type+".") &&
				name != "" && quotes(text, name) && (group == "" || quotes(text, group)) {
				findings = append(findings, plancheck.Finding{
					Rule: RuleEarlyLookUp, Severity: plancheck.SeverityError, Address: address, Summary: "is read before its object exists",
					Cause:  "It looks up what " + resource.Address + " is yet to create, so the real plan fails.",
					Remedy: "Refer to that resource itself, or add it to the data source's depends_on.",
				})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b plancheck.Finding) int { return strings.Compare(a.Address, b.Address) })
	return findings
}

// missingFromAzure lists what the state has and the refresh did not find. The plan creates it
// afresh, which would hide whatever the change does to the real one.
func (p *plan) missingFromAzure() []string {
	missing := []string{}
	for _, drift := range p.shown.ResourceDrift {
		if drift.Change.Actions.Delete() && managesAzure(drift.ProviderName) {
			missing = append(missing, drift.Address)
		}
	}
	return missing
}
