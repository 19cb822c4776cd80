package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/audit"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/fix"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/rulebook"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

type fixFlags struct {
	planFlags
	fix.Options
	plan, state, to string
	approvals       []string
	on              time.Time
	write           bool
	format          *string
}

func newFixCommand() *cobra.Command {
	flags := fixFlags{on: time.Now()}
	cmd := &cobra.Command{
		Use:   "fix DIR (--plan FILE | --state FILE --to VERSION)",
		Short: "Write a plan's remedies, or the next step of an upgrade, into the code",
		Long: `Write a plan's remedies, or the next step of an upgrade, into the code.

DIR is the root module or the Terragrunt unit. Each edit is made where the value is written: in the
block, a local, a wrapper module, a variable file or the unit. It prints a diff, and changes files only
with --write. It never changes a state or reaches Azure.

With --plan it writes each remedy that needs no choice: a deployed value, a rotation name, a moved block.
That undoes a change which is not approved, so give it check's --approvals and --policy.
With --state and --to it writes the next step of audit's route. Run it again after each apply.

Exit codes: 0 nothing is left to do by hand, 1 could not run, 2 choices are left for you.`,
		Example: `  holdfast fix . --plan tfplan
  holdfast fix . --plan tfplan --var-file prod.tfvars --approvals approvals.hcl --write
  terraform state pull | holdfast fix . --state - --to 1.36 --write`,
		Args: exactArgs(1),
		RunE: flags.run,
	}
	cmd.Flags().StringVar(&flags.plan, "plan", "", "the plan `FILE` whose remedies to write, as for check; - reads standard input")
	cmd.Flags().StringVar(&flags.state, "state", "", "the stack's state `FILE`, from terraform state pull; - reads standard input")
	cmd.Flags().StringVar(&flags.to, "to", "", "with --state, the Kubernetes `VERSION` to upgrade to, such as 1.36")
	cmd.Flags().StringArrayVar(&flags.VarFiles, "var-file", nil, "a variable `FILE` of this environment, as for terraform plan (repeatable)")
	cmd.Flags().StringArrayVar(&flags.approvals, "approvals", nil, "`FILE` of reviewed changes, which are left alone (repeatable)")
	cmd.Flags().StringSliceVar(&flags.Accept, "accept", nil, "also write the edits of this `RULE` that are a choice, or that replace an expression (repeatable)")
	cmd.Flags().BoolVar(&flags.write, "write", false, "save the edits instead of printing a diff")
	flags.engine, flags.azure, flags.policies, flags.format = engineFlag(cmd), snapshotsFlag(cmd), policyFlag(cmd), formatFlag(cmd)
	dateFlag(cmd, &flags.on, onUsage)
	return cmd
}

func (f *fixFlags) run(cmd *cobra.Command, args []string) error {
	f.Dir = args[0]
	work := f.remedies
	switch rules := rulebook.IDs[string](); {
	case (f.plan == "") == (f.state == ""):
		return errors.New("give either --plan, for a plan's remedies, or --state with --to, for the next step of an upgrade")
	case (f.state == "") != (f.to == ""):
		return errors.New("--state and --to go together: the state of the stack, and the Kubernetes version to upgrade to")
	case slices.ContainsFunc(f.Accept, func(rule string) bool { return !slices.Contains(rules, rule) }):
		return fmt.Errorf("--accept is %q; give the names of rules, as they stand in brackets after a finding", f.Accept)
	case f.state != "":
		work = f.nextStep
	}
	result, err := work(cmd)
	if err == nil && f.write {
		err = result.Write(cmd.Context())
	}
	if err != nil {
		return err
	}
	return printOutcome(cmd.OutOrStdout(), *f.format, result.Report, result.WriteText, len(result.Left) > 0)
}

func (f *fixFlags) remedies(cmd *cobra.Command) (*fix.Fix, error) {
	var plan *plancheck.Plan
	f.judged = func(_ string, read *plancheck.Plan, _ *report.Plan) { plan = read }
	if config.IsInitialised(f.Dir) {
		f.dir = f.Dir
	}
	run, err := f.judge(cmd, []string{f.plan}, f.approvals, f.on)
	if err != nil {
		return nil, err
	}
	if judged := run.Plans[0]; judged.Err != nil {
		return nil, fmt.Errorf("%s: %s", wording.Printable(judged.Name), judged.Failure())
	}
	return untilInterrupted(cmd.Context(), func() (*fix.Fix, error) { return fix.Plan(f.Options, plan, run.Plans[0].Report.Findings) })
}

func (f *fixFlags) nextStep(cmd *cobra.Command) (*fix.Fix, error) {
	options, err := (&auditFlags{reportFlags: reportFlags{on: f.on}, to: f.to}).options()
	if err != nil {
		return nil, err
	}
	if len(*f.azure) > 1 {
		return nil, errors.New("--state is one environment; give --azure once, with its snapshot")
	}
	snapshot, err := readSnapshot(cmd, cmp.Or(*f.azure...), []string{f.state})
	if err != nil {
		return nil, err
	}
	if options.Policy, err = readPolicy(cmd, *f.policies, append([]string{f.state}, *f.azure...)); err != nil {
		return nil, err
	}
	content, err := readText(cmd, f.state, tfstate.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("--state: %w", err)
	}
	state, err := tfstate.Parse(content, "--state")
	if err != nil {
		return nil, err
	}
	audited := audit.Judge(f.state, content, options.With(snapshot))
	if audited.Err != nil {
		return nil, audited.Err
	}
	return untilInterrupted(cmd.Context(), func() (*fix.Fix, error) { return fix.Route(f.Options, state, audited) })
}
