package cli

import (
	"context"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
)

const standardInputName = "standard input"

// nameOf is what messages call an input.
func nameOf(path string) string {
	if path == "-" {
		return standardInputName
	}
	return path
}

// standardInput fails its reads once the command is interrupted. The process catches Ctrl-C, so a
// plain read from a terminal or an idle pipe would go on waiting.
func standardInput(cmd *cobra.Command) io.Reader {
	return interruptible{cmd.Context(), cmd.InOrStdin()}
}

type interruptible struct {
	ctx    context.Context
	source io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	// An abandoned read may still finish, so it gets a buffer of its own.
	buffer := make([]byte, min(len(p), 64<<10))
	count, err := untilInterrupted(r.ctx, func() (int, error) { return r.source.Read(buffer) })
	return copy(p, buffer[:count]), err
}

// untilInterrupted abandons work that cannot be told to stop, and that leaves nothing to clean up.
func untilInterrupted[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, nothing T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nothing, ctx.Err()
	}
}

// readText reads a user's text file as UTF-8; the path "-" is standard input.
func readText(cmd *cobra.Command, path string, limit int64) ([]byte, error) {
	if path == "-" {
		return userfile.ReadFrom(standardInput(cmd), standardInputName, limit)
	}
	return userfile.Read(path, limit)
}

func writeJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printOutcome prints a report as JSON or as text, and ends with exitFindings if it leaves work for the user.
func printOutcome[R any](out io.Writer, format string, report R, writeText func(io.Writer) error, workLeft bool) error {
	write := writeText
	if format == "json" {
		write = func(out io.Writer) error { return writeJSON(out, report) }
	}
	if err := write(out); err != nil || !workLeft {
		return err
	}
	return exitFindings
}

func writing(text func() string) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := io.WriteString(out, text())
		return err
	}
}
