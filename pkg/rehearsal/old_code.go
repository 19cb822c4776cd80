package rehearsal

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// oldSide is all that the new code is compared with. The cache holds it.
type oldSide struct {
	// Broken says why the old code could not be deployed at all.
	Broken string
	State  []byte
	// Written has the local files that it wrote, by their paths from the stack's folder.
	Written map[string][]byte
	// FreeVersion is set if it leaves a cluster's version to Azure, so that the deployed one is made up.
	FreeVersion bool
	Providers   map[string]string
	LeftOut     []Omission
	Parts       map[string]sandbox.Part
	StandIns    []StandIn
	// LookUps lists its data sources that found nothing.
	LookUps []string
	// Assumed lists the assumptions that it used.
	Assumed []string
	// Errors has the essence of each error of its plans and applies.
	Errors map[string]bool
	// Unplanned are the failures that the new code gets its own chance at.
	Unplanned []Failure
	// Standing has a digest of each change that it plans even when deployed, and Findings has what is wrong with those.
	Standing map[string]string
	Findings []plancheck.Finding
}

// prepareBothSides returns the new code, ready to plan over the deployed old code.
func (r *rehearsal) prepareBothSides(ctx context.Context) (*stack, error) {
	dir, ref, label := r.Dir, r.From, "the git ref "+r.From
	if userfile.IsFolder(r.From) {
		dir, ref, label = r.From, "", "the folder "+r.From
	}
	r.old = &oldSide{Errors: map[string]bool{}}
	old := &stack{rehearsal: r, isOld: true}
	// survive goes on without old code that is broken.
	survive := func(err error) error {
		if broken, isBroken := errors.AsType[*brokenCode](err); isBroken {
			r.old = &oldSide{Broken: broken.Error(), Errors: r.old.Errors, Findings: r.old.Findings}
		} else if err != nil {
			return fmt.Errorf("cannot deploy the old code from %s: %w", label, err)
		}
		return nil
	}
	r.progress("Copying the old code from " + label)
	if err := survive(old.prepare(ctx, dir, ref)); err != nil {
		return nil, err
	}
	var entry cacheEntry
	deployed := r.old.Broken != ""
	if !deployed {
		var err error
		old.noteSharedFiles(ctx)
		if entry, err = old.cacheEntry(ctx); err != nil {
			return nil, err
		}
		deployed = entry.restore()
	}
	if err := r.swapSides(); err != nil {
		return nil, err
	}
	next, err := r.prepareNewCode(ctx)
	if err != nil {
		return nil, err
	}
	if !deployed {
		if err := next.validateAgainst(ctx, old); err != nil {
			return nil, err
		}
		err := r.withOtherSide(func() error {
			if r.State != nil {
				r.progress("Trying the old code")
				return old.tryOldCode(ctx)
			}
			r.progress("Deploying the old code")
			return r.azure.Backfill(func() error { return old.deploy(ctx) })
		})
		if err == nil {
			err = entry.save()
		} else if err = survive(err); err == nil {
			err = r.forgetOldCode(entry.emptyAzure, next)
		}
		if err != nil {
			return nil, err
		}
	}
	r.result.OldProviders = r.old.Providers
	r.result.leaveOut(r.old.LeftOut)
	next.compareUnits(old)
	if r.State != nil {
		r.old.State = r.State
	}
	return next, next.startFrom(ctx, r.old)
}

func (r *rehearsal) withOtherSide(work func() error) error {
	if err := r.swapSides(); err != nil {
		return err
	}
	return errors.Join(work(), r.swapSides())
}

// forgetOldCode takes back a deployment that could not be finished.
func (r *rehearsal) forgetOldCode(emptyAzure []byte, next *stack) error {
	r.obstacles = newObstacles()
	next.sandbox.Exclude, next.sandbox.Substitute, next.sandbox.Maker = r.Exclude, r.Substitute, r.maker()
	return r.azure.Restore(emptyAzure)
}

// validateAgainst fails if the new code is invalid in a way that the old code is not, so that
// nobody waits for a deployment to hear it.
func (s *stack) validateAgainst(ctx context.Context, old *stack) error {
	s.progress("Validating the new code")
	faults, err := s.runner.Validate(ctx)
	// Only a plan tells whether the folder is a module, whose outputs may be sensitive.
	faults = slices.DeleteFunc(faults, func(d runner.Diagnostic) bool { return !s.isFault(d) || d.Summary == sensitiveOutput })
	if err != nil || len(faults) == 0 {
		return err
	}
	known := map[string]bool{}
	err = s.withOtherSide(func() error {
		faults, err := old.runner.Validate(ctx)
		for _, d := range faults {
			known[old.essence(d)] = true
		}
		return err
	})
	if faults = slices.DeleteFunc(faults, func(d runner.Diagnostic) bool { return known[s.essence(d)] }); err != nil || len(faults) == 0 {
		return err
	}
	return &brokenCode{"the code is invalid", failures(faults, nil)}
}

