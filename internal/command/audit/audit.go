// Package audit judges deployed clusters from their states or snapshots: what lapses when, whether
// the next upgrade fits, and the route to a version. The dates are the catalogue's, and the rules
// are those that check applies to a plan.
package audit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/catalogue"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/liverules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// Options say when the clusters are judged.
type Options struct {
	On time.Time
	// Within is the number of days after On in which a deadline is an error.
	Within int
	// To is the version to find routes to. The zero value asks for none.
	To aksrules.Version
	// Policy sets the severities.
	Policy plancheck.Policy

	// deployed and facts are the snapshot as the rules read it.
	snapshot *armsim.Snapshot
	deployed *arm.Live
	facts    *liverules.Facts
}

// With has states judged by a snapshot, which may be nil, on the day On. A snapshot that is audited brings its own facts.
func (o Options) With(snapshot *armsim.Snapshot) Options {
	if snapshot != nil && snapshot != o.snapshot {
		o.snapshot, o.deployed, o.facts = snapshot, arm.NewLive(snapshot.Resources), liverules.New(snapshot.Reading, snapshot.Resources, o.On)
	}
	return o
}

// Result is all that is kept of one state.
type Result struct {
	report.Plan
	Clusters []report.Cluster
}

// Judge audits the content of one state or snapshot, which the report calls by name.
func Judge(name string, content []byte, options Options) Result {
	result := Result{Plan: report.Plan{Name: name}}
	clusters, state, err := read(content, &options)
	if result.Err = err; err != nil {
		return result
	}
	for _, c := range clusters {
		// The result outlives the state, whose text these names are a part of.
		c.Name, c.ID = strings.Clone(c.Name), strings.Clone(c.ID)
		for _, p := range c.Pools {
			p.Name = strings.Clone(p.Name)
		}
		j := &judge{cluster: c, Options: options}
		for _, rule := range rules {
			rule(j)
		}
		if options.To.Known() && !c.Outside {
			if route, found := j.route(); found {
				result.Routes = append(result.Routes, route)
			}
		}
		j.nextUpgrade()
		if !c.Outside && !c.Version.Known() {
			result.Report.Unjudged = append(result.Report.Unjudged, c.Address+": its Kubernetes version is missing")
		}
		result.Clusters = append(result.Clusters, j.row(name))
		result.Report.Findings = append(result.Report.Findings, j.findings...)
		result.Report.NotChecked = append(result.Report.NotChecked, j.notChecked...)
		result.Report.NotSeen = slices.Compact(slices.Sorted(slices.Values(append(result.Report.NotSeen, j.notSeen...))))
		result.Report.SnapshotAge = cmp.Or(result.Report.SnapshotAge, j.snapshotAge)
	}
	result.Report.CatalogueDate = day(catalogue.Date)
	if state != nil {
		result.Report.Unjudged = append(result.Report.Unjudged, unread(state, clusters)...)
		result.hide(state.Secrets)
	}
	result.Report = options.Policy.Apply(result.Report)
	return result
}

// Report puts the states' results together, the most urgent first.
func Report(results []Result, on time.Time) report.Run {
	run := report.Run{Audit: &report.Audit{On: day(on), Clusters: []report.Cluster{}}}
	slices.SortStableFunc(results, func(a, b Result) int { return byUrgency(a.mostUrgent(), b.mostUrgent()) })
	for _, result := range results {
		run.Plans, run.Audit.Clusters = append(run.Plans, result.Plan), append(run.Audit.Clusters, result.Clusters...)
	}
	slices.SortStableFunc(run.Audit.Clusters, byUrgency)
	return run
}

// Notes says what the audit of one state rests on, and what it could not check.
func (r Result) Notes() []string {
	return report.Run{Plans: []report.Plan{r.Plan}, Audit: &report.Audit{}}.Notes()
}

func (r Result) mostUrgent() report.Cluster {
	if len(r.Clusters) == 0 {
		return report.Cluster{}
	}
	return slices.MinFunc(r.Clusters, byUrgency)
}

func byUrgency(a, b report.Cluster) int {
	const never = "9999"
	return cmp.Compare(cmp.Or(a.Due, never), cmp.Or(b.Due, never))
}

// judge holds one cluster's findings while the rules run.
type judge struct {
	*cluster
	Options
	findings   []plancheck.Finding
	notChecked []string
	// notSeen and snapshotAge come from the rules on live facts, which have run if judgedLive is set.
	notSeen     []string
	snapshotAge string
	judgedLive  bool
	// due is the first deadline so far, and what names it.
	due  time.Time
	what string
}

func (j *judge) row(state string) report.Cluster {
	row := report.Cluster{
		State: state, Address: j.Address, Name: cmp.Or(j.Name, j.ID), Version: versionText(j.Version), LongTermSupport: j.LongTermSupport,
		SupportEnds: j.supportEndText(j.Version), Due: day(j.due), What: j.what, Pools: []report.Pool{},
	}
	for _, p := range j.Pools {
		version := j.VersionOf(p)
		row.Pools = append(row.Pools, report.Pool{
			Name: p.Name, Version: versionText(version), SupportEnds: j.supportEndText(version), Skew: version.MinorsTo(j.Version),
		})
	}
	return row
}

func versionText(version aksrules.Version) string {
	if !version.Known() {
		return ""
	}
	return version.String()
}

func day(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return date.Format(time.DateOnly)
}
