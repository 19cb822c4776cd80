package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/azure"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/adopt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

func newAdoptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "adopt RESOURCE_ID --source SOURCE --out DIR",
		Short: "Write a stack that imports a live cluster or Linux VM without changing it",
		Long: `Write a stack that imports a live cluster or Linux VM without changing it.

It only sends GET, signs in as holdfast snapshot does, and overwrites no file.
Exit code 2 means that the stack was written, but that a setting cannot be
expressed or a secret must be supplied. Each one is listed.`,
		Example: `  holdfast adopt "$(az aks show -g prod -n main --query id -o tsv)" --source ./holdfast --out prod
  holdfast sim --azure azure.json -- holdfast adopt "$VM_ID" --source ./holdfast --out jump-host`,
		Args: exactArgs(1),
	}
	var request adopt.Request
	cmd.Flags().StringVar(&request.Source, "source", "", "path or Git address of Holdfast; modules/linux-vm is added for a VM")
	cmd.Flags().StringVarP(&request.Out, "out", "o", "", "folder to write the stack to")
	cmd.Flags().StringVar(&request.Name, "name", "", "label of the module call (default aks or vm)")
	state := cmd.Flags().String("state", "", "state `FILE` of the stack that manages it today, for the removed blocks that release it")
	azurerm := azurermFlag(cmd)
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.ID, request.Azurerm = args[0], *azurerm
		if cmd.Flags().Changed("state") {
			if *state == "-" && request.ID == "-" {
				return errors.New("standard input cannot hold both the id and the state; put the state in a file")
			}
			text, err := readText(cmd, *state, tfstate.MaxSize)
			if err == nil {
				request.State, err = tfstate.Parse(text, *state)
			}
			if err != nil {
				return fmt.Errorf("--state: %w", err)
			}
		}
		if request.ID == "-" {
			id, err := readText(cmd, "-", 1<<12)
			if err != nil {
				return err
			}
			request.ID = string(id)
		}
		report, err := adopt.Run(cmd.Context(), request, func() (*azure.Client, error) {
			return azure.Connect(cmd.Context(), os.Getenv)
		})
		if err != nil {
			return err
		}
		return printOutcome(cmd.OutOrStdout(), *format, report, writing(report.Text), len(report.Findings) > 0)
	}
	return cmd
}
