package plancheck

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

func TestEachPlanGetsTheSnapshotOfItsEnvironment(t *testing.T) {
	holding := func(id string) *armsim.Snapshot {
		return &armsim.Snapshot{Resources: []armsim.Object{{"id": "/hub"}, {"id": id}}}
	}
	planOf := func(ids ...string) *Plan {
		var parts []object
		for _, id := range ids {
			parts = append(parts, entry("x.y", "no-op", object{"id": id}, object{"id": id}))
		}
		return read(t, parts...)
	}
	dev, prod := holding("/Dev"), holding("/prod")
	choose := SnapshotChooser([]*armsim.Snapshot{dev, prod})
	assert.Same(t, dev, choose(planOf("/hub", "/dev")))
	assert.Same(t, prod, choose(planOf("/hub", "/prod")))
	assert.Nil(t, choose(planOf("/other")))
	assert.Same(t, dev, SnapshotChooser([]*armsim.Snapshot{dev})(planOf()))
	assert.Nil(t, SnapshotChooser(nil)(planOf("/dev")))
}

func TestAPlanGetsTheSnapshotThatHidesItsNames(t *testing.T) {
	const address = clusterType + ".c"
	hidden := secret.Marked{Address: address, Path: "name", Value: "shop"}.Placeholder("shop")
	holding := func(group string) *armsim.Snapshot {
		return &armsim.Snapshot{Resources: []armsim.Object{{"id": "/" + group + "/" + hidden}}}
	}
	dev, prod, values := holding("dev"), holding("prod"), object{"id": "/dev/shop", "name": "shop"}
	assert.Same(t, dev, SnapshotChooser([]*armsim.Snapshot{dev, prod})(read(t, entry(address, "update", values, values, sensitive("before", "name")))))
}
