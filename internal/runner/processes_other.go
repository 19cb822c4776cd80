//go:build !linux

package runner

// endProcesses has no way to find strays here. The engine's own interrupt handling ends its
// providers.
func endProcesses(string) {}
