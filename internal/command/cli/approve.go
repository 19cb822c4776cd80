package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/approve"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
)

type approveFlags struct {
	planFlags
	approve.Options
	reports []string
	format  *string
	on      time.Time
}

func newApproveCommand() *cobra.Command {
	f := approveFlags{on: time.Now()}
	cmd := &cobra.Command{
		Use:   "approve PLAN... --approvals FILE --reason TEXT",
		Short: "Write the approvals for the errors of some plans, or remove stale ones",
		Long: `Write the approvals for the errors of some plans, or remove stale ones.

It judges the plans as "holdfast check" does with the same flags, and adds an entry for each error
that has none. One entry covers a module call that is removed. The rest of the file stays as it is.
In place of plans, --report takes the JSON report of check or rehearse.

--prune removes the entries that cover nothing, so give it the plans of all that share the file.

Exit codes: 0 done, 1 could not run and wrote nothing, 2 something is left that it cannot approve or prune.`,
		Example: `  holdfast approve dev.plan prod.plan --approvals approvals.hcl --reason "Larger nodes for the shop."
  holdfast approve dev.plan prod.plan --approvals approvals.hcl --prune
  holdfast approve --report rehearsal.json --approvals approvals.hcl --reason "The pool is retired."`,
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Files, "approvals", nil, "`FILE` to write, which need not exist. If repeated, new entries go into the last")
	flags.StringVar(&f.Reason, "reason", "", "`TEXT` that says why the changes are wanted")
	flags.BoolVar(&f.Prune, "prune", false, "remove the entries that cover nothing in these plans")
	flags.BoolVar(&f.Strict, "strict", false, "approve warnings too")
	flags.StringArrayVar(&f.reports, "report", nil, "`FILE` with the JSON report of check or rehearse, in place of plans (repeatable)")
	dateFlag(cmd, &f.on, onUsage)
	f.format = formatFlag(cmd)
	for _, name := range []string{"azure", "policy", "on"} {
		cmd.MarkFlagsMutuallyExclusive("report", name)
	}
	return cmd
}

func (f *approveFlags) run(cmd *cobra.Command, paths []string) error {
	switch f.Reason = strings.TrimSpace(f.Reason); {
	case (len(paths) == 0) == (len(f.reports) == 0):
		return fmt.Errorf("name either plans or --report; usage: %s", cmd.UseLine())
	case len(f.Files) == 0 || slices.Contains(f.Files, "-") || slices.Contains(f.Files, ""):
		return errors.New("name the file to write, as in --approvals approvals.hcl")
	case f.Reason == "" && (!f.Prune || cmd.Flags().Changed("reason")):
		return errors.New("--reason is empty; write why the changes are wanted")
	}
	plans, err := f.plans(cmd, paths)
	if err != nil {
		return err
	}
	for _, plan := range plans {
		if plan.Err != nil {
			return fmt.Errorf("%s: %s; nothing was written", wording.Printable(plan.Name), plan.Failure())
		}
	}
	result, err := approve.Run(plans, f.Options)
	if err != nil {
		return err
	}
	return printOutcome(cmd.OutOrStdout(), *f.format, result, writing(result.Text), len(result.Left) > 0)
}

func (f *approveFlags) plans(cmd *cobra.Command, paths []string) (plans []report.Plan, err error) {
	if len(paths) > 0 {
		run, err := f.judge(cmd, paths, nil, f.on)
		return run.Plans, err
	}
	for _, path := range f.reports {
		content, err := readText(cmd, path, approve.MaxReportSize)
		if err != nil {
			return nil, fmt.Errorf("--report: %w", err)
		}
		read, err := approve.ReadReport(path, content)
		if err != nil {
			return nil, err
		}
		plans = append(plans, read...)
	}
	return plans, nil
}

var plainArgument = regexp.MustCompile(`^[\w./@:+-]+$`)

// approveCommand starts the command for a run's findings. Its reason is empty, so that it fails until someone writes one.
func approveCommand(approvals []string, arguments ...string) string {
	words := slices.Concat([]string{"holdfast", "approve"}, arguments)
	approvals = slices.DeleteFunc(slices.Clone(approvals), func(path string) bool { return path == "-" })
	if len(approvals) == 0 {
		approvals = []string{"approvals.hcl"}
	}
	for _, path := range approvals {
		words = append(words, "--approvals", path)
	}
	for i, word := range words {
		if !plainArgument.MatchString(word) {
			words[i] = wording.ShellQuote(wording.Printable(word))
		}
	}
	return strings.Join(words, " ") + " --reason ''"
}

// approveReport says how to approve a run whose command is not repeated: it is too long, or may hold a secret.
func approveReport(approvals []string, arguments ...string) report.Approving {
	return report.Approving{
		Lead:    "To accept what is meant, save this report with --out json=report.json, and run this with your reason:",
		Command: approveCommand(approvals, append([]string{"--report", "report.json"}, arguments...)...),
	}
}

// approving repeats the plans of a check that have something to approve, and the flags that decide their findings.
func (f *checkFlags) approving(cmd *cobra.Command, run report.Run) report.Approving {
	const mostPlans = 50
	var arguments, strict []string
	for _, plan := range run.Plans {
		if path := plan.Name; plan.NeedsApproval(f.strict) {
			if path == standardInputName {
				path = "-"
			} else if strings.HasPrefix(path, "-") {
				path = "./" + path
			}
			arguments = append(arguments, path)
		}
	}
	if f.strict {
		strict = []string{"--strict"}
	}
	if len(arguments) > mostPlans {
		return approveReport(f.approvals, strict...)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "engine", "dir":
			arguments = append(arguments, "--"+flag.Name, flag.Value.String())
		case "on":
			arguments = append(arguments, "--on", f.on.Format(time.DateOnly))
		}
	})
	for _, path := range *f.azure {
		arguments = append(arguments, "--azure", path)
	}
	for _, path := range *f.policies {
		arguments = append(arguments, "--policy", path)
	}
	return report.Approving{Lead: "To accept what is meant, run this with your reason:", Command: approveCommand(f.approvals, append(arguments, strict...)...)}
}
