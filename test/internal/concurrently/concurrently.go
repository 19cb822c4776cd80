// Package concurrently runs subtests that mostly wait. azurerm sleeps for up to two minutes after
// some writes, and under t.Parallel each sleeper would hold one of the few slots.
package concurrently

import (
	"sync"
	"testing"
)

// Run runs all the subtests at once, and returns when they have ended.
func Run(t *testing.T, subtests map[string]func(*testing.T)) {
	var running sync.WaitGroup
	for name, subtest := range subtests {
		running.Go(func() { t.Run(name, subtest) })
	}
	running.Wait()
}
