package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// A failure is a broken invariant. Failures of one cause have the same summary.
type failure struct{ summary, detail string }

func fails(summary, detail string, args ...any) *failure {
	if args != nil {
		detail = fmt.Sprintf(detail, args...)
	}
	return &failure{summary, detail}
}

func (f *failure) of(subject string) *failure {
	if f != nil {
		f.summary = subject + " " + f.summary
	}
	return f
}

// An outcome is how one script went.
type outcome struct {
	// played ends with the turn that failed.
	played  script
	failure *failure
	steps   map[kind]int
	plans   int
}

// A walker plays one script on one stack, as its user, its operator and Azure.
type walker struct {
	outcome
	ctx   context.Context
	fleet *fleet
	stack *stack
	// turn counts the turns, and chosen the names that remedies have asked for.
	turn, chosen int

	inputs, lastGood inputs
	// earlier holds what each input was before its latest change, and before is all of them at the turn's start.
	earlier, before inputs
	given, replaced map[string]bool
	// unsettled is set from a failed apply to the next good one.
	unsettled bool
	// unimported holds the id of the cluster and of each pool, by key, that the state has lost.
	unimported map[string]string

	// These last for one turn.
	mayStop, prefersOtherWay bool
	stoppingMoves            int
	faults                   []armsim.Fault
	// offered are the instructions that applied when the plan stopped, and shown is that plan.
	offered       []instruction
	shown         []*tfjson.ResourceChange
	flags, blocks []string
	attempt       attempt
	// pending is set while something that the module depends on has a change.
	pending bool
	lag     lag
}

// mostRemedies is how many stops one turn may meet. One guard can hide another.
const mostRemedies = 10

func (w *walker) play(s script) {
	w.played.start, w.inputs = s.start, starts()[s.start]
	w.steps, w.earlier, w.replaced = map[kind]int{}, inputs{}, map[string]bool{}
	w.settle()
	for _, turn := range s.turns {
		if w.fleet.isOutOfTime() {
			break
		}
		w.turn++
		w.played.turns = append(w.played.turns, turn)
		if w.move(turn) && w.failure == nil {
			w.failure = w.converge()
		}
		if w.failure == nil && (w.unsettled || *together == 1) {
			w.failure = w.planLastGood()
		}
		if w.failure != nil {
			return
		}
	}
	// In between, each turn's plan has also shown that the inputs which it kept destroy nothing.
	if w.turn > 0 && !w.unsettled && *together > 1 {
		w.failure = w.planLastGood()
	}
}

// move makes a turn's moves, and reports whether any applied.
func (w *walker) move(turn []move) (applied bool) {
	w.before, w.faults, w.flags, w.blocks = maps.Clone(w.inputs), nil, nil, nil
	w.prefersOtherWay, w.stoppingMoves, w.attempt, w.pending, w.lag = false, 0, attempt{}, false, lag{}
	for _, m := range turn {
		if v := verbs()[m.verb]; v.do(w, m.target) {
			w.steps[v.kind]++
			applied = true
		}
	}
	for _, side := range []inputs{w.before, w.inputs} {
		for name := range side {
			if !reflect.DeepEqual(w.before[name], w.inputs[name]) {
				w.earlier[name] = w.before[name]
			}
		}
	}
	return applied
}

// converge plans and applies the inputs, and follows what each stop says.
func (w *walker) converge() *failure {
	var met, followed []string
	w.mayStop = w.mayStop || w.invitesAStop()
	for round := range mostRemedies {
		subject := "the edit"
		if round > 0 {
			subject = "the remedy"
		}
		tried := w.attempt
		got, broken := w.try()
		if broken != nil {
			return broken.of(subject)
		}
		switch {
		case got.problems == nil && tried.isPartial():
			continue
		case got.problems == nil:
			w.settle()
			return nil
		case got.struck > 0:
			w.unsettled, w.mayStop = true, false
			return nil
		case tried.replace != "" && !got.planned:
			w.answerReplacement(tried, got.problems)
			continue
		// A targeted replacement that no condition saw has collided with what is deployed. Its user plans it all next.
		case tried.isPartial() && alreadyExists.MatchString(got.problems[0].Summary):
			w.unsettled, w.mayStop = true, true
			continue
		// A write whose answer was lost is still running, and Azure says to wait for it.
		case strings.Contains(got.problems[0].Summary, "in progress operation"):
			w.unsettled, w.mayStop = true, true
			continue
		// A stale state can fail in any way, such as by updating a pool that is gone. Its user then refreshes.
		case tried.skipsRefresh && !got.problems[0].IsCondition():
			w.unsettled, w.mayStop = w.unsettled || got.planned, true
			continue
		}

		w.shown, w.faults, w.mayStop = got.changes, nil, w.unsettled || got.planned || w.stoppingMoves > 1 || w.prefersOtherWay
		w.offered, w.unsettled = w.applicable(), w.unsettled || got.planned
		waits := w.lag != lag{}
		for _, problem := range w.withoutSideEffects(got.problems) {
			// A taint hides any other cause of the same message.
			stop := fmt.Sprint(problem.text(), w.isTainted(w.asTyped(problem.Detail)))
			if slices.Contains(followed, stop) {
				return fails("the first remedy does not work: "+problem.topic(), problem.text())
			}
			if err := w.follow(problem, w.prefersOtherWay); err != nil {
				return fails("the first remedy cannot be followed: "+problem.topic(), "%v\n%s", err, strings.Join(append(met, problem.text()), "\n"))
			}
			met = append(met, problem.text())
			// A later way out may be meant for another cause, so the first gets its chance after it.
			// So may waiting for a lag, which has hidden some other pool.
			if !w.prefersOtherWay && !waits {
				followed = append(followed, stop)
			}
		}
		w.prefersOtherWay = false
		w.steps[remedy]++
	}
	return fails("the remedies lead from one stop to the next", strings.Join(met, "\n"))
}

