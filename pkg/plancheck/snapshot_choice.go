package plancheck

import (
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// SnapshotChooser returns a function that gives a plan the snapshot of its environment: the one
// that holds the most of its resources, and among equals the last. A single snapshot serves every
// plan. Of several, one that holds nothing of a plan may be of another subscription, so it gets nil.
func SnapshotChooser(snapshots []*armsim.Snapshot) func(*Plan) *armsim.Snapshot {
	if len(snapshots) == 1 {
		return func(*Plan) *armsim.Snapshot { return snapshots[0] }
	}
	// The ids that hide a name can be read only with a plan that has it.
	holders, hidden := map[string][]int{}, make([][]string, len(snapshots))
	for i, snapshot := range snapshots {
		for _, resource := range snapshot.Resources {
			if id := resource.ID(); secret.HasPlaceholder([]byte(id)) {
				hidden[i] = append(hidden[i], id)
			} else {
				holders[strings.ToLower(id)] = append(holders[strings.ToLower(id)], i)
			}
		}
	}
	return func(p *Plan) (best *armsim.Snapshot) {
		held, most, ids := make([]int, len(snapshots)), 1, map[string]bool{}
		for _, r := range p.resources {
			ids[r.id] = true
			for _, i := range holders[r.id] {
				held[i]++
			}
		}
		for i, revealed := range secret.Reveal(hidden, p.marked()) {
			held[i] += len(pick.All(revealed, func(id string) bool { return ids[strings.ToLower(id)] }))
			if held[i] >= most {
				best, most = snapshots[i], held[i]
			}
		}
		return best
	}
}
