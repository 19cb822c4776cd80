package rehearsal

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/plandiff"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// plan is a plan that can be judged: a whole one, or one that a condition stopped.
type plan struct {
	*plancheck.Plan
	shown *tfjson.Plan
	empty bool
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
		outside := s.filesOutside(p.shown)
		if outside == nil || p.Stopped() {
			return p, nil
		}
		if err := s.exclude(outside); err != nil {
			return nil, err
		}
	}
}

// planAgain judges the plan after the apply. An empty one need not be read.
func (s *stack) planAgain(ctx context.Context) (*Plan, error) {
	saved, err := s.savePlan(ctx)
	p := &plan{Plan: new(plancheck.Plan), shown: &tfjson.Plan{}}
	if err == nil && !saved.Empty {
		p, err = s.readPlan(ctx, saved)
	}
	if err != nil {
		return nil, err
	}
	outcome := p.outcome(plancheck.Options{})
	// A check block reads its data source again in every plan.
	outcome.Changes = slices.DeleteFunc(outcome.Changes, func(c Change) bool { return c.Action == plancheck.ReadData })
	return &outcome, nil
}

func (s *stack) savePlan(ctx context.Context) (*runner.Plan, error) {
	ctx, stop := s.watchProxy(ctx)
	defer stop()
	saved, err := s.runner.Plan(ctx, s.planFile, s.planArgs...)
	if err != nil {
		return nil, failureList("the plan failed", failures(nil, err))
	}
	return saved, nil
}

func (s *stack) readPlan(ctx context.Context, saved *runner.Plan) (*plan, error) {
	read, err := saved.Read(ctx)
	if err != nil {
		return nil, failureList("cannot read the plan", failures(nil, err))
	}
	p := &plan{Plan: read, shown: &tfjson.Plan{}, empty: saved.Empty, version: saved.Version}
	s.secrets.plans = append(s.secrets.plans, read)
	diagnostics := saved.Errors()
	text, _ := saved.JSON(ctx)
	if err := json.Unmarshal(text, p.shown); err != nil && diagnostics == nil {
		return nil, failureList("cannot read the plan", failures(nil, err))
	}
	var attached []plancheck.Diagnostic
	for _, d := range diagnostics {
		// prevent_destroy is a condition in all but name, and what it stops is a finding.
		if strings.HasSuffix(strings.ToLower(d.Summary), "instance cannot be destroyed") {
			d.Summary = "Resource precondition failed"
		}
		attached = append(attached, d.Diagnostic)
	}
	if p.Attach(attached) != nil {
		return nil, failureList("the plan failed", failures(diagnostics, nil))
	}
	return p, nil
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

func (s *stack) exclude(addresses []string) error {
	before := len(s.sandbox.Exclude)
	if before == 0 {
		s.sandbox.Exclude = map[string]string{}
	}
	for _, address := range addresses {
		s.sandbox.Exclude[tfsource.WithoutIndexes(address)] = "its file may lie outside the copy"
	}
	if len(s.sandbox.Exclude) == before {
		return fmt.Errorf("stopped before the apply: %s writes outside the copy, and could not be left out", addresses[0])
	}
	omitted, err := s.sandbox.Reseal()
	s.omitted = append(s.omitted, omitted...)
	return err
}

func (p *plan) outcome(options plancheck.Options) Plan {
	return Plan{Stopped: p.Stopped(), Report: plancheck.Check(p.Plan, options), Changes: plandiff.List(p.shown)}
}

// missingFromAzure lists what the state has and the refresh did not find. The plan creates it
// afresh, which would hide whatever the change does to the real one.
func (p *plan) missingFromAzure() []string {
	missing := []string{}
	for _, drift := range p.shown.ResourceDrift {
		if drift.Change.Actions.Delete() && strings.HasSuffix(drift.ProviderName, "/azurerm") {
			missing = append(missing, drift.Address)
		}
	}
	return missing
}
