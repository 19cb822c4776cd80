package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

type junitTotals struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  *lazyText     `xml:"system-out"`
}

type junitProblem struct {
	Message string   `xml:"message,attr"`
	Type    string   `xml:"type,attr"`
	Details lazyText `xml:",chardata"`
}

// lazyText is made as it is written, so that a large report is never in memory all at once.
type lazyText func() string

func (l lazyText) MarshalText() ([]byte, error) { return []byte(l()), nil }

// writeJUnit gives each plan a suite, with a case for reading it and one for each finding.
func (r Run) writeJUnit(out *bufio.Writer) error {
	document := junitSuites{Name: "holdfast " + r.wording().command}
	for _, plan := range r.Plans {
		found := plan.contents()
		read := junitCase{Name: "the " + r.wording().input + " can be judged", Output: new(lazyText(func() string {
			lines := plan.Report.Notes()
			if r.Rehearsal {
				lines = []string{plan.conclusion, plan.steps}
			} else if r.Audit == nil {
				lines = append([]string{plan.Report.Summary.String()}, lines...)
			}
			if len(plan.Report.Unjudged) > 0 {
				lines = append(lines, "Not judged:", plan.unjudgedText())
			}
			for _, route := range found.Routes {
				lines = append(lines, route.Text())
			}
			if plan.NeedsApproval(r.Strict) {
				lines = append(lines, r.HowToApprove())
			}
			return strings.Join(lines, "\n")
		}))}
		if plan.Err != nil {
			read.Output, read.Error = nil, &junitProblem{Message: plan.Failure(), Type: string(kindOf(plan.Err)), Details: plan.Failure}
		} else if r.statusOf(plan) == Incomplete {
			read.Error = &junitProblem{Message: "a part could not be judged", Type: string(Incomplete), Details: plan.unjudgedText}
		}
		document.add(plan.Name, append([]junitCase{read}, r.junitCases(found.Findings)...))
	}
	if len(r.Stale) > 0 {
		document.add("approvals", r.junitCases(r.Stale))
	}
	fmt.Fprint(out, xml.Header)
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	err := encoder.Encode(document)
	fmt.Fprintln(out)
	return err
}

func (r Run) junitCases(findings []plancheck.Finding) []junitCase {
	cases := make([]junitCase, len(findings))
	for i, finding := range findings {
		title := wording.Printable(finding.Title())
		text := lazyText(func() string { return findings[i].Parts().Text() })
		cases[i].Name = title + " [" + string(finding.Rule) + "]"
		if finding.Fails(r.Strict) {
			cases[i].Failure = &junitProblem{Message: title, Type: string(finding.Rule), Details: text}
		} else {
			cases[i].Output = &text
		}
	}
	return cases
}

func (d *junitSuites) add(name string, cases []junitCase) {
	suite := junitSuite{Name: wording.Printable(name), Cases: cases}
	for i, testCase := range cases {
		cases[i].Class = suite.Name
		suite.count(testCase)
		d.count(testCase)
	}
	d.Suites = append(d.Suites, suite)
}

func (t *junitTotals) count(testCase junitCase) {
	t.Tests++
	if testCase.Failure != nil {
		t.Failures++
	}
	if testCase.Error != nil {
		t.Errors++
	}
}
