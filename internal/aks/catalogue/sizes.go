package catalogue

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Size is what a VM size offers a node. The facts are from the page of each series, to which
// https://learn.microsoft.com/azure/virtual-machines/sizes/overview leads.
type Size struct {
	// VCPUs is what the quota counts. A constrained size, such as Standard_E8-2ds_v5, runs fewer.
	VCPUs int
	// MemoryGiB follows the series' proportions, of which its largest sizes fall a little short.
	// It is 0 for a series that has no proportions.
	MemoryGiB float64
	// LocalDiskGiB is the largest ephemeral OS disk: the cache, the temporary disk or the local NVMe
	// disks together, whichever is larger. It is 0 for a size that takes none, and may be UnknownDisk.
	LocalDiskGiB int
	// CacheGiB is set for a size whose cache is smaller than that.
	CacheGiB int
	// Arm is the processor. Confidential sizes run images of their own, and SecondGeneration ones
	// cannot boot an image of Hyper-V's first.
	Arm, Confidential, SecondGeneration bool
}

// UnknownDisk stands for a local disk whose size the catalogue lacks.
const UnknownDisk = -1

// proportions are those of a series: GiB for each vCPU.
type proportions struct {
	sizes               *regexp.Regexp
	memory, disk, cache float64
	// vCPUs is set for an old series, whose names only number its sizes.
	vCPUs map[int]int
}

// series takes a pattern in which # is the number. Otherwise that must be its only group.
func series(pattern string, memory, disk float64) proportions {
	return proportions{sizes: sizes(strings.Replace(pattern, "#", `(\d{1,3})(?:-\d+)?`, 1)), memory: memory, disk: disk}
}

func (p proportions) cached(cache float64) proportions {
	p.cache = cache
	return p
}

func (p proportions) numbered(vCPUs map[int]int) proportions {
	p.vCPUs = vCPUs
	return p
}

var (
	generalNumbers = map[int]int{1: 1, 2: 2, 3: 4, 4: 8, 5: 16}
	memoryNumbers  = map[int]int{11: 2, 12: 4, 13: 8, 14: 16, 15: 20}
	gNumbers       = map[int]int{1: 2, 2: 4, 3: 8, 4: 16, 5: 32}
)

// allSeries is searched in order, so an exception stands before its series.
var allSeries = []proportions{
	series(`A#_v2`, 2, 0),
	series(`A#m_v2`, 8, 0),

	series(`B(1)ls`, 0.5, 30),
	series(`B(1)s`, 1, 30),
	series(`B(1)ms`, 2, 30),
	series(`B(2)s`, 2, 15),
	series(`B(2)ms`, 4, 15),
	series(`B#ms`, 4, 8),
	series(`B#[ap]?s_v2`, 4, 0),
	series(`B#[ap]?ls_v2`, 2, 0),
	series(`B#[ap]?ts_v2`, 0.5, 0),

	series(`DS#(?:_v2)?`, 3.5, 43).numbered(generalNumbers),
	series(`DS#i?(?:_v2)?`, 7, 36).numbered(memoryNumbers),
	series(`D#(?:_v2)?`, 3.5, 0).numbered(generalNumbers),
	series(`D#i?(?:_v2)?`, 7, 0).numbered(memoryNumbers),
	series(`D#(?:s_v3|as?_v4)`, 4, 25),
	series(`D#(?:ds_v4|pds_v5)`, 4, 37.5).cached(25),
	series(`D#plds_v5`, 2, 37.5).cached(25),
	series(`D#(?:d_v[45]|a?ds_v5)`, 4, 37.5),
	series(`D#lds_v5`, 2, 37.5),
	series(`D#[anp]?ds_v[67]`, 4, 55),
	series(`D#[anp]?lds_v[67]`, 2, 55),
	series(`D#(?:_v[345]|s_v4|[anp]?s_v[567])`, 4, 0),
	series(`D#[anp]?ls_v[567]`, 2, 0),

	series(`E#i?(?:s_v3|as?_v4)`, 8, 25),
	series(`E#i?(?:ds_v4|pds_v5)`, 8, 37.5).cached(25),
	series(`E#i?(?:d_v[45]|[ab]?ds_v5)`, 8, 37.5),
	series(`E#i?[anp]?ds_v[67]`, 8, 55),
	series(`E#i?(?:_v[345]|s_v4|[abnp]?s_v[567])`, 8, 0),

	series(`F#`, 2, 0),
	series(`F#s`, 2, UnknownDisk),
	series(`F#s_v2`, 2, 16),
	series(`F#als_v[67]`, 2, 0),
	series(`F#as_v[67]`, 4, 0),
	series(`F#ams_v[67]`, 8, 0),
	series(`F#alds_v7`, 2, 110),
	series(`F#ads_v7`, 4, 110),
	series(`F#amds_v7`, 8, 110),
	series(`FX#ms_v2`, 21, 0),
	series(`FX#mds(?:_v2)?`, 21, UnknownDisk),

	series(`DC#s_v3`, 8, 0),
	series(`DC#ds_v3`, 8, UnknownDisk),
	series(`DC#[ae]s(?:_cc)?_v[56]`, 4, 0),
	series(`DC#(?:s?_v2|[ae]ds(?:_cc)?_v[56])`, 4, UnknownDisk),
	series(`EC#i?[ae]s(?:_cc)?_v[56]`, 8, 0),
	series(`EC#i?[ae]ds(?:_cc)?_v[56]`, 8, UnknownDisk),

	series(`NC(16)as_T4_v3`, 110.0/16, 22).cached(9),
	series(`NC#as_T4_v3`, 7, 44),
	series(`NC#r?s_v3`, 112.0/6, 736.0/6).cached(320.0 / 6),
	series(`NC#ads_A100_v4`, 220.0/24, UnknownDisk),
	series(`NCC?#adi?s_H100_v5`, 8, UnknownDisk),
	series(`NV(6|12)ads_A10_v5`, 55.0/6, 30),
	series(`NV#ads_A10_v5`, 220.0/18, 40),
	series(`NV#adms_A10_v5`, 880.0/36, 80),

	series(`G#`, 14, 0).numbered(gNumbers),
	series(`GS#`, 14, UnknownDisk).numbered(gNumbers),
	series(`L#(?:ao?)?s(?:_v[234])?`, 8, UnknownDisk),
	series(`M#[bi]?s(?:_\d+)?_v3`, 0, 0),
	series(`(?:M|H[BCX]|N[CDGPV]|PB)#[a-z]*(?:_\w+)?`, 0, UnknownDisk),
}

