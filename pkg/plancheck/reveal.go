package plancheck

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

// revealed gives a snapshot back the names and values that it hides, from the deployed values of the plan.
func (p *Plan) revealed(snapshot *armsim.Snapshot) *armsim.Snapshot {
	if snapshot == nil {
		return nil
	}
	return secret.Reveal(snapshot, p.marked())
}

// marked lists the deployed texts that are sensitive.
func (p *Plan) marked() (marked []secret.Marked) {
	for _, r := range p.resources {
		eachMarked(r.before, r.beforeSensitive, nil, func(path, text string) {
			marked = append(marked, secret.Marked{Address: cmp.Or(r.MovedFrom, r.Address), Path: path, Value: text})
		})
	}
	return marked
}

func eachMarked(v, mask value, path []string, found func(path, text string)) {
	if !marks(mask) || len(path) > maxDescent {
		return
	}
	if v.IsString() {
		found(strings.Join(path, "."), v.Text())
		return
	}
	masks := partsOf(mask)
	for name, part := range partsOf(v) {
		if mask.IsTrue() {
			masks[name] = mask
		}
		eachMarked(part, masks[name], append(path, name), found)
	}
}

func partsOf(v value) map[string]value {
	parts := map[string]value{}
	for name, part := range v.Fields() {
		parts[name] = part
	}
	for part := range v.Items() {
		parts[strconv.Itoa(len(parts))] = part
	}
	return parts
}
