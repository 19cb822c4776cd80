package armsim

import "fmt"

// Autoscale moves a pool to count nodes, as the cluster autoscaler would. The pool must have
// autoscaling on, and count must be within its bounds.
func (s *Server) Autoscale(poolID string, count int) error {
	return s.withResource(poolID, func(id ID) error {
		pool := s.store.Get(id).Object("properties")
		switch lowest, highest := pool.Int("minCount"), pool.Int("maxCount"); {
		case !id.is(poolType) || !pool.Bool("enableAutoScaling"):
			return fmt.Errorf("%s is not a pool with autoscaling on; use Update to scale it by hand", poolID)
		case count < lowest || count > highest:
			return fmt.Errorf("the autoscaler keeps %s between %d and %d nodes, so it cannot go to %d", id.Name, lowest, highest, count)
		}
		pool.Set("count", count)
		return nil
	})
}

// AutoUpgrade moves a cluster and all its pools to a later Kubernetes version, as an upgrade
// channel would. On a cluster that has such a channel, the full version takes the place of a
// major.minor. On any other, a major.minor that still holds stays as it is.
func (s *Server) AutoUpgrade(clusterID, to string) error {
	return s.withResource(clusterID, func(id ID) error {
		wanted, valid := parseVersion(to)
		if !id.is(clusterType) || !valid {
			return fmt.Errorf("AutoUpgrade takes a cluster's id and a version such as 1.34.1, not %s and %q", clusterID, to)
		}
		target := s.store.versions.resolve(wanted)
		if current := controlPlaneVersion(s.store.Get(id)); target.compare(current) < 0 {
			return fmt.Errorf("%s runs %s, and no channel goes back to %s", id.Name, current, target)
		}
		hasChannel := hasUpgradeChannel(s.store.Get(id))
		move := func(body Object, asked, running string) {
			if hasChannel {
				body.Set(asked, target.String())
			} else if alias, _ := parseVersion(body.String(asked)); !alias.isAlias() || !alias.sameMinor(target) {
				body.Set(asked, to)
			}
			body.Set(running, target.String())
		}
		move(s.store.Get(id), clusterVersion, clusterCurrentVersion)
		for _, pool := range s.store.Children(id, poolType) {
			move(pool, poolVersion, poolCurrentVersion)
		}
		return nil
	})
}

// AddTags adds or overwrites tags, as an Azure Policy with the modify effect would.
func (s *Server) AddTags(id string, tags map[string]string) error {
	return s.withResource(id, func(parsed ID) error {
		body := s.store.Get(parsed)
		if parsed.is(poolType) {
			body = body.Object("properties")
		}
		body.merge(Object{"tags": normalize(tags)})
		return nil
	})
}
