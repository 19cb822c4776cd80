package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/kube"
)

// kubernetesFlags name where a snapshot gets the clusters' workloads.
type kubernetesFlags struct{ kubeconfigs, files []string }

func addKubernetesFlags(cmd *cobra.Command) *kubernetesFlags {
	f := &kubernetesFlags{}
	cmd.Flags().StringArrayVar(&f.kubeconfigs, "kubeconfig", nil, "list the workloads of the current context in this `FILE`; repeatable; - reads stdin")
	cmd.Flags().StringArrayVar(&f.files, "kubernetes", nil, "take workloads from a `FILE` that holds the output of: "+kube.SaveCommand+"; repeatable; - reads stdin")
	return f
}

// read comes before anything is asked of Azure, so that a wrong file costs no time.
func (f *kubernetesFlags) read(cmd *cobra.Command, statePath, out string) ([]*kube.Listing, error) {
	stdinTaken := statePath == "-"
	for _, path := range slices.Concat(f.kubeconfigs, f.files) {
		switch {
		case path == "":
			return nil, errors.New("--kubeconfig and --kubernetes each need a file; the default kubeconfig is never read")
		case path == "-" && stdinTaken:
			return nil, errors.New("standard input cannot hold two inputs; put one in a file")
		case isSameFile(path, out):
			return nil, fmt.Errorf("--out %s would overwrite an input; name another file", out)
		}
		stdinTaken = stdinTaken || path == "-"
	}
	var listings []*kube.Listing
	for _, path := range f.files {
		listing, err := readKubectlOutput(cmd, path)
		if err != nil {
			return nil, fmt.Errorf("--kubernetes: %w", err)
		}
		listings = append(listings, listing)
	}
	listings, err := kube.Join(listings)
	if err != nil {
		return nil, fmt.Errorf("--kubernetes: %w", err)
	}
	for _, path := range f.kubeconfigs {
		listing, err := listWorkloads(cmd, path)
		if err != nil {
			return nil, fmt.Errorf("--kubeconfig: %w", err)
		}
		listings = append(listings, listing)
	}
	return listings, nil
}

func readKubectlOutput(cmd *cobra.Command, path string) (*kube.Listing, error) {
	if path == "-" {
		return kube.Read(standardInput(cmd), standardInputName)
	}
	return kube.ReadFile(path)
}

func listWorkloads(cmd *cobra.Command, path string) (*kube.Listing, error) {
	kubeconfig, err := readText(cmd, path, kube.MaxKubeconfigSize)
	if err != nil {
		return nil, err
	}
	path = nameOf(path)
	fmt.Fprintf(cmd.ErrOrStderr(), "Listing the workloads with %s\n", path)
	return kube.List(cmd.Context(), kubeconfig, path)
}
