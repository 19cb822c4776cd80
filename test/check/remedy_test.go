package check

import (
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/follow"
)

var (
	azCommand    = regexp.MustCompile(`(?m)run: az aks update (.*)$`)
	stateCommand = regexp.MustCompile(`(?m)run: terraform (untaint|state rm) '(.*)'$`)
)

// runAz runs the remedy's command on the simulator, and reports whether there was one.
func runAz(w *world, remedy string) bool {
	w.t.Helper()
	match := azCommand.FindStringSubmatch(remedy)
	if match == nil {
		return false
	}
	words := strings.Fields(match[1])
	for i, word := range words {
		words[i] = strings.Replace(word, "NEW_KEY_FILE", bob.Canonical, 1)
	}
	require.NoError(w.t, w.azure.AzAKSUpdate(words...), remedy)
	return true
}

// obey has holdfast fix write a finding's edits before the next plan. A remedy without any must be a command, which it runs.
func obey(w *world, finding plancheck.Finding) {
	w.t.Helper()
	if len(finding.Edits) > 0 {
		w.obeyed = append(w.obeyed, finding)
	} else if match := stateCommand.FindStringSubmatch(finding.Remedy); match != nil {
		w.stack.Run(append(strings.Fields(match[1]), match[2])...)
	} else if !runAz(w, finding.Remedy) {
		w.t.Errorf("the remedy has no edit and no command:\n%s", finding.Parts().Text())
	}
}

// writeEdits runs fix for all the findings that are to be obeyed.
func (w *world) writeEdits() {
	w.t.Helper()
	if len(w.obeyed) == 0 {
		return
	}
	dir := scratch.Dir(w.t, map[string]string{"main.tf": w.String(), "child/main.tf": readFile(w.t, "testdata/child.tf")})
	follow.Edits(w.t, dir, w.planned.JSON(), w.obeyed...)
	files := scratch.Read(w.t, dir)
	w.file, w.obeyed = w.parse(files["main.tf"]+"\n"+files["moved.tf"]), nil
}
