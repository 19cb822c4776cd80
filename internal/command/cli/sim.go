package cli

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/snapshot"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/seed"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

const localState = "terraform.tfstate"

func newSimCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sim [--azure FILE] [--on DATE] [-- COMMAND...]",
		Short: "Run a command against a simulated Azure, or serve one",
		Long: `Run a command against a fresh simulated Azure, and exit with the command's code.
Without a command, print the simulator's environment and serve until interrupted.

The command's Azure credentials are replaced, and its proxy refuses every other host, so run
terraform init beforehand. It works on the real folder and state: to try a change on a copy of
a deployed stack, use holdfast rehearse.`,
		Example: `  holdfast sim -- sh -c 'terraform apply -auto-approve && terraform plan'
  holdfast sim --azure azure.json --dump after.json -- terraform apply
  holdfast sim > sim.env    # and in another shell: . ./sim.env`,
	}
	// Flags after the command's name are the command's, with or without "--".
	cmd.Flags().SetInterspersed(false)
	from := cmd.Flags().String("azure", "", "start with the resources in this snapshot `file`; - reads stdin")
	dump := cmd.Flags().String("dump", "", "at the end, write the resources to this snapshot `file`")
	options := armsim.Options{StoreUnknownTypes: true}
	dateFlag(cmd, &options.On, "refuse the versions, sizes and features that Azure no longer offers on this `date` (YYYY-MM-DD)")
	cmd.Flags().BoolVar(&options.NewSubscription, "new-subscription", false, "refuse resources whose resource provider nobody has registered")
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *dump == "-" {
			return errors.New("--dump -: name a file")
		}
		if err := checkSnapshotPath("--dump", *dump, localState); err != nil {
			return err
		}
		state, err := tfstate.Read(localState)
		if err != nil {
			// The command need not be Terraform, which reports a broken state itself.
			state = &tfstate.State{}
		}
		server, err := startSimulator(cmd, *from, state, options)
		if err != nil {
			return err
		}
		defer server.Close()

		warnOfForeignState(cmd, server, state)
		if len(args) > 0 {
			err = runOnSimulator(cmd, server, args)
		} else {
			err = serveSimulator(cmd, server, *format)
		}
		reportSimulatorLimits(cmd, server)
		if _, ran := errors.AsType[exitStatus](err); *dump != "" && (err == nil || ran) {
			held := snapshot.Dump(server, state)
			if err := snapshot.HideNames(held, &snapshot.Report{}, state); err != nil {
				return err
			}
			if err := writeSnapshot(*dump, held); err != nil {
				return err
			}
		}
		return err
	}
	return cmd
}

// warnOfForeignState guards a deployed stack's state, from which an apply would drop whatever the
// simulator does not hold.
func warnOfForeignState(cmd *cobra.Command, server *armsim.Server, state *tfstate.State) {
	lacks := func(id string) bool { return server.Get(id) == nil }
	for _, resource := range state.Resources {
		if !resource.Data && slices.ContainsFunc(snapshot.ResourceIDs(resource), lacks) {
			fmt.Fprintf(cmd.ErrOrStderr(), "warning: terraform.tfstate has %s, which the simulator lacks, so an apply here would overwrite its record; "+
				"for a real deployment use holdfast rehearse\n", resource.Address)
			return
		}
	}
}

func startSimulator(cmd *cobra.Command, snapshotPath string, state *tfstate.State, options armsim.Options) (*armsim.Server, error) {
	var loaded armsim.Snapshot
	if snapshotPath != "" {
		read, err := readSnapshot(cmd, snapshotPath, nil)
		if err != nil {
			return nil, err
		}
		loaded = seed.Complete(*read, state)
	}
	server, err := armsim.Start(options)
	if err != nil {
		return nil, err
	}
	if err := server.Load(loaded); err != nil {
		return nil, errors.Join(fmt.Errorf("--azure %s: %w", snapshotPath, err), server.Close())
	}
	if !options.On.IsZero() {
		fmt.Fprintf(cmd.ErrOrStderr(), "sim: Azure as on %s, by the catalogue of %s\n", options.On.Format(time.DateOnly), catalogue.Date.Format(time.DateOnly))
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning: on this system Terraform ignores SSL_CERT_FILE, so it will not trust the simulator; use a Linux container or WSL")
	}
	return server, nil
}

func serveSimulator(cmd *cobra.Command, server *armsim.Server, format string) error {
	env := server.Env()
	if format == "json" {
		if err := writeJSON(cmd.OutOrStdout(), env); err != nil {
			return err
		}
	} else {
		for _, name := range slices.Sorted(maps.Keys(env)) {
			fmt.Fprintf(cmd.OutOrStdout(), "export %s=%s\n", name, wording.ShellQuote(env[name]))
		}
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Simulating Azure at %s. Press Ctrl-C to stop.\n", server.URL())
	<-cmd.Context().Done()
	return nil
}

// reportSimulatorLimits explains failures that clients report badly, or not at all.
func reportSimulatorLimits(cmd *cobra.Command, server *armsim.Server) {
	for _, route := range server.Unsimulated() {
		fmt.Fprintf(cmd.ErrOrStderr(), "sim: no route for %q\n", route)
	}
	for _, host := range server.Blocked() {
		fmt.Fprintf(cmd.ErrOrStderr(), "sim: refused a connection to %q\n", host)
	}
}
