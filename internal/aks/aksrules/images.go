package aksrules

import (
	"cmp"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
)

// ImageOn is what the pool runs on that version of Kubernetes.
func (p *Pool) ImageOn(version Version) (image catalogue.NodeImage, known bool) {
	return catalogue.NodeOS{SKU: p.OSSKU, Windows: p.Windows, FIPS: p.FIPS, Confidential: machineOf(p.Size).Confidential}.ImageOn(version.Minor)
}

// VersionOf allows for a new pool that names no version, and so gets its control plane's.
func (c *Cluster) VersionOf(p *Pool) Version { return cmp.Or(p.Version, c.Version) }

// WindowsSuccessor says how to leave a Windows image. azurerm has no os_sku for Windows Server 2025,
// so a pool gets that only as the default of a later Kubernetes version.
func (c *Cluster) WindowsSuccessor(image catalogue.NodeImage) Text {
	const sku = Argument("os_sku")
	switch {
	case image.SKU == "Windows2019":
		return Say(`Add a pool with %s = "Windows2022", and move the pods to it.`, sku)
	case c.Direct:
		return Say(`Add a pool with %s = "Windows2025" and %s = true, and move the pods to it.`, sku, Argument("fips_enabled"))
	}
	return Say("azurerm takes no newer Windows %s. Keep this pool at 1.%d. Once the control plane runs 1.%d, add a pool that leaves it unset and has %s = true, "+
		"which gets Windows Server 2025, and move the pods to it.", sku, image.LastMinor, image.LastMinor+1, Argument("fips_enabled"))
}

// imageConflicts checks that the pool's operating system runs its Kubernetes version.
func (c *Cluster) imageConflicts(p *Pool, list *conflicts) {
	version := c.VersionOf(p)
	image, known := p.ImageOn(version)
	if !known || !version.Known() || image.Runs(version.Minor) || p.OSSKU == "Ubuntu" || p.OSSKU == "" {
		return
	}
	remedy := Say("Set %s to Ubuntu or AzureLinux without a number, which follows the Kubernetes version.", p.Named("os_sku"))
	bound := Say("up to %s", Version{1, image.LastMinor, AnyPatch})
	switch early := version.Minor < image.FirstMinor; {
	case early && p.Windows:
		remedy = Say("Upgrade the cluster to 1.%d first.", image.FirstMinor)
		fallthrough
	case early:
		bound = Say("from %s", Version{1, image.FirstMinor, AnyPatch})
	case p.Windows:
		remedy = c.WindowsSuccessor(image)
	}
	problem := list.add(Say("os_sku %s runs Kubernetes %s, and the pool will have %s.", p.OSSKU, bound, version.Plus(0)),
		remedy, p.arguments("os_sku", poolVersion)...)
	// Microsoft may yet extend the range of an image that is still in support.
	if version.Minor > image.LastMinor && (image.Retirement == nil || !image.Retirement.Lapsed(catalogue.Date)) {
		problem.unsupported()
	}
}

// windowsMachineConflicts checks that there is a Windows image for the pool's machines and its disk.
func (c *Cluster) windowsMachineConflicts(p *Pool, list *conflicts) {
	m := machineOf(p.Size)
	image, _ := p.ImageOn(c.VersionOf(p))
	otherSize := offer("vm_size", "Standard_D4ds_v5")
	switch {
	case m.Arm:
		list.add(Say("%s has an Arm processor, and AKS runs Windows on none.", p.Size), otherSize, "vm_size", "os_type")
	case m.Confidential:
		list.add(Say("%s is a confidential machine, and AKS runs Windows on none.", p.Size), otherSize, "vm_size", "os_type")
	case m.SecondGeneration && (image.SKU == "Windows2019" || image.SKU == "Windows2022"):
		problem := list.add(Say("%s boots only images of Hyper-V's second generation, and AKS gives %s one of the first.", p.Size, image.Name), otherSize, "vm_size", "os_sku")
		// azapi can ask for the other image in a header, and a pool with neither a SKU nor a version may get it.
		if c.Direct || p.OSSKU == "" && !c.VersionOf(p).Known() {
			problem.uncertain()
		}
	}
	if needed := catalogue.WindowsImageGiB[image.SKU]; p.OSDiskSizeGB > 0 && p.OSDiskSizeGB < needed {
		// Containers need room too.
		roomy := 2 * needed
		if p.Ephemeral && m.LocalDiskGiB >= needed {
			roomy = min(roomy, m.LocalDiskGiB)
		}
		list.add(Say("The OS disk has %d GiB, and the image of %s takes %d.", p.OSDiskSizeGB, image.Name, needed),
			Say("%s.", Set("os_disk_size_gb", roomy)), "os_disk_size_gb", "os_type")
	}
	if image.SKU == "Windows2025" && !p.FIPS {
		list.add(Say("The pool gets %s, which has only a FIPS image.", image.Name), Say("%s.", Set("fips_enabled", true)), "fips_enabled", "os_sku")
	}
}

