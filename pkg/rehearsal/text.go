package rehearsal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// textWidth is the column at which the prose of a finding is wrapped.
const textWidth = 110

// These keep a list from pushing the rest off the screen, or out of its sentence.
const mostListed, mostNamed = 8, 3

// Text renders the result as `holdfast rehearse` prints it.
func (r *Result) Text() string { return r.text(false) }

// VerboseText is Text with every change, write, stand-in and omission.
func (r *Result) VerboseText() string { return r.text(true) }

func (r *Result) text(verbose bool) string {
	blocks := []string{r.headline() + "\n"}
	for _, finding := range r.Findings() {
		blocks = append(blocks, finding.Parts().Wrapped(textWidth))
	}
	if len(r.Unjudged) > 0 {
		blocks = append(blocks, section("Not judged:", r.Unjudged))
	}
	blocks = append(blocks, r.Steps(verbose))
	switch {
	case verbose:
		blocks = append(blocks, lines(r.Notes, func(note plancheck.Finding) string { return note.Parts().Wrapped(textWidth) })...)
	case len(r.Notes) == 1:
		note := r.Notes[0]
		note.Remedy, note.Snippet = "", ""
		blocks = append(blocks, note.Parts().Wrapped(textWidth))
	case len(r.Notes) > 1:
		blocks = append(blocks, section("Notes on what the change has not brought about, which --verbose explains:", firstOf(lines(r.Notes, plancheck.Finding.Title), mostListed)))
	}
	return strings.Join(append(blocks, r.Conclusion()+"\n"), "\n")
}

