package plancheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// replyFindings gives the finding for each reply of Azure that is not a plain update.
var replyFindings = []struct {
	reply   aksargs.Reply
	finding Finding
}{
	{aksargs.Refuses, Finding{Rule: RuleChangeRefused, Summary: "will fail to apply: Azure refuses the change",
		Cause: "The plan shows an update, because azapi sends whatever the body says."}},
	{aksargs.Unconfirmed, Finding{Rule: RuleChangeRefused, Severity: SeverityWarning, Summary: "may fail to apply: Azure may refuse the change",
		Cause: "The plan shows an update, because azapi sends whatever the body says."}},
	{aksargs.Rebuilds, Finding{Rule: RuleReimage, Summary: "will have its nodes rebuilt",
		Cause: "The plan shows an update, and Azure makes it by renewing every node, so every pod on them restarts."}},
}

// checkReplies reports the changes that azurerm would replace or rotate for, and that azapi sends.
func (j *judge) checkReplies(u update, keys []string) {
	o, byReply := u.twin.Object, map[aksargs.Reply][]field{}
	for _, key := range keys {
		row, hasRow := o.Table.Lookup(key)
		if !hasRow || row.Change == aksargs.InPlace || row.Type == aksargs.Block {
			continue
		}
		f := u.root().find(arm.Argument(key))
		from, to := settingOf(row, f.before), settingOf(row, f.after)
		if !f.isUnknown() && sameForAzure(f, from, to) {
			continue
		}
		reply := row.ReplyTo(from, to, u.twin.Request().APIVersion)
		if reply != aksargs.Takes && (f.isUnknown() || f.before.IsNull() && !o.Complete && (row.Computed || row.FilledIn || o.Owner == nil || row.Type == aksargs.String && row.Default == "")) {
			reply = aksargs.Unconfirmed
		}
		if !takenWithOthers(u, key) {
			byReply[reply] = append(byReply[reply], f)
		}
	}
	if byReply[aksargs.Rebuilds] != nil {
		j.live.noteReimage(u.id, true)
	}
	for _, kind := range replyFindings {
		finding, fields := kind.finding, byReply[kind.reply]
		for _, f := range fields[:min(len(fields), maxFields)] {
			finding.explain(j.explainReply(u, f, kind.reply))
		}
		if fields != nil {
			j.report(u.resource, finding, fields)
		}
	}
}

// sameForAzure ignores the letter case of names and ids, and the order of a list. A key is compared as text.
func sameForAzure(f field, from, to string) bool {
	switch {
	case f.isKey():
		return from == to
	case f.before.IsArray() && f.after.IsArray():
		return missing(f.before, f.after, "", nil) == nil && missing(f.after, f.before, "", nil) == nil
	}
	return fold(from) == fold(to)
}

// takenWithOthers covers the two changes that Azure takes only beside another setting.
func takenWithOthers(u update, key string) bool {
	switch key {
	case "private_cluster_enabled":
		return u.twin.planned["api_server_access_profile.virtual_network_integration_enabled"].Value.IsTrue()
	case "network_profile.pod_cidr", "network_profile.pod_cidrs":
		return u.twin.Edits["network_profile.network_plugin_mode"].Value == `"overlay"`
	}
	return false
}

func (j *judge) explainReply(u update, f field, reply aksargs.Reply) explanation {
	name, row := j.nameOf(f), u.twin.Object.Table.Row(strings.Join(f.attributes, "."))
	found := j.restoration(f).because(CauseValueChanged, name+" cannot be changed in place. Azure's error is PropertyChangeNotAllowed.")
	switch {
	case f.isUnknown():
		found = found.asChoice().because(CauseUnknownValue, name+" is unknown until apply, and must come out as it is deployed.")
	case reply == aksargs.Rebuilds:
		found.cause = ""
	case reply == aksargs.Unconfirmed && f.before.IsNull() && !u.twin.Object.Complete:
		found.cause, found.remedy = name+" is new in the body, and must be what Azure has already.", "To compare it with Azure, give check a snapshot with --azure."
		found.edits = nil
	case reply == aksargs.Unconfirmed:
		found.cause = name + " is not known to change in place."
	case f.isKey() && j.sameKey(f):
		found.id, found.cause = CauseKeyRespelled, name+" is the same SSH key, spelled differently, and Azure compares the text."
		return found
	case f.isKey():
		found.id = CauseKeyChanged
	}
	way := "To make the change, add a new pool and move the pods to it."
	if u.Type == clusterType {
		way = "To make the change, build a new cluster and move the workloads to it."
	}
	found.remedy += "\n" + cmp.Or(row.Azure.Way, way)
	return found
}

