package scratch

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Failure runs a part of a test that must fail, and returns what it reported.
func Failure(t testing.TB, part func(t testing.TB)) string {
	t.Helper()
	caught := &catcher{TB: t}
	done := make(chan struct{})
	go func() {
		defer close(done)
		part(caught)
	}()
	<-done
	require.NotZero(t, caught.report.Len(), "expected a failure")
	return caught.report.String()
}

type catcher struct {
	testing.TB
	report strings.Builder
}

func (c *catcher) Errorf(format string, args ...any) { fmt.Fprintf(&c.report, format+"\n", args...) }

func (c *catcher) FailNow() { runtime.Goexit() }

func (c *catcher) Fatal(args ...any) {
	fmt.Fprintln(&c.report, args...)
	c.FailNow()
}
