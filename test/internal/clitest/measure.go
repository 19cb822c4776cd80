//go:build unix

package clitest

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
)

// Measure returns a whole process's wall time, and its peak memory in megabytes.
func Measure(b *testing.B, exitCode int, program string, args ...string) (time.Duration, float64) {
	b.Helper()
	// On Linux a child's peak starts at its parent's, so that is reset.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	command := exec.Command(program, args...)
	command.Stdout = io.Discard
	start := time.Now()
	err := command.Run()
	elapsed := time.Since(start)
	require.Equal(b, exitCode, command.ProcessState.ExitCode(), err)
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return elapsed, peak / 1e6
}

// Build links the real program, because the test binary is slower to start.
func Build(t testing.TB) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "holdfast")
	output, err := exec.Command("go", "build", "-o", binary, testenv.Path("cmd", "holdfast")).CombinedOutput()
	require.NoError(t, err, string(output))
	return binary
}
