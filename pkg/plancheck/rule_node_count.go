package plancheck

import "fmt"

// checkNodeCount reports an update that takes running nodes away, beyond an everyday scale-in.
func (j *judge) checkNodeCount(u update) {
	scaler, count, most := autoscalerOf(u.pool), u.pool.get("node_count"), u.pool.get("max_count")
	if scaler.isUnknown() || count.isUnknown() || most.isUnknown() {
		j.notChecked[unknownUpdate] = true
		return
	}
	running, left := count.before.Whole(), count.after.Whole()
	if count.after.IsNull() {
		left = running
	}
	autoscaled, limit := scaler.after.IsTrue(), most.after.Whole()
	var cause, remedy string
	fields := []field{count}
	switch {
	case autoscaled && 0 < limit && limit < running:
		fields, left = []field{most}, limit
		cause, remedy = "The new maximum is under the running count.", "Keep "+most.name+" at or above the running count, and lower it once the autoscaler has scaled in."
	case left >= running:
		return
	case !autoscaled && scaler.before.IsTrue():
		fields = []field{scaler, count}
		cause, remedy = "The autoscaler goes off, and the pool falls to the configured count.", j.restore(count)
	// azurerm refuses a new count on a default pool that autoscales, which is a finding of its own.
	case 2*left > running, autoscaled && u.Type == clusterType:
		return
	case autoscaled:
		cause, remedy = "The configured count overrides the autoscaler's.", "Leave "+count.name+" unset, so that the autoscaler's count stays."
	default:
		cause, remedy = "The count is cut by half or more.", j.restore(count)
	}
	loss := "Azure drains and removes the rest"
	if !j.hidden(count) && !j.hidden(most) {
		loss = fmt.Sprintf("Azure drains and removes %d of the %d running nodes", running-left, running)
	}
	j.report(u.resource, Finding{Rule: RuleNodesRemoved, Summary: "will lose running nodes",
		Cause:  cause + " " + loss + ", and pods that fit nowhere else stay down.",
		Remedy: remedy + "\nTo shrink the pool, first check that its pods have room elsewhere."}, fields)
}

// autoscalerOf finds a pool's switch, which azurerm 3 has under another name.
func autoscalerOf(pool field) field {
	if old := pool.get("enable_auto_scaling"); old.after != "" || old.isUnknown() {
		return old
	}
	return pool.get("auto_scaling_enabled")
}
