package rehearsal

import (
	"cmp"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// movePaths gives the copy's state the copy's paths. In the copy, path.cwd and abspath() lead to the
// copy, so a value that is built from them would change although it does not in the user's folder.
// It reports whether the plan had such a value, and so must be made again.
func (s *stack) movePaths(shown *tfjson.Plan) (moved bool, err error) {
	copied := map[string][]string{}
	for _, resource := range shown.ResourceChanges {
		if resource.Change.Before == nil || resource.Change.Actions.NoOp() {
			continue
		}
		block := tfsource.WithoutIndexes(cmp.Or(resource.PreviousAddress, resource.Address))
		for _, text := range stringsIn(resource.Change.After) {
			if s.sandbox.Copy.Original(text) != text {
				copied[block] = append(copied[block], text)
			}
		}
	}
	if len(copied) == 0 {
		return false, nil
	}
	return s.sandbox.MovePaths(copied)
}
