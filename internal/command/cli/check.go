package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/planfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

type checkFlags struct {
	reportFlags
	planFlags
	approvals []string
}

// planFlags say how plans are read and judged. check and approve share them, so that both find the same.
type planFlags struct {
	engine          *string
	azure, policies *[]string
	dir             string
	// judged may take each plan that has been judged. It is called concurrently.
	judged func(path string, plan *plancheck.Plan, judged *report.Plan)
}

func (f *planFlags) register(cmd *cobra.Command) {
	f.engine, f.azure, f.policies = engineFlag(cmd), snapshotsFlag(cmd), policyFlag(cmd)
	cmd.Flags().StringVar(&f.dir, "dir", "", "initialised `FOLDER` to convert a binary plan in, and to find lines in for github (default: the plan's, else the current one)")
}

func snapshotsFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("azure", nil, "snapshot `FILE` with live facts such as quota and locks, and with what azapi's bodies leave out. If repeated, each plan gets its own")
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
  terraform show -json tfplan | holdfast check - --policy policy.hcl --approvals approvals.hcl
  holdfast check stacks/*/plan.json --format markdown --out junit=check.xml`,
		Args: someInputs("plan"),
		RunE: flags.run,
	}
	flags.reportFlags.register(cmd)
	flags.planFlags.register(cmd)
	cmd.Flags().StringArrayVar(&flags.approvals, "approvals", nil, "`FILE` of reviewed changes to accept (repeatable)")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	outputs, err := parseReportFiles(f.outputs, slices.Concat(paths, f.approvals, *f.policies, *f.azure))
	if err != nil {
		return err
	}
	if *f.format == "github" || slices.ContainsFunc(outputs, func(out reportFile) bool { return out.format == "github" }) {
		f.judged = f.addPositions
	}
	// The plans are garbage once they are judged, and writing the report should reuse their memory.
	defer collectEarly()()
	run, err := f.judge(cmd, paths, f.approvals, f.on)
	if err != nil {
		return err
	}
	run.Approving = f.approving(cmd, run)
	return f.publish(cmd, run, outputs)
}

// collectEarly keeps a heap from doubling that is mostly a plan's text, which costs nothing to scan.
func collectEarly() (undo func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(40)
	return func() { debug.SetGCPercent(before) }
}

func (f *planFlags) judge(cmd *cobra.Command, paths, approvals []string, on time.Time) (run report.Run, err error) {
	if slices.Contains(paths, "-") && slices.Contains(approvals, "-") {
		return run, errors.New("standard input cannot hold both a plan and the approvals; put one in a file")
	}
	inputs := slices.Concat(paths, approvals)
	policy, err := readPolicy(cmd, *f.policies, slices.Concat(inputs, *f.azure))
	if err != nil {
		return run, err
	}
	options, err := checkOptions(cmd, approvals)
	if err != nil {
		return run, err
	}
	options.On = on
	snapshots := make([]*armsim.Snapshot, len(*f.azure))
	for i, path := range *f.azure {
		if snapshots[i], err = readSnapshot(cmd, path, slices.Concat(inputs, (*f.azure)[:i])); err != nil {
			return run, err
		}
	}
	snapshotFor := plancheck.SnapshotChooser(snapshots)
	defer collectEarly()()
	opener := planfile.Opener{Engine: *f.engine, Dir: f.dir, Stdin: standardInput(cmd)}
	run.Plans = judgeEach(cmd.Context(), paths, func(path, name string) report.Plan {
		plan, err := opener.Read(cmd.Context(), path)
		if err != nil {
			return report.Plan{Name: name, Err: err}
		}
		options := options
		options.Azure = snapshotFor(plan)
		judged := report.Plan{Name: name, Report: policy.Apply(plancheck.Check(plan, options))}
		if f.judged != nil {
			f.judged(path, plan, &judged)
		}
		return judged
	})
	run.Stale = staleApprovals(options.Approvals, run.Plans)
	policy.Weigh(run.Stale)
	return run, cmd.Context().Err()
}

func checkOptions(cmd *cobra.Command, approvals []string) (plancheck.Options, error) {
	options := plancheck.Options{ApprovalKey: []byte(os.Getenv("HOLDFAST_APPROVAL_KEY"))}
	for _, path := range approvals {
		content, err := readText(cmd, path, plancheck.MaxApprovalsSize)
		if err != nil {
			return options, fmt.Errorf("--approvals: %w", err)
		}
		read, err := plancheck.ParseApprovals(path, content)
		if err != nil {
			return options, err
		}
		options.Approvals = append(options.Approvals, read...)
	}
	return options, nil
}

func staleApprovals(approvals []plancheck.Approval, plans []report.Plan) []plancheck.Finding {
	var reports []plancheck.Report
	for _, plan := range plans {
		// An approval may be meant for the plan that could not be read.
		if plan.Err != nil {
			return nil
		}
		reports = append(reports, plan.Report)
	}
	return plancheck.StaleApprovals(approvals, reports...)
}
