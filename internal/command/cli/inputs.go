package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

func someInputs(noun string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("name a %s, or - for standard input; usage: %s", noun, cmd.UseLine())
		}
		return nil
	}
}

// judgeEach sorts the inputs, so that a report does not depend on how they were listed. Only as
// many are in memory as there are workers. After an interrupt, the results are incomplete.
func judgeEach[T any](ctx context.Context, paths []string, judge func(path, name string) T) []T {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	results := make([]T, len(paths))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		workers.Go(func() error {
			if ctx.Err() == nil {
				results[i] = judge(path, nameOf(path))
			}
			return nil
		})
	}
	_ = workers.Wait()
	return results
}

// readState returns nil for an empty path.
func readState(cmd *cobra.Command, path string) (*tfstate.State, error) {
	if path == "" {
		return nil, nil
	}
	content, err := readText(cmd, path, tfstate.MaxSize)
	if err != nil {
		return nil, err
	}
	return tfstate.Parse(content, nameOf(path))
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func azureFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("azure", "", "snapshot `FILE` with live facts such as quota and locks, and with what azapi's bodies leave out")
}

// readSnapshot reads the file of --azure, beside the command's other inputs. It returns nil for none.
func readSnapshot(cmd *cobra.Command, path string, others []string) (*armsim.Snapshot, error) {
	switch {
	case !cmd.Flags().Changed("azure"):
		return nil, nil
	case path == "-" && slices.Contains(others, "-"):
		return nil, errors.New("standard input cannot hold both the snapshot and another input; put one in a file")
	}
	text, err := readText(cmd, path, armsim.MaxSnapshotBytes)
	if err != nil {
		return nil, fmt.Errorf("--azure: %w", err)
	}
	snapshot, err := armsim.ParseSnapshot(text)
	if err != nil {
		return nil, fmt.Errorf("--azure %s: %w", path, err)
	}
	return &snapshot, nil
}
