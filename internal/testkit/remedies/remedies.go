// Package remedies keeps a rule from having an edit that no test follows. Tests that judge tell it which
// rules they have seen with an edit, and tests that run fix tell it which they have followed.
package remedies

import (
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"
)

// FollowedIn has every rule that can have an edit, under a suite in test that has fix write the edit,
// and then finds a new plan clean.
var FollowedIn = map[string][]string{
	"check": {
		"access-cut", "access-opened", "data-dropped", "delete", "ephemeral-disk", "issuer-turned-on", "needless-update", "network-step",
		"nodes-removed", "os-changed", "pod-range-full", "pods-evicted", "private-key-loss", "provider-host-unknown", "range-overlap", "reimage",
		"replace", "retired", "rotation", "rotation-name-taken", "rotation-will-fail", "settings-conflict", "subnet-full", "subnet-setup",
		"switched-off", "tier-lowered", "upgrade-channel",
	},
	"live":          {"quota", "size-not-offered", "timeout", "version-not-offered"},
	"versions":      {"pool-behind", "version-downgrade", "version-skip", "version-unsupported"},
	"fix":           {"condition-failed"},
	WithoutProvider: {"change-refused", "key-change-ignored", "patch-undone"},
}

// WithoutProvider stands for the rules on azapi and alicloud, which are not among the tests' providers.
// A test in test/fix checks the code that their edits lead to.
const WithoutProvider = "none"

// Seen fails the test if the rule has edits, and no suite is named to follow them.
func Seen[Rule ~string](t testing.TB, rule Rule, edits int) {
	t.Helper()
	for _, rules := range FollowedIn {
		if slices.Contains(rules, string(rule)) {
			return
		}
	}
	if edits > 0 {
		t.Errorf("the rule %s has an edit; follow that in a test, and name the test's suite in remedies.FollowedIn", rule)
	}
}

var (
	mu       sync.Mutex
	followed []string
)

// Followed notes that fix has written an edit of the rule.
func Followed[Rule ~string](rule Rule) {
	mu.Lock()
	defer mu.Unlock()
	followed = append(followed, string(rule))
}

// AllFollowed is for the end of a suite. It passes one that ran only in part, or followed nothing for lack of tools.
func AllFollowed(suite string) error {
	mu.Lock()
	defer mu.Unlock()
	if testing.Short() || followed == nil || flag.Lookup("test.run").Value.String()+flag.Lookup("test.skip").Value.String() != "" {
		return nil
	}
	for _, rule := range FollowedIn[suite] {
		if !slices.Contains(followed, rule) {
			return fmt.Errorf("no test of the suite %s has followed an edit of the rule %s, as remedies.FollowedIn says that one does", suite, rule)
		}
	}
	return nil
}
