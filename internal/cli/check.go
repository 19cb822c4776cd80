package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/planfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

type checkFlags struct {
	format, engine, colour *string
	approvals, outputs     []string
	dir, on                string
	strict, noColour       bool
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check PLAN...",
		Short: "Say what a plan destroys or disrupts, what Azure will refuse, and the edit that avoids it",
		Long: `Say what a plan destroys or disrupts, what Azure will refuse, and the edit that avoids it.

A PLAN is the file from "terraform plan -out", or its JSON from "terraform show -json"; - is
standard input. It may come from any stack. Several plans give one report.
Azure's versions, VM sizes and retirements are as of ` + catalogue.Date.Format(time.DateOnly) + `.

Exit codes: 0 safe, 1 a plan could not be judged, 2 findings.`,
		Example: `  terraform plan -out=tfplan; holdfast check tfplan
  terraform show -json tfplan | holdfast check - --approvals approvals.hcl
  holdfast check stacks/*/plan.json --format markdown --out junit=check.xml`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("name a plan, or - for standard input; usage: %s", cmd.UseLine())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args) },
	}
	flags.format = choiceFlag(cmd, "format", "output format", report.Formats...)
	flags.engine = engineFlag(cmd)
	flags.colour = choiceFlag(cmd, "color", "colour the text; auto does on a terminal, unless NO_COLOR is set", "auto", "always", "never")
	cmd.Flags().BoolVar(&flags.noColour, "no-color", false, "the same as --color never")
	cmd.Flags().StringArrayVar(&flags.approvals, "approvals", nil, "`FILE` of reviewed changes to accept (repeatable)")
	cmd.Flags().StringArrayVar(&flags.outputs, "out", nil, "also write the report as `FORMAT=FILE` (repeatable)")
	cmd.Flags().StringVar(&flags.dir, "dir", "", "initialised `FOLDER` to convert a binary plan in (default: the plan's, else the current one)")
	cmd.Flags().StringVar(&flags.on, "on", "", "judge Azure's support windows and retirements on `DATE`, as YYYY-MM-DD (default: today)")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit 2 on warnings too")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	inputs := slices.Concat(paths, f.approvals)
	outputs, err := parseReportFiles(f.outputs, inputs)
	if err != nil {
		return err
	}
	if slices.Contains(paths, "-") && slices.Contains(f.approvals, "-") {
		return errors.New("standard input cannot hold both a plan and the approvals; put one in a file")
	}
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		// The heap is mostly the plan's text, which costs nothing to scan and should not double.
		defer debug.SetGCPercent(debug.SetGCPercent(40))
	}
	opener := planfile.Opener{Engine: *f.engine, Dir: f.dir, Stdin: standardInput(cmd)}
	run := judgePlans(cmd.Context(), opener, paths, options)
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	run.Strict = f.strict
	return f.publish(cmd, run, outputs)
}

func (f *checkFlags) options(cmd *cobra.Command) (plancheck.Options, error) {
	options := plancheck.Options{ApprovalKey: []byte(os.Getenv("HOLDFAST_APPROVAL_KEY")), On: time.Now()}
	if cmd.Flags().Changed("on") {
		var err error
		if options.On, err = catalogue.ParseDate(f.on); err != nil {
			return options, fmt.Errorf("--on: %w", err)
		}
	}
	for _, path := range f.approvals {
		content, err := readText(cmd, path, plancheck.MaxApprovalsSize)
		if err != nil {
			return options, fmt.Errorf("--approvals: %w", err)
		}
		approvals, err := plancheck.ParseApprovals(path, content)
		if err != nil {
			return options, err
		}
		options.Approvals = append(options.Approvals, approvals...)
	}
	return options, nil
}

// judgePlans sorts the plans by name, so that the report does not depend on how they were listed.
func judgePlans(ctx context.Context, opener planfile.Opener, paths []string, options plancheck.Options) report.Run {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	run := report.Run{Plans: make([]report.Plan, len(paths))}
	reports := make([]plancheck.Report, len(paths))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		workers.Go(func() error {
			plan, err := opener.Read(ctx, path)
			if err == nil {
				reports[i] = plancheck.Check(plan, options)
			}
			if path == "-" {
				path = "standard input"
			}
			run.Plans[i] = report.Plan{Name: path, Report: reports[i], Err: err}
			return err
		})
	}
	// An approval may be meant for the plan that could not be read.
	if workers.Wait() == nil {
		run.Stale = plancheck.StaleApprovals(options.Approvals, reports...)
	}
	return run
}

func (f *checkFlags) publish(cmd *cobra.Command, run report.Run, outputs []reportFile) error {
	// For a single plan, the error on stderr is all that there is to say to a person.
	if *f.format != "text" || len(run.Plans) > 1 || run.Plans[0].Err == nil {
		if err := run.Write(cmd.OutOrStdout(), *f.format, f.terminal(cmd.OutOrStdout())); err != nil {
			return err
		}
	}
	for _, plan := range run.Plans {
		if plan.Err != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "error: %s: %v\n", plancheck.Printable(plan.Name), plan.Err)
		}
	}
	for _, output := range outputs {
		if err := output.write(run); err != nil {
			return err
		}
	}
	return map[report.Status]error{report.Findings: exitFindings, report.Unreadable: exitCouldNotRun}[run.Status()]
}

func (f *checkFlags) terminal(out io.Writer) report.Terminal {
	var terminal report.Terminal
	if file, isFile := out.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		terminal.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		// Without a size the width is 0, and lines stay unbroken.
		terminal.Width, _, _ = term.GetSize(int(file.Fd()))
	}
	terminal.Colour = !f.noColour && (*f.colour == "always" || *f.colour == "auto" && terminal.Colour)
	return terminal
}