func firstOf(lines []string, most int) []string {
	if len(lines) > most+1 {
		return append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return lines
}

func section(heading string, lines []string) string {
	if len(lines) == 0 {
		return heading + "\n"
	}
	return heading + "\n" + wording.Indent(strings.Join(lines, "\n"), "  ", "  ") + "\n"
}

// Steps is the part of the text that tells what the plans and the apply did, and what they rest on.
func (r *Result) Steps(verbose bool) string {
	var out strings.Builder
	step := func(heading string, lines []string) {
		if !verbose {
			lines = firstOf(lines, mostListed)
		}
		out.WriteString(section(heading, lines))
	}
	list := func(heading string, lines []string) {
		if len(lines) > 0 {
			step(heading, lines)
		}
	}
	// Where all went well, these are only counted.
	detail := func(lines []string) []string {
		if verbose || r.Verdict != Safe {
			return lines
		}
		return nil
	}
	if r.Plan.Error != "" {
		return "Plan: failed, so nothing was applied\n"
	}
	step(fmt.Sprintf("Plan (%s): %s", r.versions(), r.Plan.headline()), r.Plan.lines())
	list("Changes to what is left out:", detail(lines(r.LeftOutChanges, func(c LeftOutChange) string {
		return Change{Address: c.Address, Action: c.Action}.String()
	})))
	if r.Apply != nil {
		step("Apply: "+r.Apply.headline(plancheck.Report{Findings: r.Notes}.ByRule(RuleApplyFailed) != nil), detail(r.Apply.lines()))
	}
	if r.SecondPlan != nil {
		step("Second plan: "+r.SecondPlan.headline(), detail(r.SecondPlan.lines()))
	}
	simulated := slices.DeleteFunc(slices.Clone(r.CouldNotRun), func(f Failure) bool { return !f.Simulated })
	list("Could not run, and left out with all that depends on it:", detail(lines(simulated, r.describeFailure)))
	list("Not simulated:", detail(r.NotSimulated))
	if r.Unread != nil {
		out.WriteString(section("In the Terragrunt unit, and not followed:", lines(r.Unread, Omission.String)))
	}
	for _, note := range r.Plan.Notes() {
		step(note, nil)
	}
	if slices.ContainsFunc(r.LeftOut, func(o Omission) bool { return strings.HasPrefix(o.Why, sandbox.AzapiMissing) }) {
		step("azapi could not be installed, so its blocks are left out. To run them, make terraform init find that provider.", nil)
	}
	const standIns = " (give a real value with --assume ADDRESS=VALUE):"
	if verbose {
		list("Only stored, because the simulator does not know the rules of their types:", r.OnlyStored)
		list("Stand-ins"+standIns, lines(r.StandIns, describeStandIn))
		list("Left out:", r.leftOutLines())
		return out.String()
	}
	list("Stand-ins that the verdict rests on"+standIns, firstOf(lines(r.decisive(), describeStandIn), mostNamed))
	var counts []string
	if n := len(r.LeftOut); n > 0 {
		counts = append(counts, "left out "+wording.Count(n, "part")+" of the stack")
	}
	if n := len(r.StandIns); n > 0 {
		counts = append(counts, "used "+wording.Count(n, "stand-in"))
	}
	if counts != nil {
		step("The run "+strings.Join(counts, " and ")+", which --verbose lists.", nil)
	}
	return out.String()
}

func (r *Result) versions() string {
	const azurerm = "hashicorp/azurerm"
	before, after := r.OldProviders[azurerm], r.Providers[azurerm]
	switch {
	case after == "":
		return r.Engine
	case before != "" && before != after:
		return fmt.Sprintf("%s, azurerm %s -> %s", r.Engine, before, after)
	}
	return r.Engine + ", azurerm " + after
}

func (p *Plan) headline() string {
	switch {
	case p.Error != "":
		return "failed"
	case p.Stopped:
		return "stopped"
	case p.ByRule(RulePlanFailed) != nil:
		return "failed in part"
	case len(p.Changes) == 0:
		return "empty"
	}
	// Only what holds something counts here; the list below mentions the rest.
	var counts plancheck.Summary
	actions := map[plancheck.Action]int{}
	for _, change := range p.Changes {
		if change.Minor() {
			continue
		}
		actions[change.Action]++
		if change.MovedFrom != "" {
			counts.Move++
		}
		if change.Imported {
			counts.Import++
		}
	}
	counts.Create, counts.Update, counts.Forget = actions[plancheck.Create], actions[plancheck.Update], actions[plancheck.Forget]
	losses := fmt.Sprintf("%d to replace, %d to delete", actions[plancheck.Replace], actions[plancheck.Delete])
	if counts == (plancheck.Summary{}) {
		return losses
	}
	return losses + ", " + counts.String()
}

// lines lists the changes to resources that hold something. A stopped plan's are not the whole
// story.
func (p *Plan) lines() []string {
	var changes, minor []string
	// What is lost comes first, since a long list is cut.
	rank := func(c Change) int {
		return slices.Index([]plancheck.Action{plancheck.Update, plancheck.Delete, plancheck.Replace}, c.Action)
	}
	for _, change := range slices.SortedStableFunc(slices.Values(p.Changes), func(a, b Change) int { return rank(b) - rank(a) }) {
		if change.Minor() {
			minor = append(minor, change.String())
		} else {
			changes = append(changes, change.String())
		}
	}
	switch {
	case p.Stopped:
		return nil
	case changes == nil:
		return minor
	case minor != nil:
		changes = append(changes, "and "+wording.Count(len(minor), "change")+" to outputs, data sources or bookkeeping such as terraform_data")
	}
	return changes
}

func (a *Apply) headline(failedBefore bool) string {
	outcome := "succeeded"
	if len(a.Errors) > 0 {
		outcome = "failed"
	} else if failedBefore {
		outcome = "failed only where the old code's did"
	}
	if len(a.Writes) == 0 {
		return outcome + ", and wrote nothing to Azure"
	}
	return outcome + ", with " + wording.Count(len(a.Writes), "write") + " to Azure"
}

// idNoise is the part of an id that a reader does not need to recognise the resource.
var idNoise = regexp.MustCompile(`(?i)^/subscriptions/[^/]+/(resourceGroups/)?|providers/Microsoft\.[^/]+/`)

func shortID(id string) string { return idNoise.ReplaceAllString(id, "") }

func (a *Apply) lines() []string {
	var lines []string
	for i, write := range a.Writes {
		line := fmt.Sprintf("%d. %s %s", i+1, write.Method, shortID(write.ID))
		if write.Error != "" {
			line += " (refused: " + write.Error + ")"
		} else if write.Echoed {
			line += " (stored as sent)"
		}
		lines = append(lines, line)
	}
	return lines
}

// leftOutLines gives one line to the outputs that follow from an omission, of which a module has dozens.
func (r *Result) leftOutLines() []string {
	var list, reasons []string
	outputs := map[string][]string{}
	for _, omission := range r.LeftOut {
		if !strings.HasPrefix(omission.What, "output.") || !strings.HasPrefix(omission.Why, sandbox.Dependant) {
			list = append(list, omission.String())
			continue
		}
		if outputs[omission.Why] == nil {
			reasons = append(reasons, omission.Why)
		}
		outputs[omission.Why] = append(outputs[omission.Why], omission.What)
	}
	for _, why := range reasons {
		list = append(list, some(outputs[why])+": left out with "+strings.TrimPrefix(why, sandbox.Dependant))
	}
	return list
}

func describeStandIn(standIn StandIn) string {
	line := standIn.Address
	if strings.HasPrefix(standIn.Value, "ssh-rsa ") && standIn.Source == sandbox.MadeUp {
		line += " = a public key whose private key nobody has"
	} else if standIn.Value != "" {
		line += " = " + standIn.Value
	}
	line += map[sandbox.Source]string{sandbox.FromState: " (as in the state)", sandbox.Assumed: " (assumed)"}[standIn.Source]
	if standIn.Why != "" {
		line += ": " + standIn.Why
	}
	if len(standIn.Deployed) > 0 {
		line += "\n  deployed, and depending on it: " + some(standIn.Deployed)
	}
	return line
}

func (r *Result) describeFailure(f Failure) string {
	text := f.Error
	if !strings.Contains(text, f.Address) {
		text = f.Address + ": " + text
	}
	if len(r.StandIns) > 0 && !strings.Contains(text, armsim.CodeNotSimulated) {
		text += "\nIf a stand-in is the cause, give its real value with --assume."
	}
	return strings.ReplaceAll(text, "\n", "\n  ")
}

func lines[T, Line any](items []T, spell func(T) Line) []Line {
	var list []Line
	for _, item := range items {
		list = append(list, spell(item))
	}
	return list
}

// some names the first few of a list.
func some(names []string) string {
	if len(names) > mostNamed+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
	}
	return strings.Join(names, ", ")
}
