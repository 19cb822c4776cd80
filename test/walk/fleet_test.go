package walk

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// A fleet plays many scripts at once, and puts what their walkers need next into one plan.
type fleet struct {
	t      *testing.T
	root   *root
	starts map[string]saved
	// events carries a walker's next job, or nil once it has ended.
	events chan *job
	stacks int
	// width is how many stacks share a plan.
	width int
	// deadline, if set, ends every walk before its next turn.
	deadline time.Time
}

// grown is the size to which the autoscaler has taken the pools before a walk starts.
const grown = 7

func newFleet(t *testing.T, width int) *fleet {
	f := &fleet{t: t, root: newRoot(t, width), width: width, starts: map[string]saved{}, events: make(chan *job)}
	names := slices.Sorted(maps.Keys(starts()))
	var jobs []*job
	for _, name := range names {
		s := f.newStack()
		require.NoError(t, s.azure.Put(s.azure.GroupID(s.name), armsim.Object{"location": "westeurope"}))
		jobs = append(jobs, &job{stack: s, inputs: starts()[name], apply: true})
	}
	f.root.run(jobs, true)
	for i, j := range jobs {
		require.NotNil(t, j.result, "the starting points do not deploy")
		require.Empty(t, j.result.problems)
		for _, p := range j.stack.pools() {
			if j.inputs.autoscaled(p.key) {
				require.NoError(t, j.stack.azure.Autoscale(p.body.ID(), grown))
			}
		}
		f.starts[names[i]] = j.stack.save()
		j.stack.discard()
	}
	return f
}

func (f *fleet) newStack() *stack {
	f.stacks++
	return &stack{name: fmt.Sprintf("stack%05d", f.stacks), azure: f.root.azure}
}

func (f *fleet) isOutOfTime() bool { return !f.deadline.IsZero() && time.Now().After(f.deadline) }

// do is called by a walker, and returns when the job has been part of a run.
func (f *fleet) do(j job) result {
	j.done = make(chan struct{})
	f.events <- &j
	<-j.done
	return *j.result
}

func (f *fleet) play(scripts []script) []outcome {
	outcomes := make([]outcome, len(scripts))
	var waiting []*job
	started, playing := 0, 0
	for {
		for playing > len(waiting) || started < len(scripts) && playing < f.width {
			if started < len(scripts) && playing < f.width {
				f.start(scripts[started], &outcomes[started])
				started, playing = started+1, playing+1
			} else if j := <-f.events; j != nil {
				waiting = append(waiting, j)
			} else {
				playing--
			}
		}
		if playing == 0 {
			return outcomes
		}
		due := fullestLane(waiting)
		f.root.run(due, due[0].lane().applies)
		waiting = slices.DeleteFunc(waiting, func(j *job) bool {
			answered := j.result != nil
			if answered {
				close(j.done)
			}
			return answered
		})
	}
}

// fullestLane spreads what a run costs in any case over as many jobs as it can.
func fullestLane(waiting []*job) (fullest []*job) {
	lanes := map[lane][]*job{}
	for _, j := range waiting {
		lanes[j.lane()] = append(lanes[j.lane()], j)
		if len(lanes[j.lane()]) > len(fullest) {
			fullest = lanes[j.lane()]
		}
	}
	return fullest
}

func (f *fleet) start(s script, into *outcome) {
	w := &walker{ctx: f.t.Context(), fleet: f, stack: f.newStack()}
	require.NoError(f.t, w.stack.restore(f.starts[s.start]))
	go func() {
		w.play(s)
		w.stack.discard()
		*into = w.outcome
		if w.failure != nil && testing.Verbose() {
			f.t.Logf("%s: %s\n%s", w.failure.summary, w.played, w.failure.detail)
		}
		f.events <- nil
	}()
}
