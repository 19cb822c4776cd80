package report

import (
	"bufio"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// maxMarkdown leaves room under the 65,536 characters of a GitHub comment.
const maxMarkdown = 60_000

// page drops the blocks that do not fit, and counts them.
type page struct {
	out        *bufio.Writer
	used, left int
}

func (p *page) add(block func() string) {
	// One huge block may be dropped while small ones still fit, but the search has to end.
	const attempts = 10
	if p.left < attempts {
		if text := block() + "\n\n"; p.used+len(text) <= maxMarkdown {
			p.used += len(text)
			fmt.Fprint(p.out, text)
			return
		}
	}
	p.left++
}

func (r Run) writeMarkdown(out *bufio.Writer) {
	p := &page{out: out}
	p.add(func() string { return "## Holdfast: " + strings.ToLower(r.headline()) })
	p.add(func() string { return capitalise(r.tally()) })
	for _, note := range r.Notes() {
		p.add(func() string { return note })
	}
	if r.needsApproval() {
		p.add(func() string { return prose(r.Approving.Lead) + "\n\n" + fenced("sh", r.Approving.Command) })
	}
	r.Audit.addTable(p)
	// The worst come first, so that a cut falls on what matters least.
	for _, status := range []Status{Unreadable, Findings, Incomplete, Safe} {
		for _, plan := range r.Plans {
			if r.statusOf(plan) == status && !r.passesOver(plan) {
				r.addPlan(p, plan)
			}
		}
	}
	if r.isFleet() && len(r.Stale) > 0 {
		p.add(func() string { return "### Approvals" })
	}
	for _, finding := range r.Stale {
		p.add(func() string { return markdownFinding(finding) })
	}
	if p.left > 0 {
		fmt.Fprintf(out, "**%d more entries do not fit in a comment.** The text and JSON formats have them all.\n", p.left)
	}
}

func (r Run) addPlan(p *page, plan Plan) {
	if r.isFleet() {
		p.add(func() string { return "### " + codeSpan(wording.Printable(plan.Name)) + ": " + r.outcome(plan) })
	}
	if plan.Err != nil {
		p.add(func() string { return fenced("text", plan.Failure()) })
	}
	if plan.conclusion != "" {
		p.add(func() string { return prose(plan.conclusion) })
	}
	found := plan.contents()
	notes := slices.IndexFunc(found.Findings, func(f plancheck.Finding) bool { return f.Severity == plancheck.SeverityNote })
	if notes < 0 {
		notes = len(found.Findings)
	}
	for _, finding := range found.Findings[:notes] {
		p.add(func() string { return markdownFinding(finding) })
	}
	if len(plan.Report.Unjudged) > 0 {
		p.add(func() string { return "#### Not judged\n\n" + fenced("text", plan.unjudgedText()) })
	}
	if plan.steps != "" {
		p.add(func() string { return fenced("text", plan.steps) })
	}
	for _, finding := range found.Findings[notes:] {
		p.add(func() string { return markdownFinding(finding) })
	}
	for _, route := range found.Routes {
		p.add(func() string { return fenced("text", strings.TrimSpace(route.Text())) })
	}
}

// maxListed bounds a section's lines: a resource group can take thousands of resources with it.
const maxListed = 25

func atMost(lines []string) []string {
	if len(lines) > maxListed {
		return append(lines[:maxListed:maxListed], fmt.Sprintf("and %d more lines", len(lines)-maxListed))
	}
	return lines
}

func markdownFinding(f plancheck.Finding) string {
	title := prose(wording.Printable(f.Summary))
	if f.Address != "" {
		title = codeSpan(wording.Printable(f.Address)) + " " + title
	}
	var list []string
	parts := f.Parts()
	for _, section := range parts.Sections {
		lines := atMost(strings.Split(printableLines(section.Text), "\n"))
		for i, line := range lines {
			lines[i] = prose(line)
			if section.Label == "change" {
				lines[i] = codeSpan(line)
			}
		}
		list = append(list, "- **"+capitalise(section.Label)+":** "+strings.Join(lines, "<br>"))
	}
	blocks := []string{fmt.Sprintf("#### %s: %s (%s)", capitalise(string(f.Severity)), title, f.Rule), strings.Join(list, "\n")}
	if parts.Snippet != "" {
		blocks = append(blocks, fenced("hcl", parts.Snippet))
	}
	return strings.Join(blocks, "\n\n")
}

var plainWord = regexp.MustCompile(`^\(?(\pL+(['-]\pL+)*|\d+)\)?[.,:;]?$`)

// prose puts whatever is not a plain word into a code span. Backslashes would stop markup, but
// not the mentions, issue links and bare URLs that a code host finds in rendered text.
func prose(line string) string {
	var parts, code []string
	flush := func() {
		span := strings.TrimSpace(strings.Join(code, " "))
		if bare := strings.TrimRight(span, ".,:;"); bare != "" {
			parts = append(parts, codeSpan(bare)+span[len(bare):])
		} else if span != "" {
			parts = append(parts, codeSpan(span))
		}
		code = nil
	}
	quoted := false
	words := strings.Split(line, " ")
	for i, word := range words {
		inAssignment := slices.Contains(words[max(0, i-1):min(len(words), i+2)], "=")
		if !quoted && !inAssignment && plainWord.MatchString(word) {
			flush()
			parts = append(parts, word)
			continue
		}
		code = append(code, word)
		quoted = quoted != ((strings.Count(word, `"`)-strings.Count(word, `\"`))%2 == 1)
	}
	flush()
	return strings.Join(parts, " ")
}

// ticks returns a run of backticks that is longer than any in text.
func ticks(text string, atLeast int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}

func codeSpan(text string) string {
	mark := ticks(text, 1)
	if len(mark) > 1 {
		text = " " + text + " "
	}
	return mark + text + mark
}

func fenced(language, text string) string {
	mark := ticks(text, 3)
	return mark + language + "\n" + text + "\n" + mark
}

func capitalise(words string) string { return strings.ToUpper(words[:1]) + words[1:] }
