package approve

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever file can be read is rewritten to the entries that are due.
func FuzzRewrite(f *testing.F) {
	two := "# Größe\nformat_version = 1\n" + entryOf("old") + " # until June\n/* why */ " + entryOf("kept")
	for _, seed := range []string{"", "# open", two, "\ufeff" + strings.ReplaceAll(two, "\n", "\r\n"), "\xff\xfe#\x00", entryOf("kept") + "\n" + entryOf("old") + "/* a\nb */"} {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "approvals.hcl")
	f.Fuzz(func(t *testing.T, content []byte) {
		require.NoError(t, os.WriteFile(path, content, 0o600))
		_, unreadable := open(path)
		_, err := Run(planOf(deletion("kept"), deletion("new")), Options{Files: []string{path}, Reason: "Why.", Prune: true})
		if unreadable != nil {
			require.Error(t, err)
			left, err := os.ReadFile(path)
			require.NoError(t, err)
			require.Equal(t, string(content), string(left))
			return
		}
		require.NoError(t, err)
		digests := map[string]bool{}
		for _, approval := range approvalsIn(t, path) {
			digests[approval.Digest()] = true
		}
		require.Equal(t, map[string]bool{"kept": true, "new": true}, digests)
	})
}
