package rehearsal

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/liverules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/plandiff"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

const (
	wrongAsDeployed = "What is deployed has this too: the first plan shows the same, and the apply does not end it."
	pendingBefore   = "The old code would do this too, but it has yet to happen."
	askForOldCode   = "If it was so before this change, give the deployed code with --from."
)

// refusals are the errors that stop an apply, and destroy nothing.
var refusals = slices.Concat(versionSteps, []plancheck.Rule{
	RuleEarlyLookUp, plancheck.RuleConditionFailed, plancheck.RuleLocked, plancheck.RuleAlreadyExists, plancheck.RuleSubnetFull,
	plancheck.RulePodRangeFull, plancheck.RuleRangeOverlap, plancheck.RuleOutboundPorts, plancheck.RuleEphemeralDisk, plancheck.RuleSubnetInUse,
	plancheck.RuleMissingRole, plancheck.RuleSettingsConflict, plancheck.RuleNetworkStep, plancheck.RuleChangeRefused, plancheck.RuleAPIVersion,
	liverules.RuleQuota, liverules.RuleSizeNotOffered, liverules.RuleVersionNotOffered, liverules.RuleNotRegistered,
	liverules.RuleClusterStopped, liverules.RuleClusterBusy, liverules.RuleClusterFailed,
})

// standsForDeployed reports whether the simulator's deployment of the old code takes the place of a state.
func (r *rehearsal) standsForDeployed() bool { return r.old != nil && r.State == nil }

// isPendingHarm reports whether a finding of the old code's is something that the apply would yet do to
// a real deployment. Both sides may have it from what they share, such as a --var or a new provider.
func (r *rehearsal) isPendingHarm(f plancheck.Finding) bool {
	return r.State != nil && f.Severity != plancheck.SeverityWarning && !slices.Contains(refusals, f.Rule)
}

// tryOldCode notes what is wrong with the old code over the user's state, and leaves Azure as it was.
func (s *stack) tryOldCode(ctx context.Context) error {
	if err := s.enforceFacts(); err != nil {
		return err
	}
	p, err := s.plan(ctx)
	if err != nil {
		return err
	}
	if p.Stopped() {
		return s.oldCodeStopped(p)
	}
	s.old.Unplanned = s.ownFailures()
	standing := p.digests()
	findings := slices.Concat(p.earlyLookUps(s.NotFound), p.outcome(plancheck.Options{Azure: s.snapshotForRules()}).Findings)
	azure, err := s.azure.Checkpoint()
	if err != nil {
		return err
	}
	supposed, standIns := slices.Clone(s.Supposed), slices.Clone(s.StandIns)
	if len(standing) > 0 {
		refused, err := s.apply(ctx, p)
		if err != nil {
			return err
		}
		for _, d := range refused {
			s.old.Errors[s.essence(d)] = true
		}
		// What the apply took to exist goes with it.
		s.Supposed, s.StandIns = supposed, standIns
	}
	if err := s.sumUp(ctx); err != nil {
		return err
	}
	maps.Copy(s.old.Standing, standing)
	s.old.State, s.old.Written, s.old.Findings = nil, nil, append(s.old.Findings, findings...)
	return s.azure.Restore(azure)
}

// blameDeployed takes out of the second plan's findings those that a state shows to be older than the change.
func (s *stack) blameDeployed(first *plan) {
	if s.State == nil || s.old != nil && s.old.Broken == "" {
		return
	}
	values, second := plandiff.Values(first.shown), s.result.SecondPlan
	second.Findings = slices.DeleteFunc(second.Findings, func(f plancheck.Finding) bool {
		drifted := f.Rule == RuleUnsettled && len(f.Changes) > 0 && !slices.ContainsFunc(f.Changes, func(again plancheck.FieldChange) bool {
			return !slices.ContainsFunc(values[f.Address], func(planned plancheck.FieldChange) bool { return isSameDrift(planned, again) })
		})
		if drifted {
			s.result.note(f, wrongAsDeployed)
		}
		return drifted
	})
	for i, f := range second.Findings {
		if f.Rule == RuleUnsettled && s.old == nil && first.deploys(tfsource.WithoutIndexes(f.Address)) {
			second.Findings[i].Remedy += "\n" + askForOldCode
		}
	}
}

var hexDigit = regexp.MustCompile(`[0-9a-f]`)

// isSameDrift leaves out a value that the code sets and Azure does not keep, since setting it may be the change.
func isSameDrift(planned, again plancheck.FieldChange) bool {
	if planned.Field != again.Field || planned.After != again.After {
		return false
	}
	if !isKnown(again) {
		// A deployed value of the same form came from the same timestamp() or uuid().
		return hexDigit.ReplaceAllString(planned.Before, "0") == hexDigit.ReplaceAllString(again.Before, "0")
	}
	return planned.Before == again.Before && (isUnset(again.After) || again.Before != again.After && strings.EqualFold(again.Before, again.After))
}
