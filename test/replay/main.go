// Command replay sends recorded Azure requests to the simulator, and counts the fields of the
// recorded responses that come back the same.
//
//	go run ./test/replay [-v] FOLDER
//
// A recording is a JSON file with request_path, api_version, request, status, response and source.
// Each request goes to a fresh simulator, and the resource is read back. An update starts from the
// recorded response to its creation, a pool gets a default cluster, and a masked key is replaced by
// a valid one. A field is a scalar, an empty list or an empty object, and must match exactly.
// Generated ids and host names, ETags and times are left out.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// goal is the share of the fields that must match.
const goal = 96.0

func main() {
	verbose := flag.Bool("v", false, "list every field that differs")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: go run ./test/replay [-v] FOLDER")
		os.Exit(1)
	}
	total, err := report(os.Stdout, flag.Arg(0), *verbose)
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
	if total.percent() < goal {
		fmt.Fprintf(os.Stderr, "under the goal of %.0f%%; -v lists the differences\n", goal)
		os.Exit(2)
	}
}

func report(out io.Writer, dir string, verbose bool) (score, error) {
	recordings, err := readRecordings(dir)
	if err != nil {
		return score{}, err
	}
	var total, untold score
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "recording\tmatched\tof\t\trandom\tunrecorded")
	row := func(name string, s score) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%.1f%%\t%d\t%d\n", name, s.matched, s.compared, s.percent(), s.random, s.unrecorded)
	}
	for _, r := range recordings {
		simulated, err := replay(r, recordings, r.onItsDay())
		today, todayErr := replay(r, recordings, armsim.Options{})
		if err := cmp.Or(err, todayErr); err != nil {
			return score{}, fmt.Errorf("%s: %w", r.name, err)
		}
		s := compare(r, simulated)
		row(r.name, s)
		total.add(s)
		untold.add(compare(r, today))
	}
	row("all", total)
	err = table.Flush()
	fmt.Fprintf(out, "Of the fields that do not just repeat the request, %d of %d match.\n", total.filledMatched, total.filled)
	fmt.Fprintf(out, "Without being told each day's default Kubernetes version, the simulator matches %.1f%%.\n", untold.percent())
	if verbose {
		for _, difference := range total.differences {
			fmt.Fprintln(out, difference)
		}
	}
	return total, err
}
