package rehearsal

import (
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/facts"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

const powerState = "properties.powerState.code"

// forTheSimulator leaves the live facts for [stack.enforceFacts]. A stale snapshot only warns, so its
// stopped clusters are taken to have been started since.
func (r *rehearsal) forTheSimulator(snapshot armsim.Snapshot) armsim.Snapshot {
	stale := snapshot.Stale(r.On)
	snapshot.Reading, snapshot.Resources = facts.Reading{}, slices.Clone(snapshot.Resources)
	for i, body := range snapshot.Resources {
		if stale && strings.EqualFold(body.String(powerState), "Stopped") {
			snapshot.Resources[i] = body.Clone()
			snapshot.Resources[i].Set(powerState, "Running")
		}
	}
	return snapshot
}

// enforceFacts comes once the simulator holds what is deployed, since what that uses is in Azure's figures already.
func (s *stack) enforceFacts() error {
	if s.Azure == nil || s.Azure.Stale(s.On) {
		return nil
	}
	return s.azure.Load(armsim.Snapshot{Reading: s.Azure.Reading})
}

// snapshotForRules is the user's snapshot. With azapi, the rules also need what the old code has deployed.
func (s *stack) snapshotForRules() *armsim.Snapshot {
	if s.providers[sandbox.Azapi] == "" || s.Azure != nil && s.old == nil {
		return s.Azure
	}
	held := s.azure.Snapshot()
	if s.Azure != nil {
		held.Reading = s.Azure.Reading
	}
	return &held
}