// linuxMachineConflicts checks that there is a FIPS or a confidential image for the pool.
func (p *Pool) linuxMachineConflicts(list *conflicts) {
	m := machineOf(p.Size)
	azureLinux := offer(p.Named("os_sku"), "AzureLinux3")
	switch {
	case m.Confidential && (p.FIPS || p.Kata):
		list.add(Say("%s is a confidential machine, which takes neither FIPS nor Kata containers.", p.Size), Say("Use one pool for each."),
			p.arguments("vm_size", "fips_enabled", "workload_runtime")...)
	case m.Confidential && p.OSSKU == "Ubuntu2204":
		list.add(Say("Ubuntu2204 has no image for a confidential machine such as %s.", p.Size), Say("%s.", Set(p.Named("os_sku"), "Ubuntu2404")), p.arguments("vm_size", "os_sku")...)
	case p.FIPS && p.OSSKU == "Ubuntu2404":
		list.add(Say("Ubuntu2404 has no FIPS image."), azureLinux, p.arguments("fips_enabled", "os_sku")...)
	case p.FIPS && m.Arm && (p.OSSKU == "" || p.OSSKU == "Ubuntu" || p.OSSKU == "Ubuntu2204"):
		list.add(Say("Ubuntu has no FIPS image for an Arm machine such as %s.", p.Size), azureLinux, p.arguments("fips_enabled", "vm_size", "os_sku")...)
	}
}

// linuxSuccessor is the edit that takes a pool off a Linux image that is being retired.
func (c *Cluster) linuxSuccessor(p *Pool, image catalogue.NodeImage) Text {
	next, note := *p, ""
	switch {
	case image.Retirement == &catalogue.AzureLinux2:
		next.OSSKU = "AzureLinux3"
	case p.FIPS:
		next.OSSKU, note = "AzureLinux3", ", since no Ubuntu after 22.04 has a FIPS image"
	default:
		next.OSSKU = "Ubuntu2404"
	}
	remedy := Say("%s%s.", Set(p.Named("os_sku"), next.OSSKU).AsChoice(), note)
	if newer, _ := next.ImageOn(c.VersionOf(p)); c.VersionOf(p).Minor < newer.FirstMinor {
		remedy = Say("Upgrade the pool to Kubernetes 1.%d or later. %s", newer.FirstMinor, remedy)
	}
	if p.FIPS && image.Retirement == &catalogue.Ubuntu2004 {
		remedy = remedy.And("\nOr: Set %s = %q, which keeps FIPS on Ubuntu until that release retires too.", p.Named("os_sku"), "Ubuntu2204")
	}
	return remedy
}

// firstLongTermOn2404 is the version from which Microsoft wants pools off Ubuntu 22.04 before long-term support starts.
const firstLongTermOn2404 = 33

// BeforeLongTermSupport lists the pools that must move to Ubuntu 24.04 before the cluster starts it, and can.
func (c *Cluster) BeforeLongTermSupport() (pools []*Pool) {
	for _, p := range c.Pools {
		moved := Pool{OSSKU: "Ubuntu2404"}
		runs, _ := p.ImageOn(c.VersionOf(p))
		if next, _ := moved.ImageOn(c.Version); c.Version.Minor >= firstLongTermOn2404 && runs.Retirement == &catalogue.Ubuntu2204 && !p.FIPS && next.Runs(c.VersionOf(p).Minor) {
			pools = append(pools, p)
		}
	}
	return pools
}

func (c *change) longTermImages() {
	if c.before == nil || c.after.Outside || c.before.LongTermSupport || !c.after.LongTermSupport {
		return
	}
	if pools := c.before.BeforeLongTermSupport(); len(pools) > 0 {
		problem := conflict(c.after.Address, Say("Microsoft wants every pool on Ubuntu 24.04 before long-term support starts, and the pool %q runs 22.04.", pools[0].Name),
			Say(`Set os_sku = "Ubuntu2404" on each such pool and apply that alone. Then start long-term support.`), "support_plan")
		problem.unsupported()
		c.add(problem)
	}
}
