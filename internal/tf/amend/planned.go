package amend

// Planned is what a plan shows of the code that its edits are for.
type Planned struct {
	// Variables has, as JSON, the values that it was made with, but for those that hold a secret.
	Variables map[string]string
	// Ours has the addresses of the instances of the Holdfast module.
	Ours map[string]bool
	// Keeps reports whether it leaves an argument of a deployed resource as it is. An address with
	// the key [*] stands for any instance, and a module's for all that is in it.
	Keeps func(address, argument string) bool
}