// reportNewProfile reports a pool that a deployed cluster's body lists for the first time.
func (j *judge) reportNewProfile(w *arm.Write) {
	name := wording.Printable(j.Redact(amend.Quote(w.Object.Name)))
	j.report(j.azapi.resources[w.Block], Finding{Rule: RuleChangeRefused, Summary: "will fail to apply: Azure refuses the new pool",
		Cause:  "body.properties.agentPoolProfiles gains the pool " + name + ", and Azure adds or renames none through a deployed cluster's body.",
		Remedy: "Keep the profiles' names as they are deployed, and give the new pool an azapi_resource of its own."}, nil, name)
}

// checkPatch warns of a patch to something that azurerm manages, and would set back.
func (j *judge) checkPatch(w *arm.Write) {
	o := w.Object
	if !w.IsPatch() || !o.Owner.OfAzurerm() || o.After == nil {
		return
	}
	owner := j.azapi.resources[o.Owner]
	var keys, ignored []string
	undoing := false
	for key, sent := range w.Sent() {
		row, hasRow := o.Table.Lookup(key)
		// Azure takes no version back, which the rules on versions say.
		if !hasRow || row.Type == aksargs.Block && sent.Value != "[]" || sent.Unknown || strings.HasSuffix(key, "_version") {
			continue
		}
		argument := arm.Argument(key)
		if o.Inline {
			argument = aksargs.DefaultPool + "[0]." + argument
		}
		f := owner.root().find(argument)
		is := func(v value) bool {
			return sameForAzure(field{before: v, after: sent.Value}, settingOf(row, v), settingOf(row, sent.Value))
		}
		_, edits := w.Edits[key]
		switch {
		case f.isUnknown() || is(f.after):
			continue
		case owner.Action == Update && is(f.before):
			undoing = true
		case !edits || j.leavesToPatch(owner, f, row, w):
			continue
		}
		keys, ignored = append(keys, key), append(ignored, argument)
	}
	if keys == nil {
		return
	}
	slices.Sort(keys)
	slices.Sort(ignored)
	r, manager := j.twinOf(w, w.Sent()), wording.Printable(owner.Address)
	r.twin.verbatim = true
	finding := Finding{Rule: RulePatchUndone, Severity: SeverityWarning, Summary: "may be undone by the next apply",
		Cause:  manager + " manages the same setting, and sets it back unless it ignores it. A plan does not show ignore_changes.",
		Remedy: "Add " + strings.Join(ignored, " and ") + " to the lifecycle.ignore_changes of " + manager + ".\nOr set it there, and drop the patch."}
	for _, argument := range ignored {
		finding.Edits = append(finding.Edits, amend.Ignore(argument).At(owner.Address).AsChoice())
	}
	if undoing {
		finding.Summary, finding.Cause = "will be undone by this apply", manager+" manages the same setting, and this plan sets it back. The two then take turns."
	}
	fields := make([]field, len(keys))
	for i, key := range keys {
		fields[i] = r.root().find(arm.Argument(key))
	}
	j.report(r, finding, fields)
}

// leavesToPatch reports whether azurerm keeps whatever Azure has, or gets its value from where the patch does.
func (j *judge) leavesToPatch(owner *resource, f field, row aksargs.Argument, w *arm.Write) bool {
	own := j.trace().expressionOf(owner, f)
	patch := j.azapi.resources[w.Block]
	return row.Computed && own.omitted || patch.module == owner.module &&
		slices.ContainsFunc(referencesIn(j.blockOf(patch).Get("expressions").Get("body"), 0), func(reference string) bool {
			return slices.Contains(own.references, reference)
		})
}
