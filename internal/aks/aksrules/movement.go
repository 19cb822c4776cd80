package aksrules

import (
	"slices"
	"strings"
	"time"
)

// Transition is what one apply does to one cluster.
type Transition struct {
	// Before is nil for a new cluster. After never is.
	Before, After *Cluster
	// Reimages, if set, says of a pool of After whether a setting has Azure renew its nodes.
	Reimages func(*Pool) bool
	// Next is set if there is no apply, and the question is what the next upgrade will meet.
	// Before and After are then the same.
	Next bool
}

// Move is the way in which a pool gains or loses nodes.
type Move int

const (
	// Created is a new pool, which drains no node.
	Created Move = iota
	// Grown gets more nodes or a higher maximum, which drains none either.
	Grown
	// Upgraded is a new Kubernetes version or OS, node by node, with surge nodes.
	Upgraded
	// Reimaged is the same for another setting, which a cluster's pools all take at once.
	Reimaged
	// Rotated moves the pods to a temporary pool, and then back to the rebuilt one.
	Rotated
	// Swapped creates the new pool and then deletes the old one.
	Swapped
	// Recreated deletes first.
	Recreated
	// Shrunk takes some nodes away.
	Shrunk
	// Deleted takes all.
	Deleted
)

// Movement is one pool that gains nodes or has some drained.
type Movement struct {
	Move Move
	// Before is nil if the pool is Created, and After if it is Deleted.
	Before, After *Pool
	// Drained counts the deployed nodes that are drained.
	Drained int
}

// Pool is the pool as it will be, or as it was if it is deleted.
func (m Movement) Pool() *Pool {
	if m.After == nil {
		return m.Before
	}
	return m.After
}

// AddsNodes reports whether Azure creates nodes, or may from now on.
func (m Movement) AddsNodes() bool { return m.Move != Shrunk && m.Move != Deleted }

// Renews reports whether each node comes back after its drain.
func (m Movement) Renews() bool { return m.Move == Upgraded || m.Move == Reimaged }

// Noun names the movement, as in "this upgrade".
func (m Movement) Noun() string {
	return [...]string{Created: "creation", Grown: "scale-out", Upgraded: "upgrade", Reimaged: "reimage", Rotated: "rotation",
		Swapped: "swap", Recreated: "replacement", Shrunk: "scale-in", Deleted: "deletion"}[m.Move]
}

// Arguments are those of the pool's resource that bring the movement about, where few can.
func (m Movement) Arguments() []string {
	switch m.Move {
	case Created, Grown, Shrunk:
		return m.After.arguments("node_count", "min_count", "max_count")
	case Upgraded:
		return m.After.arguments("orchestrator_version", "os_sku")
	case Rotated, Swapped, Recreated:
		return m.After.arguments("vm_size", "zones")
	case Reimaged, Deleted:
	}
	return nil
}

// Movements lists each pool that gains nodes or has some drained, once, with the deleted ones last.
// It is empty for an everyday edit.
func (t Transition) Movements() []Movement {
	c := newChange(t.Before, t.After, time.Time{})
	var movements []Movement
	for _, p := range t.After.Pools {
		was := c.deployed[p.Address]
		delete(c.deployed, p.Address)
		if was == nil {
			movements = append(movements, Movement{Move: Created, After: p})
		} else if m, moves := t.movementOf(was, p); moves {
			movements = append(movements, m)
		}
	}
	if t.Before != nil {
		for _, was := range t.Before.Pools {
			if c.deployed[was.Address] != nil {
				movements = append(movements, Movement{Move: Deleted, Before: was, Drained: was.Running()})
			}
		}
	}
	return movements
}

func (t Transition) movementOf(was, p *Pool) (m Movement, moves bool) {
	m = Movement{Before: was, After: p, Drained: was.Running()}
	switch known := p.Count != UnknownNumber && p.Max != UnknownNumber; {
	case p.Arrival == Rotates:
		m.Move = Rotated
	case p.Arrival == ReplacedBeforeDeletion:
		m.Move = Swapped
	case p.Arrival == ReplacedAfterDeletion:
		m.Move = Recreated
	case t.Next || p.upgrades(was):
		m.Move = Upgraded
	case t.Reimages != nil && t.Reimages(p):
		m.Move = Reimaged
	case known && p.Running() < was.Running():
		m.Move, m.Drained = Shrunk, was.Running()-p.Running()
	case p.Running() > was.Running() || p.Most() > was.Most():
		m.Move, m.Drained = Grown, 0
	default:
		return m, false
	}
	return m, true
}

// Drains reports whether the apply drains any node of the cluster.
func (t Transition) Drains() bool {
	return slices.ContainsFunc(t.Movements(), func(m Movement) bool { return m.Drained > 0 })
}

// PoolID is the id that one of the cluster's pools has in Azure, in lower case.
func (c *Cluster) PoolID(p *Pool) string { return c.ID + "/agentpools/" + strings.ToLower(p.Name) }
