package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/audit"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

const mostStatesInMemory = 50

type auditFlags struct {
	reportFlags
	to       string
	within   int
	azure    *string
	policies *[]string
}

func newAuditCommand() *cobra.Command {
	var flags auditFlags
	cmd := &cobra.Command{
		Use:   "audit STATE...",
		Short: "Say what lapses when in deployed clusters, and the route to a Kubernetes version",
		Long: `Say what lapses when in deployed AKS clusters, whether their next upgrade fits, and with --to the
applies that take each one to a Kubernetes version.

A STATE is the output of "terraform state pull" or "terraform show -json", or a file from
"holdfast snapshot"; - is standard input. It may come from any stack. Nothing reaches Azure.
With --azure and no STATE, every cluster of that snapshot is judged.
Azure's versions, VM sizes and retirements are as of ` + catalogue.Date.Format(time.DateOnly) + `.

Exit codes: 0 nothing is due, 1 a state or a cluster could not be judged, 2 something has lapsed or soon will.`,
		Example: `  terraform state pull | holdfast audit -
  holdfast audit states/*.json --within 180 --format markdown
  holdfast audit prod.json --azure azure.json --to 1.36`,
		Args: func(cmd *cobra.Command, paths []string) error {
			if *flags.azure != "" {
				return nil
			}
			return someInputs("state")(cmd, paths)
		},
		RunE: flags.run,
	}
	flags.register(cmd)
	flags.azure, flags.policies = azureFlag(cmd), policyFlag(cmd)
	cmd.Flags().StringVar(&flags.to, "to", "", "print each cluster's route to this Kubernetes `VERSION`, such as 1.36")
	numberFlag(cmd, &flags.within, "within", 90, "exit 2 for what lapses within this many `DAYS`")
	return cmd
}

func (f *auditFlags) options() (audit.Options, error) {
	const maxDays, maxMinor = 36500, 99
	options := audit.Options{On: catalogue.Day(f.on), Within: f.within, To: aksrules.ParseVersion(f.to)}
	switch {
	case f.within < 0 || f.within > maxDays:
		return options, fmt.Errorf("--within is %d; give a number of days from 0 to %d", f.within, maxDays)
	case f.to == "":
	case options.To.Major != 1 || options.To.Minor > maxMinor:
		return options, fmt.Errorf("--to is %q; give a Kubernetes version such as 1.36 or 1.36.2", f.to)
	case catalogue.OutOfSupport(options.To.Minor, true, f.on):
		return options, fmt.Errorf("--to is %s, which Azure no longer offers on %s, even with long-term support; choose a later version", f.to, f.on.Format(time.DateOnly))
	}
	return options, nil
}

func (f *auditFlags) run(cmd *cobra.Command, paths []string) error {
	outputs, err := parseReportFiles(f.outputs, slices.Concat([]string{*f.azure}, *f.policies, paths))
	if err != nil {
		return err
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	if options.Policy, err = readPolicy(cmd, *f.policies, append([]string{*f.azure}, paths...)); err != nil {
		return err
	}
	var snapshot *armsim.Snapshot
	if len(paths) == 0 {
		paths = []string{*f.azure}
	} else if snapshot, err = readSnapshot(cmd, *f.azure, paths); err != nil {
		return err
	}
	options = options.With(snapshot)
	var shelf *report.Shelf
	if len(paths) > mostStatesInMemory {
		if shelf, err = report.NewShelf(); err != nil {
			return err
		}
		defer func() { _ = shelf.Close() }()
	}
	results := judgeEach(cmd.Context(), paths, func(path, name string) audit.Result {
		content, err := readText(cmd, path, tfstate.MaxSize)
		if err != nil {
			return audit.Result{Plan: report.Plan{Name: name, Err: err}}
		}
		result := audit.Judge(name, content, options)
		if shelf != nil {
			shelf.Put(&result.Plan)
		}
		return result
	})
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	return f.publish(cmd, audit.Report(results, options.On), outputs)
}
