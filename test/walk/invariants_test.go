package walk

import (
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/changed"
)

// rotating is azurerm's list of the arguments over which it rebuilds a pool. It is copied from the
// provider and not read from the project's table, because that table is under test.
var rotating = []string{
	"name", "fips_enabled", "host_encryption_enabled", "kubelet_config", "kubelet_disk_type", "linux_os_config", "max_pods",
	"node_public_ip_enabled", "only_critical_addons_enabled", "os_disk_size_gb", "os_disk_type", "pod_subnet_id", "snapshot_id",
	"ultra_ssd_enabled", "vm_size", "vnet_subnet_id", "zones",
}

// rotatingInputs are those of them that the walk edits, with the property that Azure shows.
var rotatingInputs = map[string]string{
	"vm_size": "vmSize", "max_pods": "maxPods", "os_disk_size_gb": "osDiskSizeGB", "vnet_subnet": "vnetSubnetID", "zones": "availabilityZones",
}

// A model says what a set of inputs asks of the pools that Azure has. It knows nothing of the
// module's records: whatever they hold, nothing else may be deleted, rotated or shrunk.
type model struct {
	inputs  inputs
	cluster armsim.Object
	pools   []pool
	// given holds the inputs that have had a value since the last good apply, that one included.
	given map[string]bool
	// replaced holds the pools that outlived their swap, because Azure refused to delete them,
	// and those that are replaced on purpose.
	replaced map[string]bool
	// held holds the keys in node_pools under which the state has a pool.
	held map[string]bool
	// unseen is set while a look-up hides something, or -target leaves rules out. A replacement may then be planned, if it must fail before it deletes.
	unseen bool
}

func (p pool) isNamed(name string) bool {
	return regexp.MustCompile("^" + name + "[0-9a-f]{0,4}$").MatchString(p.name)
}

func (m model) namesDeletion(p pool) bool {
	return p.isTemporary() || m.replaced[p.name] || p.key != system && p.key != foreign && !p.isNamed(m.inputs.text(p.key, "name"))
}

func (m model) namesRotation(p pool) bool {
	if p.key == foreign {
		return false
	}
	for attribute, property := range rotatingInputs {
		name := input(p.key, attribute)
		wanted := m.inputs[name]
		if named, isSubnet := wanted.(map[string]string); isSubnet {
			wanted = named["id"]
		}
		differs := !strings.EqualFold(fmt.Sprint(wanted), fmt.Sprint(p.body.Object("properties")[property]))
		if differs && (wanted != nil || m.given[name]) {
			return true
		}
	}
	return m.namesDeletion(p)
}

func (m model) namesCount(p pool, count int) bool {
	return count >= p.count || m.namesDeletion(p) || m.fixesCount(p.key, count)
}

func (m model) fixesCount(key string, count int) bool {
	return !m.inputs.autoscaled(key) && m.inputs[input(key, "node_count")] == count
}

// predecessors returns the pools whose work the entry is to carry on. An entry that has both a new
// key and a new name has none: nothing tells it from a removal and an addition.
func (m model) predecessors(key string) []pool {
	return slices.DeleteFunc(slices.Clone(m.pools), func(p pool) bool {
		return p.key != key || !m.held[m.inputs.mapKey(key)] && !p.isNamed(m.inputs.text(key, "name"))
	})
}

func (m model) pool(name string) (pool, bool) {
	at := slices.IndexFunc(m.pools, func(p pool) bool { return p.name == name })
	if at < 0 {
		return pool{}, false
	}
	return m.pools[at], true
}

// mustFail is true for a replacement that no rule saw, and that meets the old object under its name. If a postponed
// look-up gives that name, judgeApply finds out.
func (m model) mustFail(change *tfjson.ResourceChange) bool {
	before, _ := change.Change.Before.(map[string]any)
	after, _ := change.Change.After.(map[string]any)
	return m.unseen && change.Change.Actions.CreateBeforeDestroy() && (before["name"] == after["name"] || after["name"] == nil && change.Type == poolType)
}

