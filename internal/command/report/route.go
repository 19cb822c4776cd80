package report

import (
	"fmt"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Route is the applies that take a cluster to a version. A cluster that is there has no steps.
type Route struct {
	Address string `json:"address"`
	From    string `json:"from"`
	To      string `json:"to"`
	Steps   []Step `json:"steps"`
}

// Step is one apply.
type Step struct {
	Summary string `json:"summary"`
	// Command runs before the edits, for a change that azurerm cannot make.
	Command string `json:"command,omitempty"`
	Edits   []Edit `json:"edits"`
	// Reimages names the pools whose nodes Azure renews.
	Reimages []string `json:"reimages"`
	// AtOnce is set if all those pools are reimaged at the same time.
	AtOnce bool `json:"at_once"`
	// Blockers are the findings that stop this step from outside the code, and no earlier one.
	Blockers []Blocker `json:"blockers,omitempty"`
}

// Blocker names a finding.
type Blocker struct {
	Rule    plancheck.Rule `json:"rule"`
	Address string         `json:"address"`
	Summary string         `json:"summary"`
}

// BlockerOf is the name of that finding.
func BlockerOf(f plancheck.Finding) Blocker { return Blocker{f.Rule, f.Address, f.Summary} }

func (b Blocker) String() string { return b.Address + " " + b.Summary + " (" + string(b.Rule) + ")" }

// Edit sets an input of the module call, or an argument of the resource, at Address. Value is HCL.
type Edit struct {
	Address string `json:"address"`
	Name    string `json:"name"`
	Value   string `json:"value"`
}

func (r Route) title() string {
	return fmt.Sprintf("Route for %s from %s to %s", wording.Printable(r.Address), r.From, r.To)
}

// Text numbers the steps.
func (r Route) Text() string {
	if len(r.Steps) == 0 {
		return r.title() + ": nothing to do.\n"
	}
	lines := []string{r.title() + ". Apply each step before the next:"}
	for _, step := range r.Steps {
		for _, blocker := range step.Blockers {
			if len(lines) == 1 {
				lines = append(lines, "  0. First clear what is in the way. Its finding says how.")
			}
			lines = append(lines, "     "+blocker.String())
		}
	}
	for i, step := range r.Steps {
		lines = append(lines, fmt.Sprintf("%3d. %s", i+1, step.Summary), "     "+step.Nodes())
		if step.Command != "" {
			lines = append(lines, "     First run: "+step.Command)
		}
		for j, edit := range step.Edits {
			if j == 0 || edit.Address != step.Edits[j-1].Address {
				lines = append(lines, "     In "+edit.Address+", set:")
			}
			lines = append(lines, "       "+edit.Name+" = "+edit.Value)
		}
	}
	for i, line := range lines {
		lines[i] = wording.Printable(line)
	}
	return strings.Join(lines, "\n") + "\n"
}

// Nodes says what the step does to them.
func (s Step) Nodes() string {
	switch {
	case len(s.Reimages) == 0:
		return "No node is reimaged."
	case s.AtOnce:
		return "This reimages the nodes of every pool at once."
	}
	return "This reimages the nodes of " + strings.Join(s.Reimages, ", ") + ", a few at a time."
}
