package aksrules

import (
	"strings"
	"sync"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

const (
	smallestOSDiskGiB = 30
	fewestVCPUs       = 2
	leastUserMemory   = 2
	leastSystemMemory = 4
)

// machine is what the catalogue says of a VM size.
type machine struct {
	catalogue.Size
	known     bool
	series    catalogue.Series
	retiring  bool
	successor string
}

// machines remembers the look-ups, each of which tries dozens of patterns.
var machines sync.Map

func machineOf(size string) machine {
	if m, found := machines.Load(size); found {
		return m.(machine)
	}
	var m machine
	m.Size, m.known = catalogue.SizeOf(size)
	m.series, m.retiring = catalogue.RetiringSeries(size)
	m.successor, _ = catalogue.Successor(size)
	machines.Store(strings.Clone(size), m) // a copy, or the key would keep a whole plan in memory
	return m
}

// sizeConflicts checks that the pool's machines can hold its OS disk, and the pods that every node runs.
func (p *Pool) sizeConflicts(list *conflicts) {
	m, size := machineOf(p.Size), p.Argument("vm_size")
	if p.Ephemeral && (!m.known || m.LocalDiskGiB == catalogue.UnknownDisk && p.OSDiskSizeGB > 0) {
		list.found = append(list.found, Problem{Outcome: NotChecked, Summary: "the ephemeral disk of a VM size that is not in the catalogue"})
	} else if p.Ephemeral && m.LocalDiskGiB != catalogue.UnknownDisk && m.LocalDiskGiB < max(p.OSDiskSizeGB, smallestOSDiskGiB) {
		managed := offer(p.Named("os_disk_type"), "Managed")
		problem := list.add(Say("%s has no local disk to hold an ephemeral OS disk.", p.Size), managed.And("\nOr: Use a size with a local disk, such as Standard_D4ds_v5."),
			p.arguments("vm_size", "os_disk_type", "os_disk_size_gb")...)
		problem.Rule, problem.Summary, problem.Code = RuleEphemeralDisk, "has an ephemeral OS disk that does not fit", "VMCannotFitEphemeralOSDisk"
		if m.LocalDiskGiB >= smallestOSDiskGiB {
			problem.Cause = Say("The OS disk needs %d GiB; the local disk of %s has %d.", p.OSDiskSizeGB, p.Size, m.LocalDiskGiB)
			problem.Remedy = Say("%s\nOr: Set %s = \"Managed\".", offer(p.Named("os_disk_size_gb"), m.LocalDiskGiB), p.Named("os_disk_type"))
		}
	}
	kind, memory := "user", leastUserMemory
	if p.System {
		kind, memory = "system", leastSystemMemory
	}
	if m.known && (m.VCPUs < fewestVCPUs || m.MemoryGiB > 0 && m.MemoryGiB < float64(memory)) {
		list.add(Say("%s has %s and %g GiB of memory; a %s pool needs %d and %d.", p.Size, wording.Count(m.VCPUs, "vCPU"), m.MemoryGiB, kind, fewestVCPUs, memory),
			offer(Argument(size), "Standard_D4ds_v5"), size)
	}
}
