// Package walk takes deployed clusters through sequences of edits, drifts, injected faults, reverts
// and printed remedies, with the real provider on the simulator. A turn may also bring -target,
// -refresh=false, -replace, a changing depends_on, a lock, a lagging look-up or an import. After every turn:
//
//  1. Nothing was deleted, rotated or shrunk that the inputs did not name. A pool's successor is as large as the pool.
//  2. The last good inputs plan no destruction.
//  3. A stopped plan's first remedy works.
//  4. No lock stopped a rotation or a swap halfway, and no ignored tag was dropped.
//
// A failure is shrunk and printed as a script. Add that to testdata/found.txt when it is fixed.
package walk

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
)

var (
	seeds    = flag.Int("seeds", 2, "how many seeds to walk")
	first    = flag.Uint64("first-seed", 0, "the first of them")
	turns    = flag.Int("turns", 3, "how many turns each walk takes")
	together = flag.Int("together", 4, "the most edits and drifts in one turn; 1 also plans the last good inputs apart after each")
	width    = flag.Int("width", 16, "how many stacks share a plan")
	found    = flag.String("scripts", "testdata/found.txt", "the file of walks that once failed")
	limit    = flag.Duration("for", 0, "begin no turn after this long")
	shrinks  = flag.Bool("shrink", true, "shrink each kind of failure")
	module   = flag.String("module", "", "the module to walk, if not this checkout's")
)

func readScripts(t *testing.T, file string) []script {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	var scripts []script
	for line := range strings.Lines(string(text)) {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
			s, err := parseScript(line)
			require.NoError(t, err)
			scripts = append(scripts, s)
		}
	}
	return scripts
}

func TestWalk(t *testing.T) {
	testenv.Slow(t)
	var scripts []script
	for seed := range uint64(*seeds) {
		scripts = append(scripts, generate(*first+seed, *turns, *together))
	}
	walk(t, scripts)
}

func TestWalksThatOnceFailed(t *testing.T) {
	testenv.Slow(t)
	walk(t, readScripts(t, *found))
}

func walk(t *testing.T, scripts []script) {
	f := newFleet(t, min(*width, len(scripts)))
	if *limit > 0 {
		f.deadline = time.Now().Add(*limit)
	}

	steps, walks, total, played, plans, shortest := map[kind]int{}, 0, 0, 0, 0, map[string]outcome{}
	for _, o := range f.play(scripts) {
		for kind, count := range o.steps {
			steps[kind], total = steps[kind]+count, total+count
		}
		walks, played, plans = walks+min(1, o.plans), played+len(o.played.turns), plans+o.plans
		if o.failure != nil {
			if known, seen := shortest[o.failure.summary]; !seen || o.played.moves() < known.played.moves() {
				shortest[o.failure.summary] = o
			}
		}
	}
	t.Logf("%d walks took %d steps in %d turns, and %d plans were judged: %v", walks, total, played, plans, steps)

	f.deadline = time.Time{}
	for _, summary := range slices.Sorted(maps.Keys(shortest)) {
		o := shortest[summary]
		if *shrinks {
			o = shrink(o, f.play)
		}
		t.Errorf("%s\n%s\n\n%s", summary, o.played, o.failure.detail)
	}
}
