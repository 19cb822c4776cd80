package liverules

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/facts"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// sizes reports new nodes of a size, or in a zone, that the subscription is not offered.
func (j *judgement) sizes() {
	for _, s := range j.sites {
		for _, m := range s.movements {
			switch p := m.After; {
			case !m.AddsNodes() || p.Size == "" || m.Renews() && surgeOf(p, p.Running()) == 0:
			case len(s.region.Sizes) == 0:
				j.unseen("VM sizes on offer")
			default:
				j.size(s, m)
			}
		}
	}
}

func (j *judgement) size(s *site, m aksrules.Movement) {
	p, location := m.After, s.cluster.Location
	size, _, listed := facts.Find(s.region.Sizes, p.Size)
	closed := slices.DeleteFunc(slices.Clone(p.Zones), func(zone string) bool { return slices.Contains(size.Zones, zone) })
	problem := aksrules.Problem{Rule: RuleSizeNotOffered, Address: p.Address, Arguments: []string{p.Argument("vm_size")}}
	switch {
	case !listed || size.Restricted:
		problem.Summary, problem.Cause = "needs nodes of a size that is not on offer", aksrules.Say("%s does not have %s.", location, p.Size)
		problem.Remedy = aksrules.Say("Choose another %s", p.Named("vm_size"))
		if others := s.sizesLike(p, s.vCPUsOf(p)); len(others) > 0 {
			problem.Remedy = problem.Remedy.And(". On offer with as many vCPUs: %s", strings.Join(others, ", "))
		}
		if problem.Remedy = problem.Remedy.And("."); listed {
			problem.Cause = aksrules.Say("%s has %s, but not for this subscription.", location, p.Size)
			problem.Remedy = problem.Remedy.And("\nOr: ask Azure support for access to the size." + thenRead)
		}
	case len(closed) > 0:
		problem.Summary, problem.Arguments = "needs nodes in a zone that is not on offer", []string{p.Argument("zones")}
		problem.Cause = aksrules.Say("In %s, this subscription is not offered %s in zone %s.", location, p.Size, strings.Join(closed, " or "))
		way := aksrules.Unset(p.Named("zones"))
		if len(size.Zones) > 0 {
			list := make([]string, len(size.Zones))
			for i, zone := range size.Zones {
				list[i] = amend.Quote(zone)
			}
			edit := amend.Set(p.Argument("zones"), "["+strings.Join(list, ", ")+"]")
			way = aksrules.Say("Set %s = %s", p.Named("zones"), edit.Value).Doing(edit)
		}
		problem.Remedy = aksrules.Say("%s, or choose another size.", way.AsChoice())
	default:
		return
	}
	// AKS checks the size of a pool that it creates. One that exists is refused only if the allocation is.
	if m.Renews() || m.Move == aksrules.Grown {
		problem.Outcome = aksrules.MayFail
	}
	j.add(s.Transition, problem)
}

// sizesLike returns a few that the pool could have instead, those whose names are nearest first.
func (s *site) sizesLike(p *aksrules.Pool, vCPUs int) []string {
	var names []string
	for name, size := range s.region.Sizes {
		quota, _, limited := facts.Find(s.region.Quotas, size.Family)
		if !size.Restricted && size.VCPUs == vCPUs && (!limited || quota.Limit-quota.Used >= vCPUs*max(1, p.Running())) &&
			!slices.ContainsFunc(p.Zones, func(zone string) bool { return !slices.Contains(size.Zones, zone) }) {
			names = append(names, name)
		}
	}
	shared := func(name string) (length int) {
		for length < min(len(name), len(p.Size)) && name[length] == p.Size[length] {
			length++
		}
		return length
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(shared(b), shared(a)), cmp.Compare(b, a)) })
	const offered = 3
	var suitable []string
	for _, name := range names {
		if len(suitable) < offered && s.suits(p, name) {
			suitable = append(suitable, name)
		}
	}
	return suitable
}

// suits reports whether a size has the pool's kind of processor, and AKS takes it with the pool's other settings.
func (s *site) suits(p *aksrules.Pool, size string) bool {
	asked, _ := catalogue.SizeOf(p.Size)
	other, _ := catalogue.SizeOf(size)
	alone, resized := *s.cluster, *p
	alone.Pools, resized.Size = []*aksrules.Pool{&resized}, size
	return asked.Arm == other.Arm && !slices.ContainsFunc(aksrules.Check(nil, &alone, time.Time{}), func(problem aksrules.Problem) bool {
		return problem.Outcome == aksrules.Fails && slices.Contains(problem.Arguments, p.Argument("vm_size"))
	})
}

// versions reports a Kubernetes version that Azure does not offer to the cluster.
func (j *judgement) versions() {
	for _, s := range j.sites {
		if s.Next {
			continue
		}
		to := s.After.Version
		if to.Known() && !s.After.Outside && (s.Before == nil || s.upgradesControlPlane()) {
			offered, where := j.offeredToControlPlane(s)
			if offered == nil {
				j.unseen("Kubernetes versions on offer")
			} else if !offers(offered, to) {
				j.add(s.Transition, notOffered(s.After.Address, "kubernetes_version", to, offered, where))
			}
		}
		j.poolVersions(s)
		j.mesh(s)
	}
}

