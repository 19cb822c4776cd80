// Package planfile opens a plan in whichever form the user has it: JSON, or the engine's own
// binary file, which it has the engine convert.
package planfile

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Opener reads plans. Its methods are safe to call concurrently, for different paths.
type Opener struct {
	// Engine converts binary plans; see [engine.Find].
	Engine string
	// Dir is the initialised folder that the engine runs in. By default that is the plan's own
	// folder if it has been initialised, and otherwise the current one.
	Dir string
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// Read reads one plan. Its errors do not repeat the path.
func (o Opener) Read(ctx context.Context, path string) (*plancheck.Plan, error) {
	source, onDisk := o.Stdin, false
	if path != "-" {
		file, regular, err := open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source, onDisk = file, regular
	}
	input := bufio.NewReader(cancellable{ctx, source})
	switch {
	case !needsEngine(input):
		return plancheck.Read(input)
	case onDisk:
		return o.show(ctx, path)
	}
	return o.showStream(ctx, input)
}

func open(path string) (file *os.File, regular bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, false, errors.New("there is no such file; make one with `terraform plan -out=FILE`")
	case err != nil:
		return nil, false, err
	case info.IsDir():
		return nil, false, errors.New("this is a folder; name the plan file in it")
	case info.Size() > plancheck.MaxSize:
		return nil, false, plancheck.ErrTooLarge
	}
	file, err = os.Open(path)
	return file, info.Mode().IsRegular(), err
}

// needsEngine recognises a zip archive, and the JSON envelope of an encrypted OpenTofu plan.
func needsEngine(input *bufio.Reader) bool {
	// A read error resurfaces when the plan is read.
	head, _ := input.Peek(len(`{"meta":`))
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || string(head) == `{"meta":`
}

// showStream gives the engine a file to read. Plans hold secrets, so only its owner can read it.
func (o Opener) showStream(ctx context.Context, input io.Reader) (*plancheck.Plan, error) {
	spool, err := os.CreateTemp("", "holdfast-*.tfplan")
	if err != nil {
		return nil, err
	}
	defer os.Remove(spool.Name())
	size, err := io.Copy(spool, io.LimitReader(input, plancheck.MaxSize+1))
	if err = errors.Join(err, spool.Close()); err != nil {
		return nil, err
	}
	if size > plancheck.MaxSize {
		return nil, plancheck.ErrTooLarge
	}
	if o.Dir == "" {
		o.Dir = "."
	}
	return o.show(ctx, spool.Name())
}

// show streams `show -json` into the reader; terraform-exec would hold the whole plan in memory.
func (o Opener) show(ctx context.Context, path string) (*plancheck.Plan, error) {
	if err := checkArchive(path); err != nil {
		return nil, err
	}
	program, err := engine.Find(o.Engine)
	if err != nil {
		return nil, fmt.Errorf("a binary plan needs the engine that made it: %w", err)
	}
	if path, err = userfile.InRealFolder(path); err != nil {
		return nil, err
	}
	var complaints strings.Builder
	command := exec.CommandContext(ctx, program, "show", "-json", "-no-color", path)
	// The user's own environment: version managers, TF_DATA_DIR and plan encryption depend on it.
	command.Dir, command.Env, command.Stderr = o.folderFor(path), append(os.Environ(), "CHECKPOINT_DISABLE=1"), &complaints
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", program, err)
	}
	plan, readErr := plancheck.Read(output)
	_, _ = io.Copy(io.Discard, output)
	if err := command.Wait(); err != nil {
		return nil, fmt.Errorf("%s could not convert this binary plan (%w); it needs the engine that made the plan "+
			"(--engine) and the folder where init ran (--dir):\n%s", engine.Name(program), err, headlines(complaints.String()))
	}
	return plan, readErr
}

func (o Opener) folderFor(path string) string {
	if o.Dir == "" && config.IsInitialised(filepath.Dir(path)) {
		return filepath.Dir(path)
	}
	return o.Dir
}

// checkArchive spares the user the engine's guesses about a zip file that has lost its end.
func checkArchive(path string) error {
	archive, err := zip.OpenReader(path)
	if err == nil {
		return archive.Close()
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if first, _ := bufio.NewReader(file).ReadByte(); first == '{' {
		return nil
	}
	return &plancheck.InputError{Kind: plancheck.InputTruncated,
		Message: "the binary plan is truncated or damaged; copy it again as binary, or make it again"}
}

// headlines is the start of the engine's error text, indented.
func headlines(complaints string) string {
	const most = 12
	var lines []string
	for line := range strings.Lines(complaints) {
		if line = strings.TrimSpace(line); line != "" && len(lines) < most {
			lines = append(lines, "  "+wording.Printable(line))
		}
	}
	return strings.Join(lines, "\n")
}

// cancellable lets an interrupt end a long read.
type cancellable struct {
	ctx    context.Context
	source io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.source.Read(p)
}
