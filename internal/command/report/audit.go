package report

import (
	"bufio"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

// Audit is the table that an audit's report starts with. Days are written as YYYY-MM-DD, and are
// empty where the catalogue does not know them.
type Audit struct {
	On string
	// Clusters has the most urgent first.
	Clusters []Cluster
}

// Cluster is a cluster's part of the table.
type Cluster struct {
	State           string `json:"state"`
	Address         string `json:"address"`
	Name            string `json:"name"`
	Version         string `json:"version"`
	LongTermSupport bool   `json:"long_term_support"`
	SupportEnds     string `json:"support_ends"`
	// Due is the first day on which support ends for anything that it uses, and What names that.
	Due   string `json:"due"`
	What  string `json:"what"`
	Pools []Pool `json:"pools"`
}

// Pool is a row below its cluster's. Skew counts the minor versions that it is behind.
type Pool struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	SupportEnds string `json:"support_ends"`
	Skew        int    `json:"skew"`
}

func (a *Audit) scope() string {
	return fmt.Sprintf(" %s, on %s.", wording.Count(len(a.Clusters), "cluster"), a.On)
}

// passesOver is true of an audited state about which the table says all.
func (r Run) passesOver(plan Plan) bool {
	return r.Audit != nil && plan.Err == nil && plan.shelved == nil && len(plan.Report.Findings)+len(plan.Routes)+len(plan.Report.Unjudged) == 0
}

var columns = []string{"Cluster or pool", "Version", "Support ends", "Skew", "First due", "What is due", "State"}

func (c Cluster) rows() [][]string {
	known := func(text string) string { return cmp.Or(wording.Printable(text), "unknown") }
	version := known(c.Version)
	if c.LongTermSupport {
		version += " LTS"
	}
	rows := [][]string{{known(c.Name), version, known(c.SupportEnds), "", c.Due, wording.Printable(c.What), known(c.State)}}
	for _, p := range c.Pools {
		rows = append(rows, []string{"  " + known(p.Name), known(p.Version), known(p.SupportEnds), strconv.Itoa(p.Skew), "", "", ""})
	}
	return rows
}

func (a *Audit) writeTable(out *bufio.Writer) {
	if a == nil || len(a.Clusters) == 0 {
		return
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(columns, "\t"))
	for _, c := range a.Clusters {
		for _, row := range c.rows() {
			fmt.Fprintln(table, strings.Join(row, "\t"))
		}
	}
	// A strings.Builder takes every write.
	_ = table.Flush()
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
	fmt.Fprintln(out)
}

// maxTableRows leaves most of a comment to the findings.
const maxTableRows = 150

func (a *Audit) addTable(p *page) {
	if a == nil || len(a.Clusters) == 0 {
		return
	}
	lines := []string{"| " + strings.Join(columns, " | ") + " |", strings.Repeat("|---", len(columns)) + "|"}
	for i, c := range a.Clusters {
		if len(lines) > maxTableRows {
			lines = append(lines, fmt.Sprintf("\n%d less urgent clusters are not shown.", len(a.Clusters)-i))
			break
		}
		for j, row := range c.rows() {
			for k, cell := range row {
				if cell != "" {
					row[k] = strings.ReplaceAll(codeSpan(strings.TrimSpace(cell)), "|", `\|`)
				}
			}
			if j > 0 {
				row[0] = "pool " + row[0]
			}
			lines = append(lines, "| "+strings.Join(row, " | ")+" |")
		}
	}
	p.add(func() string { return strings.Join(lines, "\n") })
}
