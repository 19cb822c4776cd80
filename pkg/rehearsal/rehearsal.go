// Package rehearsal tries a change to any azurerm stack on a copy, against a simulated Azure:
// it plans, checks the plan, applies it, and plans again.
//
// Call [Run]. It only reads the stack's folder, and never opens its backend. When it returns,
// for whatever reason, its processes have ended and its copy of the state is gone.
package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Options says what to rehearse. With neither State nor From, it is a first deployment.
type Options struct {
	// Dir is the root module, as it would be applied.
	Dir string
	// State is the content of the state file to start from. It needs Azure too.
	State []byte
	// Azure is what the simulator holds at the start.
	Azure *armsim.Snapshot
	// From is a folder or, failing that, a git ref of Dir's repository. That code is deployed
	// first. With State it is only tried, to tell which faults are older than the change.
	From string
	// Cache is a folder that keeps the deployed old code of From for later rehearsals.
	Cache string
	// Unchanged names files, or TG_FEATURE, whose values today are those that From was deployed with.
	Unchanged []string

	// Vars are "name=value", as -var takes them. They win over VarFiles.
	Vars []string
	// VarFiles are paths. From uses its own version of each, if it has one.
	VarFiles []string
	// Workspace is terraform.workspace. The default is TF_WORKSPACE, or the one selected in Dir.
	Workspace string
	// Engine is "terraform" (the default), "tofu", or the path of either.
	Engine string
	// Assume are "ADDRESS=VALUE". Each replaces the stand-in at that address.
	Assume []string
	// On is the day of the change: the simulator refuses what Azure would refuse then. The old
	// code of From is deployed without a calendar, and so is everything if On is zero.
	On time.Time
	// Check adjusts how plans are judged.
	Check plancheck.Options
	// Policy sets severities, and can accept the changes that are not judged.
	Policy plancheck.Policy
	// Progress, if set, is told of each step as it starts, and of each long wait. Calls do not overlap.
	Progress func(step string)
}

// rehearsal is one call of Run.
type rehearsal struct {
	Options
	scratch   string
	azure     *armsim.Server
	variables *variables
	secrets   *secrets
	result    *Result
	obstacles
	assumptions []*sandbox.Assumption
	// old is what became of the code that From names, and nil without From.
	old *oldSide
	// doubts are the differences that are found on the way, outside any plan.
	doubts []Difference
	// withoutAzapi is set once a side could not install that provider.
	withoutAzapi bool
}

// Run rehearses. An error means that there was nothing to judge; what goes wrong after that is
// part of the Result. Neither shows a sensitive value or a private key.
func Run(ctx context.Context, options Options) (result *Result, err error) {
	r := &rehearsal{Options: options, secrets: &secrets{}, result: newResult(), obstacles: newObstacles()}
	if err := r.checkOptions(); err != nil {
		return nil, err
	}
	if r.scratch, err = os.MkdirTemp("", "holdfast-"); err != nil {
		return nil, fmt.Errorf("make a folder for the copy: %w; set TMPDIR to a folder that you can write to", err)
	}
	defer func() {
		runner.End(r.scratch)
		if failed := os.RemoveAll(r.scratch); failed != nil {
			result, err = nil, fmt.Errorf("remove %s yourself, since it holds a copy of the state: %w", r.scratch, errors.Join(failed, err))
		}
	}()

	err = r.run(ctx)
	broken, isBroken := errors.AsType[*brokenCode](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isBroken && r.old != nil && r.old.Broken == "":
		r.result.fail(broken)
	case isBroken && r.old != nil:
		err = fmt.Errorf("%w\nThe old code fails too, so the change may not be the cause: %s", err, r.old.Broken)
		fallthrough
	case err != nil:
		return nil, errors.New(wording.Indent(r.secrets.redact(err.Error()), "", ""))
	}
	r.result.applyPolicy(r.Policy)
	r.result.finish(r.secrets.redact)
	return r.result, nil
}

func (r *rehearsal) run(ctx context.Context) (err error) {
	if r.variables, err = readVariables(r.Options); err != nil {
		return err
	}
	if err := r.readAssumptions(); err != nil {
		return err
	}
	if err := r.startAzure(); err != nil {
		return err
	}
	defer r.azure.Close()

	r.azure.SetDate(r.On)
	prepare := r.prepareNewCode
	if r.From != "" {
		prepare = r.prepareBothSides
	}
	stack, err := prepare(ctx)
	if err != nil {
		return err
	}
	return stack.tryChange(ctx)
}