// deploy applies the old code as often as it needs, and notes what is wrong with it.
func (s *stack) deploy(ctx context.Context) error {
	var waited []string
	s.mayPostpone = true
	p, err := s.planOldCode(ctx)
	s.old.Unplanned = s.ownFailures()
	for retried := false; err == nil; {
		s.old.FreeVersion = s.old.FreeVersion || slices.ContainsFunc(p.azureChanges(), func(resource *tfjson.ResourceChange) bool {
			return resource.Type == aksrules.ClusterType && textOf(resource.Change.After, "kubernetes_version") == ""
		})
		var refused []runner.Diagnostic
		if refused, err = s.apply(ctx, p); err != nil {
			return err
		}
		for _, d := range refused {
			s.old.Errors[s.essence(d)] = true
		}
		waiting := s.resume()
		// The order of an apply is partly chance, and whoever met such an error applied again.
		if waiting == nil && (refused == nil || retried) {
			return s.sumUp(ctx)
		}
		retried, s.mayPostpone, waited = refused != nil, !slices.Equal(waiting, waited), waiting
		s.progress("Applying the old code again, for " + wording.Printable(some(append(lines(refused, s.addressOf), waiting...))))
		if err = s.sealAgain(); err == nil {
			p, err = s.planRest(ctx)
		}
	}
	return err
}

func (s *stack) ownFailures() []Failure {
	return slices.DeleteFunc(slices.Clone(s.Failures), func(f Failure) bool { return f.Simulated })
}

// planOldCode puts off the data sources that read what the code has yet to create.
func (s *stack) planOldCode(ctx context.Context) (*plan, error) {
	p, err := s.plan(ctx)
	if err != nil {
		return nil, err
	}
	if p.Stopped() {
		return nil, s.oldCodeStopped(p)
	}
	early := p.earlyLookUps(s.NotFound)
	if early == nil {
		return p, nil
	}
	for _, finding := range early {
		delete(s.Substitute, finding.Address)
		delete(s.NotFound, finding.Address)
		s.Exclude[finding.Address] = postponed
	}
	if err := s.sealAgain(); err != nil {
		return nil, err
	}
	return s.planOldCode(ctx)
}

func (s *stack) oldCodeStopped(p *plan) error {
	s.old.Findings = p.outcome(plancheck.Options{}).ByRule(plancheck.RuleConditionFailed)
	return &brokenCode{"its plan stopped", lines(s.old.Findings, func(f plancheck.Finding) string { return f.Title() + ": " + f.Cause })}
}

// resume lifts the exclusions of what was postponed, and returns their addresses.
func (s *stack) resume() (addresses []string) {
	for _, address := range slices.Sorted(maps.Keys(s.Exclude)) {
		if s.Exclude[address] == postponed {
			delete(s.Exclude, address)
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// sumUp plans the deployed old code, since whatever that shows is no part of the change.
func (s *stack) sumUp(ctx context.Context) error {
	old, applied := s.old, s.lastPlan
	s.mayPostpone = false
	// This also marks the assumptions that only the old code needs.
	old.StandIns = slices.Concat(s.review(applied).StandIns, s.unitStandIns)
	again, p := s.planAgain(ctx, s.onlyStored(s.writes()))
	if p == nil {
		return failureList("its second plan failed", []string{again.Error})
	}
	old.Standing, old.Findings = p.digests(), again.Findings
	if !again.Stopped {
		old.Findings = append(old.Findings, p.outcome(plancheck.Options{}).Findings...)
	}
	old.State, old.Providers, old.LeftOut, old.Parts = s.currentState(), s.providers, s.leftOut(), s.sandbox.Parts()
	old.Written, old.LookUps = s.writtenFiles(), slices.Collect(maps.Keys(s.NotFound))
	for _, assumption := range s.assumptions {
		if assumption.Used {
			old.Assumed = append(old.Assumed, assumption.Address)
		}
	}
	// What was deployed and then left out is still in the simulator, where creating it again would fail.
	if !s.sandbox.DroppedAny() || s.State != nil {
		old.Unplanned = s.ownFailures()
	}
	for _, failure := range old.Unplanned {
		delete(s.Exclude, failure.Address)
	}
	s.Failures = slices.DeleteFunc(s.Failures, func(f Failure) bool { return slices.Contains(old.Unplanned, f) })
	// The new code is told of this again, if it lacks the block too.
	s.StandIns = slices.DeleteFunc(s.StandIns, func(standIn StandIn) bool { return standIn.Address == providerStandIn })
	return nil
}

// writtenFiles reads the local files of the state, which the new code's copy would otherwise lack.
func (s *stack) writtenFiles() map[string][]byte {
	files := map[string][]byte{}
	if state, err := tfstate.Parse(s.currentState(), ""); err == nil {
		for _, resource := range state.Resources {
			name, err := filepath.Rel(s.sandbox.Copy.Dir, resource.Text("filename"))
			if err != nil {
				name = resource.Text("filename")
			}
			if !resource.Data && strings.HasSuffix(resource.Provider, "/local") {
				if content, err := os.ReadFile(filepath.Join(s.sandbox.Copy.Dir, name)); err == nil {
					files[name] = content
				}
			}
		}
	}
	return files
}

// digests tells apart the changes of a plan, by their addresses.
func (p *plan) digests() map[string]string {
	digests := map[string]string{}
	add := func(address string, change *tfjson.Change) {
		if !change.Actions.NoOp() {
			// It was decoded from JSON.
			text, _ := json.Marshal([]any{change.Actions, change.After, change.AfterUnknown})
			digests[address] = fmt.Sprintf("%x", sha256.Sum256(text))
		}
	}
	for _, resource := range p.shown.ResourceChanges {
		add(resource.Address, resource.Change)
	}
	for name, change := range p.shown.OutputChanges {
		add("output."+name, change)
	}
	return digests
}