// try makes one attempt to plan and apply the inputs, and judges it.
func (w *walker) try() (result, *failure) {
	if err := errors.Join(w.stack.setLock(w.inputs["lock"] != nil), w.dropUnwantedImports()); err != nil {
		return result{}, fails("could not be prepared", err.Error())
	}
	tried, expected := w.withinLimits(w.attempt), w.model(w.inputs)
	w.attempt, expected.unseen = attempt{}, expected.unseen || tried.aim != ""
	got := w.run(w.withOptions(tried, job{inputs: w.inputs, apply: true, faults: w.faults, flags: w.flags, blocks: w.blocks, pending: w.pending, lag: w.lag}))
	w.steps[fault] += got.struck
	if !got.planned {
		return got, nil
	}
	w.pending = false
	for _, i := range w.stack.instances() {
		delete(w.unimported, i.key())
	}
	return got, cmp.Or(
		expected.judgePlan(got.changes),
		expected.judgeApply(got.writes, w.stack.pools(), got.problems == nil && !tried.isPartial()),
		expected.judgeTags(w.stack.azure.Get(w.stack.clusterID())),
	)
}

// invitesAStop guesses, like [stopping], which plans are better made apart.
func (w *walker) invitesAStop() bool {
	pools, temporaries := w.stack.pools(), map[string]bool{}
	for _, key := range w.inputs.keys() {
		through := w.inputs.text(key, "temporary_name_for_rotation")
		_, kept := w.deployed(key)
		if temporaries[through] || !strings.HasPrefix(through, temporary) || !kept && w.inputs[input(key, "create_before_destroy")] == false {
			return true
		}
		temporaries[through] = true
	}
	return w.inputs["lock"] != nil || slices.ContainsFunc(pools, func(p pool) bool {
		isNamesake := p.isNamed(w.inputs.text(p.key, "name")) && len(w.stack.poolsOf(p.key)) > 1
		return isNamesake || temporaries[p.name]
	})
}

// planLastGood holds that the last good inputs plan no destruction. They may undo what a failed
// apply did achieve, and they may stop.
func (w *walker) planLastGood() *failure {
	good := w.good()
	expected := w.model(good)
	w.mayStop = w.unsettled
	got := w.run(job{inputs: good})
	w.mayStop = !got.planned
	for _, problem := range got.problems {
		if !problem.IsCondition() && !problem.isAboutPriority() {
			return fails("the last good inputs cannot be planned: "+problem.topic(), problem.text())
		}
	}
	if !got.planned {
		return nil
	}
	return expected.judgePlan(got.changes).of("going back")
}

func (w *walker) run(j job) result {
	w.plans++
	j.stack, j.mayStop, j.mayFail = w.stack, w.mayStop, len(w.unimported) > 0
	j.blocks = slices.Concat(j.blocks, w.importBlocks(j.inputs))
	return w.fleet.do(j)
}

func (w *walker) settle() {
	w.lastGood, w.given, w.unsettled, w.mayStop = maps.Clone(w.inputs), map[string]bool{}, false, false
	clear(w.replaced)
	w.model(w.inputs)
}

func (w *walker) model(in inputs) model {
	for name, value := range w.inputs {
		w.given[name] = w.given[name] || value != nil
	}
	held := map[string]bool{}
	for _, i := range w.stack.instances() {
		held[i.MapKey] = true
	}
	for key := range w.unimported {
		held[in.mapKey(key)] = true
	}
	return model{inputs: in, cluster: w.stack.azure.Get(w.stack.clusterID()), pools: w.stack.pools(), given: w.given, replaced: w.replaced, held: held, unseen: w.lag != lag{}}
}

// good is the last good inputs, but for an upgrade that Azure has made since and cannot undo.
func (w *walker) good() inputs {
	good := maps.Clone(w.lastGood)
	good["kubernetes_version"] = w.stack.minorVersion()
	return good
}

func (w *walker) revert(string) bool {
	if w.unsettled {
		w.inputs = w.good()
	}
	return w.unsettled
}

// deployed returns the pool in Azure that the inputs mean by this key.
func (w *walker) deployed(key string) (pool, bool) {
	for _, p := range w.stack.poolsOf(key) {
		if p.isNamed(w.inputs.text(key, "name")) {
			return p, true
		}
	}
	return pool{}, false
}

// must ends the walk on an error of the test's own.
func (w *walker) must(err error) bool {
	if err != nil {
		w.failure = fails("the walk could not make its move", err.Error())
	}
	return err == nil
}