func (r *rehearsal) prepareNewCode(ctx context.Context) (*stack, error) {
	r.progress("Copying the stack and installing its providers")
	s := &stack{rehearsal: r}
	if err := s.prepare(ctx, r.Dir, ""); err != nil {
		return nil, err
	}
	return s, r.variables.checkAllUsed()
}

func (s *stack) tryChange(ctx context.Context) error {
	if err := s.enforceFacts(); err != nil {
		return err
	}
	s.progress("Planning")
	s.azure.ClearRequests()
	plan, err := s.plan(ctx)
	if err != nil {
		return err
	}
	if err := s.checkNotEmpty(plan); err != nil {
		return err
	}
	result := s.result
	result.Engine, result.Providers = engine.Name(s.Engine)+" "+plan.version, s.providers
	result.FirstDeployment = s.State == nil && (s.old == nil || s.old.Broken != "")
	if s.Check.On.IsZero() {
		s.Check.On = s.On
	}
	s.Check.Azure, s.Check.MadeUpIDs = s.snapshotForRules(), s.State == nil
	result.Plan, result.Missing = plan.outcome(s.Check), plan.missingFromAzure()
	result.records = plan.Records()
	review := s.review(plan)
	s.traceUnitStandIns(plan)
	s.blame(plan, review)
	if !plan.Stopped() {
		if err := s.checkAssumptions(review, plan); err != nil {
			return err
		}
		if len(result.Plan.Changes) > 0 {
			s.applyChange(ctx, plan)
		}
	}
	result.leaveOut(s.leftOut())
	result.LeftOutChanges = append(result.LeftOutChanges, review.Changes...)
	result.CouldNotRun = append(result.CouldNotRun, s.Failures...)
	result.StandIns = s.allStandIns(review, plan)
	if len(s.Failures) > 0 || result.applyFailed() {
		// A role that was missing has been given a stand-in.
		routes := slices.DeleteFunc(s.azure.Unsimulated(), func(route string) bool { return strings.Contains(route, "/roleDefinitions") })
		result.NotSimulated = append(append(result.NotSimulated, routes...), s.azure.Blocked()...)
	}
	s.nameUnread()
	s.account()
	return nil
}

// checkNotEmpty refuses a stack of which there is nothing to judge.
func (s *stack) checkNotEmpty(p *plan) error {
	var errs []string
	for _, failure := range s.Failures {
		if !failure.Simulated {
			errs = append(errs, failure.Error)
		}
	}
	switch {
	case len(p.shown.ResourceChanges) > 0 || p.Stopped() || s.old != nil && s.old.Broken == "":
	case errs != nil:
		return &brokenCode{"the plan failed", errs}
	case len(p.shown.OutputChanges) == 0 && p.shown.PriorState == nil && len(s.cut) == 0:
		return errors.New("there is no resource to rehearse")
	}
	return nil
}

func (s *stack) applyChange(ctx context.Context, plan *plan) {
	s.progress("Applying")
	result, before := s.result, s.held()
	refused, err := s.apply(ctx, plan)
	errs := append([]string{}, failures(s.blameRefusals(refused), err)...)
	result.Apply = &Apply{Errors: errs, Writes: s.writes(errs...)}
	result.Apply.Findings = plan.unplannedDeletions(before, s.held(), result.Apply.Writes, plancheck.Report{Findings: slices.Concat(result.Plan.Findings, result.Notes)})
	result.OnlyStored = s.onlyStored(result.Apply.Writes)
	if len(result.Apply.Errors) > 0 {
		return
	}
	// The apply has decided these.
	result.Plan.Findings = slices.DeleteFunc(result.Plan.Findings, func(f plancheck.Finding) bool {
		return f.Rule == plancheck.RuleConditionUndecided
	})
	s.progress("Planning again")
	failed := len(s.Failures)
	result.SecondPlan, _ = s.planAgain(ctx, result.OnlyStored)
	s.blameSecondPlan(s.Failures[failed:])
	s.blameDeployed(plan)
}

func (r *rehearsal) progress(step string) {
	if r.Progress != nil {
		r.Progress(step)
	}
}
