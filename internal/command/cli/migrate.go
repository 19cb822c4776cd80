package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate"
)

func newMigrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate DIR --source SRC",
		Short: "Rewrite the retired module Azure/aks/azurerm, or bare resources, into calls of this module",
		Long: `Rewrite the calls of Azure/aks/azurerm, releases 4 to 11, in the root module DIR and the
local modules that it calls: inputs, outputs, implied defaults, moved blocks and azurerm 4.

It prints a diff, and changes files only with --write. It never changes a state or reaches Azure.
Give it the state: that is how it learns what is deployed. Without --state it reads
DIR/terraform.tfstate, unless the stack has a backend or workspaces. For code that is deployed
several times, give each deployment as --env, so that one run writes what is right for all.
From azurerm 3, also give it a snapshot as --azure, which shows the node OS channel.

With --resource it turns a cluster that is written as resources into a call of the module.

DIR may be a Terragrunt unit, or a tree of them. Give each unit's state as --env STATE,UNIT-FOLDER.

With --azurerm 5 it moves the stack to azurerm 5, also if it calls this module already.

Exit codes: 0 all translated, 1 could not run, 2 work left for you, listed with file and line.`,
		Example: `  terraform state pull > state.json
  holdfast migrate . --source ../terraform-azurerm-holdfast --state state.json
  terraform state pull | holdfast migrate . --source ../terraform-azurerm-holdfast --state - --write
  holdfast migrate . --source ../terraform-azurerm-holdfast --env dev.json,dev.tfvars --env prod.json,prod.tfvars`,
		Args: exactArgs(1),
	}
	source := cmd.Flags().String("source", "", "the new module source: an address, or a path from here or from DIR (required)")
	statePath := cmd.Flags().String("state", "", "the stack's state, from terraform state pull; - reads standard input")
	varFiles := cmd.Flags().StringArray("var-file", nil, "a variable file that goes with --state, or with every --env; repeat it for each")
	snapshots := cmd.Flags().StringArray("azure", nil, "snapshot `FILE` of the state's resources, for what azurerm 3 keeps out of a state; with --env, repeat it")
	environments := environmentsFlag(cmd)
	azurerm := azurermFlag(cmd)
	resource := cmd.Flags().String("resource", "", "the `address` of an azurerm_kubernetes_cluster, which becomes a call of the module with its pools")
	write := cmd.Flags().Bool("write", false, "save the edits instead of printing a diff")
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := migrate.Options{Dir: args[0], Source: *source, VarFiles: *varFiles, Azurerm: *azurerm, Resource: *resource}
		named, err := environments()
		if err != nil {
			return err
		}
		if options.State, err = readState(cmd, *statePath); err != nil {
			return err
		}
		fromStdin := []string{*statePath}
		for _, env := range named {
			fromStdin = append(fromStdin, env.state)
			state, err := readState(cmd, env.state)
			if err != nil {
				return err
			}
			options.Environments = append(options.Environments, migrate.Environment{Name: env.name, State: state, VarFiles: slices.Concat(*varFiles, env.varFiles)})
		}
		for i, path := range *snapshots {
			snapshot, err := readSnapshot(cmd, path, slices.Concat(fromStdin, (*snapshots)[:i]))
			if err != nil {
				return err
			}
			options.Snapshots = append(options.Snapshots, snapshot)
		}
		migration, err := untilInterrupted(cmd.Context(), func() (*migrate.Migration, error) { return migrate.Plan(options) })
		if err == nil && *write {
			err = migration.Write(cmd.Context())
		}
		if err != nil {
			return err
		}

		report := migration.Report()
		report.Hide(options.State)
		for _, env := range options.Environments {
			report.Hide(env.State)
		}
		return printOutcome(cmd.OutOrStdout(), *format, report, report.WriteText, len(report.Todo) > 0)
	}
	return cmd
}

func azurermFlag(cmd *cobra.Command) *int {
	major := new(int)
	numberFlag(cmd, major, "azurerm", 0, "the major `version` of azurerm to write for: 4, or 5 for the module's folder azurerm5 (default 4)")
	return major
}
