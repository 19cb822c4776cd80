package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/azure"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/snapshot"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

func newSnapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot (--state FILE | --subscription ID) [--kubeconfig FILE] [--kubernetes FILE] [--out FILE]",
		Short: "Read from Azure what check, rehearse and audit need",
		Long: `Read from Azure what check, rehearse and audit need: the resources of a state, or every
AKS cluster of a subscription, with the quota, locks, sizes and versions around them.

It only sends GET, so the Reader role is enough. It signs in with the provider's
ARM_* variables, or else with az login.

With --kubeconfig it also lists a cluster's nodes, pods, disruption budgets and volumes.
--kubernetes takes them from kubectl's output instead, as for a private cluster.
No environment, argument or annotation is kept.

With --out the snapshot goes to a file that only you can read, and the report to
stdout. Without it the snapshot goes to stdout and the report to stderr.
Exit code 2 means that the snapshot was written but lacks a resource.`,
		Example: `  terraform state pull > state.json
  holdfast snapshot --state state.json --kubeconfig ~/.kube/config --out azure.json
  holdfast rehearse . --state state.json --azure azure.json
  holdfast snapshot --subscription "$ARM_SUBSCRIPTION_ID" --out fleet.json && holdfast audit fleet.json`,
		Args: exactArgs(0),
	}
	statePath := cmd.Flags().String("state", "", "state file or output of terraform show -json; - reads stdin")
	subscription := cmd.Flags().String("subscription", "", "read every AKS cluster of the subscription with this `ID`, in place of a state")
	out := cmd.Flags().StringP("out", "o", "-", "file to write, readable by its owner only; - is stdout")
	parallel := new(int)
	numberFlag(cmd, parallel, "parallel", 16, "most requests in flight at once")
	kubernetes, format := addKubernetesFlags(cmd), formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case *statePath == "" && *subscription == "":
			return errors.New("--state is required, or else --subscription; save the state with: terraform state pull > state.json")
		case *statePath != "" && *subscription != "":
			return errors.New("--state and --subscription exclude each other; take one snapshot with each")
		case *parallel < 1:
			return fmt.Errorf("--parallel is %d; it must be at least 1", *parallel)
		}
		if err := checkSnapshotPath("--out", *out, *statePath); err != nil {
			return err
		}
		take, state, err := snapshotSource(cmd, *statePath, *subscription)
		if err != nil {
			return err
		}
		listings, err := kubernetes.read(cmd, *statePath, *out)
		if err != nil {
			return err
		}
		client, err := azure.Connect(cmd.Context(), os.Getenv)
		if err != nil {
			return err
		}
		taken, report, err := take(client, snapshot.Options{Parallel: *parallel, Progress: requestProgress(cmd.ErrOrStderr()), Workloads: listings})
		if err == nil {
			err = snapshot.HideNames(taken, &report, state)
		}
		if err != nil {
			return fmt.Errorf("%w; no snapshot was written", snapshot.HideNamesIn(err, state))
		}
		reportTo := cmd.OutOrStdout()
		if *out == "-" {
			reportTo, err = cmd.ErrOrStderr(), printSnapshot(cmd.OutOrStdout(), taken)
		} else {
			err = writeSnapshot(*out, taken)
		}
		if err != nil {
			return err
		}
		return printOutcome(reportTo, *format, report, writing(report.Text), len(report.Findings) > 0)
	}
	return cmd
}

type snapshotTaker func(*azure.Client, snapshot.Options) (*armsim.Snapshot, snapshot.Report, error)

// snapshotSource checks the input, so that a bad one is refused before anyone signs in.
func snapshotSource(cmd *cobra.Command, statePath, subscription string) (snapshotTaker, *tfstate.State, error) {
	if subscription != "" {
		id, err := uuid.Parse(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(subscription)), "/subscriptions/"))
		if err != nil {
			return nil, nil, fmt.Errorf("--subscription is %q; give its id, which this prints: az account show --query id --output tsv", subscription)
		}
		return func(client *azure.Client, options snapshot.Options) (*armsim.Snapshot, snapshot.Report, error) {
			return snapshot.TakeSubscription(cmd.Context(), client, id.String(), options)
		}, &tfstate.State{}, nil
	}
	state, err := readState(cmd, statePath)
	return func(client *azure.Client, options snapshot.Options) (*armsim.Snapshot, snapshot.Report, error) {
		return snapshot.Take(cmd.Context(), client, state, options)
	}, state, err
}

// checkSnapshotPath runs first, because at the end the resources would be lost.
func checkSnapshotPath(flag, path, statePath string) error {
	if !userfile.IsFolder(filepath.Dir(path)) {
		return fmt.Errorf("%s %s: its folder does not exist; create it first", flag, path)
	}
	if userfile.IsFolder(path) {
		return fmt.Errorf("%s %s: name a file", flag, path)
	}
	if isSameFile(statePath, path) {
		return fmt.Errorf("%s %s would overwrite the state; name another file", flag, path)
	}
	return nil
}

// encodeSnapshot refuses what no command could read back.
func encodeSnapshot(taken *armsim.Snapshot) ([]byte, error) {
	const takeSeveral = "take several, of fewer clusters each"
	var content bytes.Buffer
	if err := writeJSON(&content, taken); err != nil {
		return nil, err
	}
	if content.Len() > armsim.MaxSnapshotBytes {
		return nil, fmt.Errorf("the snapshot has %d MiB, and no more than %d can be read back; %s", content.Len()>>20, armsim.MaxSnapshotBytes>>20, takeSeveral)
	}
	if _, err := io.Copy(io.Discard, userfile.LimitValues(bytes.NewReader(content.Bytes()))); err != nil {
		return nil, fmt.Errorf("the snapshot %w to read back; %s", err, takeSeveral)
	}
	return content.Bytes(), nil
}

func writeSnapshot(path string, taken *armsim.Snapshot) error {
	content, err := encodeSnapshot(taken)
	if err != nil {
		return err
	}
	return userfile.Write(path, content, 0o600)
}

func printSnapshot(out io.Writer, taken *armsim.Snapshot) error {
	content, err := encodeSnapshot(taken)
	if err == nil {
		_, err = out.Write(content)
	}
	return err
}

// requestProgress prints at most a line a second, which suits a CI log as well as a terminal.
func requestProgress(stderr io.Writer) func(done, total int) {
	var last time.Time
	return func(done, total int) {
		if time.Since(last) >= time.Second {
			last = time.Now()
			fmt.Fprintf(stderr, "Reading from Azure: %d of %d requests answered\n", done, total)
		}
	}
}
