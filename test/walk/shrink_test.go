package walk

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s script) moves() int { return len(slices.Concat(s.turns...)) }

// keeping returns the script with only the moves that keep accepts. They are numbered from 0.
func (s script) keeping(keep func(number, turn int, m move) bool) script {
	shorter, number := script{start: s.start}, 0
	for at, turn := range s.turns {
		var kept []move
		for _, m := range turn {
			if keep(number, at, m) {
				kept = append(kept, m)
			}
			number++
		}
		if kept != nil {
			shorter.turns = append(shorter.turns, kept)
		}
	}
	return shorter
}

// guesses are short scripts that often fail alike: the last turns, and in them one target's moves.
func (s script) guesses() []script {
	var guesses []script
	for last := 1; last <= min(3, len(s.turns)); last++ {
		for _, target := range []string{"", system, "a", "b", "c"} {
			guesses = append(guesses, s.keeping(func(_, turn int, m move) bool {
				return turn >= len(s.turns)-last && (target == "" || m.target == target || m.target == "cluster")
			}))
		}
	}
	return guesses
}

// withoutEach drops each move in turn.
func (s script) withoutEach() []script {
	var shorter []script
	for dropped := range s.moves() {
		shorter = append(shorter, s.keeping(func(number, _ int, _ move) bool { return number != dropped }))
	}
	return shorter
}

// shrink returns a script that fails in the same way, and from which no one move can be dropped.
// Each round's candidates are played together.
func shrink(failed outcome, play func([]script) []outcome) outcome {
	tried := map[string]bool{failed.played.String(): true}
	improve := func(candidates []script) bool {
		candidates = slices.DeleteFunc(candidates, func(s script) bool {
			known := tried[s.String()]
			tried[s.String()] = true
			return known || s.moves() == 0
		})
		before := failed.played.moves()
		for _, o := range play(candidates) {
			if o.failure != nil && o.failure.summary == failed.failure.summary && o.played.moves() < failed.played.moves() {
				failed = o
			}
		}
		return failed.played.moves() < before
	}
	improve(failed.played.guesses())
	for shorter := true; shorter; {
		shorter = improve(failed.played.withoutEach())
	}
	return failed
}

func TestAFailureShrinksToItsCause(t *testing.T) {
	// Resizing fails at any time after a rename. Tainting fails in another way.
	play := func(scripts []script) []outcome {
		outcomes := make([]outcome, len(scripts))
		for i, s := range scripts {
			moves := slices.Concat(s.turns...)
			outcomes[i].played = s
			if at := slices.Index(moves, move{"a", "rename"}); at >= 0 && slices.Contains(moves[at:], move{"b", "resize"}) {
				outcomes[i].failure = fails("the cause", "")
			} else if slices.Contains(moves, move{"a", "taint"}) {
				outcomes[i].failure = fails("another", "")
			}
		}
		return outcomes
	}
	long, err := parseScript("plain | b:label a:rename | cluster:tag | a:taint | system:disk | b:autoscaler b:resize a:scale")
	require.NoError(t, err)
	assert.Equal(t, "plain | a:rename | b:resize", shrink(play([]script{long})[0], play).played.String())
}