// judgePlan returns the first thing that the plan does unasked.
func (m model) judgePlan(changes []*tfjson.ResourceChange) *failure {
	// No pool is reached once the cluster's replacement has failed.
	if slices.ContainsFunc(changes, func(c *tfjson.ResourceChange) bool { return c.Type == clusterType && m.mustFail(c) }) {
		return nil
	}
	var temporaries []string
	for _, change := range changes {
		before, _ := change.Change.Before.(map[string]any)
		after, _ := change.Change.After.(map[string]any)
		destroys := change.Change.Actions.Delete() || change.Change.Actions.Replace()
		if m.mustFail(change) {
			continue
		}
		if change.Type == clusterType && before != nil {
			if destroys {
				return fails("destroys the cluster", change.Address)
			}
			before, after = before["default_node_pool"].([]any)[0].(map[string]any), after["default_node_pool"].([]any)[0].(map[string]any)
		}
		p, deployed := m.pool(fmt.Sprint(before["name"]))
		if !deployed || change.Type != clusterType && change.Type != poolType {
			continue
		}
		if change.DeposedKey != "" {
			m.replaced[p.name] = true
		}
		if destroys {
			if !m.namesDeletion(p) {
				return fails("destroys a pool", "%s (%s)", p.name, change.ActionReason)
			}
			continue
		}
		causes := slices.DeleteFunc(changed.Paths(before, after), func(path string) bool {
			return !slices.Contains(rotating, strings.Split(path, ".")[0])
		})
		if len(causes) > 0 && !m.namesRotation(p) {
			return fails("rotates a pool over "+strings.Split(causes[0], ".")[0], "%s, over %v", p.name, causes)
		}
		if through := fmt.Sprint(after["temporary_name_for_rotation"]); len(causes) > 0 && change.Type == poolType {
			if slices.Contains(temporaries, through) {
				return fails("rotates two pools through one", through)
			}
			temporaries = append(temporaries, through)
		}
		if count, known := after["node_count"].(float64); known && count != before["node_count"] && !m.namesCount(p, int(count)) {
			return fails("shrinks a pool", "%s from %d to %v", p.name, p.count, count)
		}
	}
	return nil
}

// judgeApply looks at what Azure was sent, and at what it has now.
func (m model) judgeApply(writes []armsim.Request, now []pool, succeeded bool) *failure {
	for _, request := range writes {
		p, existed := m.pool(path.Base(request.Path))
		if request.Method == http.MethodDelete && (!strings.Contains(request.Path, "/agentPools/") || existed && !m.namesRotation(p)) {
			return fails("deletes in Azure", request.Path)
		}
		if existed && p.key == foreign {
			return fails("writes to somebody else's pool", request.String())
		}
		if request.Code == scopeLocked && slices.ContainsFunc(m.predecessors(p.key), func(other pool) bool { return other.name == p.name }) && m.inputs.has(p.key) {
			return fails("rotates or swaps a pool under a lock", request.String())
		}
	}
	serving := map[string][]string{}
	for _, p := range now {
		if earlier, existed := m.pool(p.name); existed && !m.namesCount(earlier, p.count) {
			return fails("shrinks in Azure", "%s from %d to %d", p.name, earlier.count, p.count)
		}
		if p.isNamed(m.inputs.text(p.key, "name")) {
			serving[p.key] = append(serving[p.key], p.name)
			earlier := slices.DeleteFunc(m.predecessors(p.key), pool.isTemporary)
			if len(earlier) > 0 && !slices.ContainsFunc(earlier, func(old pool) bool { return old.count <= p.count }) && !m.fixesCount(p.key, p.count) {
				return fails("gives a pool a smaller successor", "%s has %d nodes, and %s had %d", p.name, p.count, earlier[0].name, earlier[0].count)
			}
		}
	}
	for _, key := range m.inputs.keys() {
		if succeeded && len(serving[key]) != 1 {
			return fails(fmt.Sprint("leaves ", len(serving[key]), " pools for one entry"), "%s has %v", key, serving[key])
		}
		isOwn := func(p pool) bool { return p.key == key }
		triesSuccessor := func(r armsim.Request) bool { return r.Body.String("properties.nodeLabels."+keyLabel) == key }
		if len(m.predecessors(key)) > 0 && !slices.ContainsFunc(now, isOwn) && !slices.ContainsFunc(writes, triesSuccessor) {
			return fails("deletes a pool, and fails before it asks for the new one", key)
		}
	}
	return nil
}

func (m model) judgeTags(cluster armsim.Object) *failure {
	if m.inputs["ignored_tag_keys"] != nil && m.cluster.Has("tags."+policyTag) && !cluster.Has("tags."+policyTag) {
		return fails("drops an ignored tag", policyTag)
	}
	return nil
}
