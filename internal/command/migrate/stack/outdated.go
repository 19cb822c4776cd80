package stack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// droppedFromPools are the attributes of a pool's state that each major version of azurerm no longer has.
var droppedFromPools = map[int][]string{
	4: {"availability_zones", "custom_ca_trust_enabled", "enable_auto_scaling", "enable_host_encryption", "enable_node_public_ip", "message_of_the_day"},
	5: {"kubelet_config.container_log_max_line", "linux_os_config.transparent_huge_page_enabled"},
}

// OutdatedAttributes returns those in a pool's state that this major version of azurerm lacks. The guard of the
// delete-first pools makes Terraform read all of them before it has upgraded their state, which fails on these.
func OutdatedAttributes(pool tfstate.Resource, major int) []string {
	dropped := droppedFromPools[4]
	if major > 4 {
		dropped = slices.Concat(dropped, droppedFromPools[5])
	}
	return pick.All(dropped, func(path string) bool {
		holder := pool.Attributes
		if block, name, nested := strings.Cut(path, "."); nested {
			holder, _ = pool.Get(block + ".0").(map[string]any)
			path = name
		}
		_, has := holder[path]
		return has
	})
}

// ReportOutdatedPools leaves a to-do for each state whose first plan would fail on such attributes.
func (s *Stack) ReportOutdatedPools() {
	for _, env := range s.Environments {
		if env.State == nil {
			continue
		}
		pools, outdated := map[string]int{}, map[string][]string{}
		for _, r := range env.State.Resources {
			if r.Type == PoolType && r.Name == "node_pool_create_after_destroy" {
				pools[r.Module]++
				outdated[r.Module] = append(outdated[r.Module], OutdatedAttributes(r, s.Target.Azurerm)...)
			}
		}
		var paths []string
		for module, attributes := range outdated {
			if pools[module] > 1 {
				for _, path := range attributes {
					paths = append(paths, "."+strings.ReplaceAll(path, ".", "[]?."))
				}
			}
		}
		if slices.Sort(paths); len(paths) > 0 {
			s.AtLine(true, "", 0, fmt.Sprintf("Terraform cannot plan several pools that have create_before_destroy = false while %s holds attributes that azurerm %d has dropped. "+
				`Just before the first plan, take them out with: terraform state pull | jq '.serial += 1 | del(.resources[] | select(.type == "%s").instances[].attributes | %s)' | terraform state push -`,
				strings.TrimSuffix("the state of "+env.Name, " of "), s.Target.Azurerm, PoolType, strings.Join(slices.Compact(paths), ", ")))
		}
	}
}