// offeredToControlPlane prefers what Azure told this very cluster. That does not speak for another
// support plan, and a skipped version has a rule of its own.
func (j *judgement) offeredToControlPlane(s *site) (offered []aksrules.Version, where string) {
	upgrades, found := j.Azure.Upgrades[s.After.ID]
	from := aksrules.ParseVersion(upgrades.From)
	if !found || s.Before == nil || !offers([]aksrules.Version{from}, s.Before.Version) ||
		s.Before.LongTermSupport != s.After.LongTermSupport || from.MinorsTo(s.After.Version) > 1 && !s.After.LongTermSupport {
		return s.regionalVersions(), "in " + s.cluster.Location
	}
	return parseVersions(upgrades.To), "to this cluster"
}

func (s *site) regionalVersions() []aksrules.Version {
	if len(s.region.Versions) == 0 {
		return nil
	}
	var patches []string
	for release := range maps.Values(s.region.Versions) {
		if !release.LongTermOnly || s.cluster.LongTermSupport {
			patches = append(patches, release.Patches...)
		}
	}
	return parseVersions(patches)
}

// poolVersions only warns: AKS lets a pool take some versions that a new cluster cannot have.
func (j *judgement) poolVersions(s *site) {
	offered := s.regionalVersions()
	for _, m := range s.movements {
		if p := m.After; offered != nil && p != nil && p.Version.Known() && p.Version.Patch != aksrules.AnyPatch && p.Version != s.cluster.Version &&
			(m.Before == nil || m.Before.Version.Below(p.Version)) && !offers(offered, p.Version) &&
			(s.Before == nil || !slices.ContainsFunc(s.Before.Pools, func(other *aksrules.Pool) bool { return other.Version == p.Version })) {
			allowed := slices.DeleteFunc(slices.Clone(offered), s.cluster.Version.Below)
			problem := notOffered(p.Address, p.Argument("orchestrator_version"), p.Version, allowed, "in "+s.cluster.Location)
			problem.Outcome = aksrules.MayFail
			j.add(s.Transition, problem)
		}
	}
}

// mesh holds the revisions of the Istio add-on to the region's list.
func (j *judgement) mesh(s *site) {
	if len(s.region.Mesh) == 0 || s.After.Outside {
		return
	}
	minor := s.After.Version.Plus(0)
	var fitting []string
	for _, name := range slices.Sorted(maps.Keys(s.region.Mesh)) {
		if !minor.Known() || offers(parseVersions(s.region.Mesh[name]), minor) {
			fitting = append(fitting, name)
		}
	}
	remedy := aksrules.Say("Keep the cluster's version until Azure offers a revision that runs the next.")
	if fitting != nil {
		remedy = aksrules.Say("Use one of the revisions that run it: %s. A deployed mesh gets there by a canary upgrade, before the cluster's.", strings.Join(fitting, ", "))
	}
	for _, name := range s.After.MeshRevisions {
		problem := aksrules.Problem{Address: s.After.Address, Arguments: []string{aksrules.MeshArgument}, Remedy: remedy,
			Cause: aksrules.Say("In %s, Azure does not offer the revision %s for Kubernetes %s.", s.cluster.Location, name, minor)}
		_, listed := s.region.Mesh[name]
		switch isNew := s.Before == nil || !slices.Contains(s.Before.MeshRevisions, name); {
		case slices.Contains(fitting, name):
		case isNew && !listed:
			problem.Rule, problem.Summary = RuleVersionNotOffered, "asks for a mesh revision that is not on offer"
			j.add(s.Transition, problem)
		case isNew || s.Before.Version.MinorsTo(minor) > 0:
			problem.Rule, problem.Outcome, problem.Summary = aksrules.RuleMeshRevision, aksrules.MayFail, "would run a service mesh that does not fit its Kubernetes version"
			j.add(s.Transition, problem)
		}
	}
}

// parseVersions sorts them, and never returns nil.
func parseVersions(texts []string) []aksrules.Version {
	versions := []aksrules.Version{}
	for _, text := range texts {
		if v := aksrules.ParseVersion(text); v.Known() {
			versions = append(versions, v)
		}
	}
	slices.SortFunc(versions, func(a, b aksrules.Version) int { return cmp.Or(b.MinorsTo(a), cmp.Compare(a.Patch, b.Patch)) })
	return versions
}

func offers(offered []aksrules.Version, v aksrules.Version) bool {
	return slices.ContainsFunc(offered, func(other aksrules.Version) bool { return other.Known() && !other.Below(v) && !v.Below(other) })
}

func notOffered(address, argument string, asked aksrules.Version, offered []aksrules.Version, where string) aksrules.Problem {
	problem := aksrules.Problem{Rule: RuleVersionNotOffered, Address: address, Arguments: []string{argument},
		Summary: "asks for a Kubernetes version that is not on offer", Cause: aksrules.Say("Azure does not offer %s %s.", asked, where),
		Remedy: aksrules.Say("Keep the deployed version until Azure offers a later one.")}
	var latest []string
	for i, v := range offered {
		if i+1 < len(offered) && v.MinorsTo(offered[i+1]) == 0 {
			continue
		}
		if v.MinorsTo(asked) == 0 {
			problem.Remedy = aksrules.Say("%s, the latest patch on offer.", aksrules.Set(aksrules.Argument(argument), v.String()).AsChoice())
			return problem
		}
		latest = append(latest, v.String())
	}
	if latest != nil {
		problem.Remedy = aksrules.Say("Give %s one of the versions on offer, whose latest patches are %s.", aksrules.Argument(argument), strings.Join(latest, ", "))
	}
	return problem
}
