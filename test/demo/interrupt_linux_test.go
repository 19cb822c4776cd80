package demo_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
)

// processesUsing lists the command lines of the processes whose TMPDIR lies in temp.
func processesUsing(temp string) []string {
	var found []string
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if env, _ := os.ReadFile(file); bytes.Contains(env, []byte("TMPDIR="+temp+"/")) {
			line, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "cmdline"))
			found = append(found, string(line))
		}
	}
	return found
}

func TestASignalLeavesNoProcessAndNoState(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	// azurerm waits 90 seconds after it has created this.
	dir := scratch.Dir(t, map[string]string{"main.tf": `resource "azurerm_policy_definition" "slow" {
  name         = "slow"
  display_name = "slow"
  policy_type  = "Custom"
  mode         = "All"
}`})
	// A wrapper that passes no signal on has to be killed, which strands the engine and its providers.
	stubborn := filepath.Join(t.TempDir(), "terraform")
	require.NoError(t, os.WriteFile(stubborn, []byte("#!/bin/sh\ntrap '' INT\nterraform \"$@\"\n"), 0o700))

	for name, test := range map[string]struct {
		signal os.Signal
		engine string
	}{"Ctrl-C": {os.Interrupt, "terraform"}, "SIGTERM, stubborn engine": {syscall.SIGTERM, stubborn}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			temp := shortTempDir(t)
			cmd := command(t, temp, holdfast(t), "rehearse", dir, "--engine", test.engine)
			var output bytes.Buffer
			cmd.Stdout, cmd.Stderr = &output, &output
			require.NoError(t, cmd.Start())
			require.Eventually(t, func() bool {
				running := processesUsing(temp)
				has := func(text string) bool {
					return slices.ContainsFunc(running, func(line string) bool { return strings.Contains(line, text) })
				}
				return has("\x00apply\x00") && has("terraform-provider-azurerm")
			}, 5*time.Minute, 200*time.Millisecond)

			require.NoError(t, cmd.Process.Signal(test.signal))
			require.EqualError(t, cmd.Wait(), "exit status 1")
			assert.Contains(t, output.String(), "Applying...\nerror: interrupted\n")
			assert.Empty(t, processesUsing(temp))
			assert.Equal(t, map[string]string{".": ""}, scratch.Read(t, temp))
		})
	}
}

func TestAClosedPipeLeavesNoState(t *testing.T) {
	t.Parallel()
	temp := shortTempDir(t)
	cmd := command(t, temp, holdfast(t), "rehearse", scratch.Dir(t, map[string]string{"main.tf": `resource "terraform_data" "a" {}`}))
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer writer.Close()
	require.NoError(t, reader.Close())
	cmd.Stderr = writer
	require.NoError(t, cmd.Run())
	assert.Equal(t, map[string]string{".": ""}, scratch.Read(t, temp))
}
