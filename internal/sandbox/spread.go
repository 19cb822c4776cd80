package sandbox

import (
	"fmt"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

// spread leaves out whatever needs a value that is gone and that the state does not have.
func (s *sealing) spread() error {
	for again := true; again; {
		again = false
		for _, m := range s.modules {
			for _, o := range m.objects {
				origin, stranded := m.stranded(o)
				if !stranded {
					continue
				}
				if err := s.strand(m, o, origin); err != nil {
					return err
				}
				again = true
			}
		}
	}
	return nil
}

// stranded reports whether an object that is still there cannot stay, and what began that.
func (m *module) stranded(o *object) (Omission, bool) {
	if _, gone := m.gone[o.address]; gone {
		return Omission{}, false
	}
	if o.node.Name == "import" {
		modules, target := m.child(o.node.Member("to").Address())
		for _, owner := range modules {
			if origin, gone := owner.gone[strings.Join(target, ".")]; gone {
				o.essential = false
				return origin, true
			}
		}
	}
	for _, called := range o.feeds {
		if origin, gone := called.gone["var."+o.node.Name]; gone {
			return origin, true
		}
	}
	for _, use := range o.uses {
		if address, origin, gone := m.lookUp(use.Names); gone && m.frozen[address] == "" {
			return origin, true
		}
	}
	return Omission{}, false
}

// lookUp reports whether a reference leads to an object that is gone.
func (m *module) lookUp(names []string) (address string, origin Omission, gone bool) {
	if len(names) > 2 && names[0] == "module" {
		for _, called := range m.calls[names[1]] {
			if origin, gone = called.gone["output."+names[2]]; gone {
				return strings.Join(names[:3], "."), origin, true
			}
		}
		return "", Omission{}, false
	}
	for steps := 2; steps <= min(3, len(names)) && !gone; steps++ {
		address = strings.Join(names[:steps], ".")
		origin, gone = m.gone[address]
	}
	return address, origin, gone
}

func (s *sealing) strand(m *module, o *object, origin Omission) error {
	switch {
	case o.essential:
		return fmt.Errorf("stopped before running anything: %s (%s) needs a value from %s (%s), which cannot run because %s. "+
			"Rehearse with a state that records that value, or pass the value in as a variable",
			within(m.paths[0], o.address), o.node.Position(), origin.What, origin.Where, origin.Why)
	case o.isResource(), o.node.Name == "check":
		s.leaveOut(m, o, "it needs a value from "+origin.What)
	case o.node.Name == "output" && m.paths[0] == "":
		s.omit(m, o.address, o.node, "it needs a value from "+origin.What)
	}
	m.gone[o.address] = origin
	for _, called := range o.feeds {
		called.gone["var."+o.node.Name] = origin
	}
	return nil
}

// rewrite makes a module's files say what was decided.
func (s *sealing) rewrite(m *module) error {
	for _, o := range m.objects {
		if _, gone := m.gone[o.address]; gone {
			o.node.Remove()
			continue
		}
		for _, use := range o.uses {
			if address, origin, gone := m.lookUp(use.Names); gone && !use.Redirect(address, "local."+frozenName(address)) {
				return fmt.Errorf("stopped before running anything: cannot put the recorded value of %s into %s; "+
					"pass the value in as a variable", origin.What, o.node.Position())
			}
		}
		if len(o.node.Labels) > 0 {
			s.dropOrdering(m, o.address, o.node)
		}
	}
	for _, call := range m.blocks("module", 1) {
		s.dropOrdering(m, "module."+call.Labels[0], call)
		for _, called := range m.calls[call.Labels[0]] {
			call.Member("providers").Filter(func(name []string) bool { return name == nil || s.allowsName(called, name[0]) })
		}
	}
	for _, requirement := range m.requirements() {
		if !s.allowsName(m, requirement.Name) {
			requirement.Remove()
		}
	}
	return s.save(m)
}

func (s *sealing) dropOrdering(m *module, address string, block *tfsource.Node) {
	stays := func(names []string) bool {
		_, _, gone := m.lookUp(names)
		return !gone
	}
	block.Member("depends_on").Filter(stays)
	for _, lifecycle := range block.Blocks("lifecycle", 0) {
		triggers := lifecycle.Member("replace_triggered_by")
		triggers.Filter(func(names []string) bool {
			if !stays(names) {
				s.omit(m, address+" replace_triggered_by "+strings.Join(names, "."), triggers, "a change there would replace it, unseen here")
			}
			return stays(names)
		})
		for _, trigger := range lifecycle.Blocks("action_trigger", 0) {
			for _, use := range trigger.References() {
				if !stays(use.Names) {
					trigger.Remove()
				}
			}
		}
	}
}
