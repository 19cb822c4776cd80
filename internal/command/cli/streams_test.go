package cli

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// silentTerminal has a user who presses Ctrl-C and types nothing.
type silentTerminal struct {
	interrupt func()
	closed    <-chan struct{}
}

func (s silentTerminal) Read([]byte) (int, error) {
	s.interrupt()
	<-s.closed
	return 0, io.EOF
}

func TestAnInterruptEndsAWaitForInput(t *testing.T) {
	for _, line := range []string{
		"key -", "check -", "check plan.json --approvals -", "snapshot --state -", "sim --azure -",
		"migrate . --source x --state -", "rehearse . --state -", "adopt - --source x --out x",
		"snapshot --subscription 00000000-0000-0000-0000-000000000001 --kubernetes -",
	} {
		t.Run(line, func(t *testing.T) {
			t.Chdir(t.TempDir())
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			var stdout, stderr strings.Builder

			code := Run(ctx, strings.Fields(line), silentTerminal{interrupt, t.Context().Done()}, &stdout, &stderr)

			assert.Equal(t, 1, code)
			assert.Equal(t, "error: interrupted\n", stderr.String())
			assert.Empty(t, stdout.String())
		})
	}
}