// A size's name says what it is: https://learn.microsoft.com/azure/virtual-machines/vm-naming-conventions.
var (
	armSizes          = sizes(`[A-Z]+[\d-]+p\w+|ND\w+_GB\d00_v6`)
	confidentialSizes = sizes(`[DE]C\d+i?[ae]d?s_v\d|NCC\w+`)
	secondGeneration  = sizes(`[\w-]+_v[6-9]|[DE]C\w+|N\w+_(?:A100|H[12]00|MI300X)_v\d`)
)

// SizeOf looks up a size such as Standard_D4ds_v5, in any letter case.
func SizeOf(name string) (Size, bool) {
	for _, p := range allSeries {
		match := p.sizes.FindStringSubmatch(name)
		if match == nil {
			continue
		}
		count, _ := strconv.Atoi(match[1])
		if p.vCPUs != nil {
			count = p.vCPUs[count]
		}
		if count == 0 {
			continue
		}
		// The rounding only takes out the error of a fraction such as 736/6.
		times := func(share float64) float64 { return math.Round(share*float64(count)*100) / 100 }
		size := Size{VCPUs: count, MemoryGiB: times(p.memory), LocalDiskGiB: max(int(times(p.disk)), UnknownDisk), CacheGiB: int(times(p.cache)),
			Arm: IsArm(name), Confidential: confidentialSizes.MatchString(name)}
		size.SecondGeneration = size.Arm || secondGeneration.MatchString(name)
		return size, true
	}
	return Size{}, false
}

// IsArm goes by the name, so it also knows a size that SizeOf does not.
func IsArm(name string) bool { return armSizes.MatchString(name) }

// Successor suggests a size that is on offer in place of one from a retiring series: at least as many
// vCPUs, and as large a local disk, so that an ephemeral OS disk still fits.
func Successor(name string) (string, bool) {
	retiring, _ := RetiringSeries(name)
	old, known := SizeOf(name)
	if !known || retiring.successor == "" {
		return "", false
	}
	// The current series come in these steps only.
	steps := []int{2, 4, 8, 16, 32, 48, 64, 96}
	step, _ := slices.BinarySearch(steps, old.VCPUs)
	vCPUs := steps[min(step, len(steps)-1)]
	next := fmt.Sprintf(retiring.successor, vCPUs)
	if size, _ := SizeOf(next); size.MemoryGiB < old.MemoryGiB {
		next = fmt.Sprintf(memoryOptimized, vCPUs)
	}
	if size, _ := SizeOf(next); size.LocalDiskGiB < old.LocalDiskGiB {
		next = strings.Replace(next, "_v5", "_v6", 1)
	}
	return next, true
}
