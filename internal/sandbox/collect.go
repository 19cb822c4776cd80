package sandbox

import (
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

// object is a part of a module that stays or goes as a whole.
type object struct {
	// address is how the module refers to it: a.b, data.a.b, local.a, var.a, or output.a.
	address string
	node    *tfsource.Node
	// uses are the references that it cannot do without.
	uses []tfsource.Reference
	// essential objects are what the rehearsal is about, so losing one stops it.
	essential bool
	// feeds are the modules whose variable this argument of a module block sets.
	feeds []*module
}

func (o *object) isResource() bool { return len(o.node.Labels) == 2 }

// ordering are the arguments that name other objects without needing their values.
var ordering = []string{"depends_on", "replace_triggered_by", "action_trigger", "providers"}

// collect lists a module's objects, and leaves out those that act outside the simulator.
func (s *sealing) collect(m *module) {
	for _, kind := range []string{"resource", "data", "ephemeral", "action"} {
		for _, block := range m.blocks(kind, 2) {
			s.collectResource(m, block)
		}
	}
	for _, block := range m.blocks("removed", 0) {
		s.cutProvisioners(m, block, strings.Join(block.Member("from").Address(), "."))
	}
	for _, block := range m.blocks("check", 1) {
		s.collectCheck(m, block)
	}
	for _, block := range m.blocks("provider", 1) {
		s.collectProvider(m, block)
	}
	for _, block := range m.blocks("module", 1) {
		for _, argument := range block.Members() {
			switch call := "module." + block.Labels[0]; {
			case slices.Contains(ordering, argument.Name):
			case slices.Contains([]string{"count", "for_each", "lifecycle"}, argument.Name):
				m.add(call, argument, argument.References()).essential = true
			default:
				m.add(call+"."+argument.Name, argument, argument.References()).feeds = m.calls[block.Labels[0]]
			}
		}
	}
	for _, block := range m.blocks("locals", 0) {
		for _, value := range block.Members() {
			m.add("local."+value.Name, value, value.References())
		}
	}
	for _, block := range m.blocks("variable", 1) {
		m.add("var."+block.Labels[0], block, block.References())
	}
	for _, block := range m.blocks("output", 1) {
		m.add("output."+block.Labels[0], block, needs(block))
	}
	for _, block := range m.blocks("import", 0) {
		m.add("the import at "+block.Position(), block, needs(block, "to")).essential = true
	}
}

func (m *module) add(address string, node *tfsource.Node, uses []tfsource.Reference) *object {
	o := &object{address: address, node: node, uses: uses}
	m.objects = append(m.objects, o)
	return o
}

// needs lists a block's references, apart from those that only order it.
func needs(block *tfsource.Node, except ...string) []tfsource.Reference {
	var references []tfsource.Reference
	for _, member := range block.Members() {
		switch {
		case slices.Contains(ordering, member.Name), slices.Contains(except, member.Name):
		case member.Name == "lifecycle":
			references = append(references, needs(member)...)
		default:
			references = append(references, member.References()...)
		}
	}
	return references
}

func (s *sealing) collectResource(m *module, block *tfsource.Node) {
	address := strings.TrimPrefix(block.Name+".", "resource.") + strings.Join(block.Labels, ".")
	o := m.add(address, block, needs(block, "provisioner", "connection"))
	o.essential = slices.Contains(m.providerOf(block), azurerm)
	why := s.objectionTo(m, block)
	for _, path := range m.paths {
		if excluded, found := s.Exclude[within(path, address)]; found {
			why = excluded
		}
	}
	if why != "" {
		s.leaveOut(m, o, why)
		return
	}
	s.cutProvisioners(m, block, address)
}

func (s *sealing) objectionTo(m *module, resource *tfsource.Node) string {
	for _, source := range m.providerOf(resource) {
		if why := s.objection(source, resource.Labels[0]); why != "" && !onlyReadsLocally(source, resource) {
			return why
		}
	}
	return ""
}

func (s *sealing) cutProvisioners(m *module, block *tfsource.Node, address string) {
	if slices.Contains(s.Allow, "provisioners") {
		return
	}
	for _, provisioner := range block.Blocks("provisioner", 1) {
		s.omit(m, address+" provisioner "+provisioner.Labels[0], provisioner, "provisioners act outside the simulator")
	}
	for _, member := range block.Members() {
		if member.Name == "provisioner" || member.Name == "connection" {
			member.Remove()
		}
	}
}

func (s *sealing) collectCheck(m *module, check *tfsource.Node) {
	o := m.add("check."+check.Labels[0], check, check.References())
	for _, data := range check.Blocks("data", 2) {
		if why := s.objectionTo(m, data); why != "" {
			s.leaveOut(m, o, why)
		}
	}
}

func (s *sealing) collectProvider(m *module, block *tfsource.Node) {
	name := block.Labels[0]
	if !s.allowsName(m, name) {
		block.Remove()
		return
	}
	var cut []string
	for _, setting := range block.Members() {
		if slices.Contains(m.sourcesOf(name), azurerm) && !slices.Contains(keptSettings, setting.Name) {
			setting.Remove()
			cut = append(cut, setting.Name)
			continue
		}
		m.add("provider "+name, setting, setting.References()).essential = true
	}
	if cut != nil {
		s.omit(m, "provider "+name+" "+strings.Join(cut, ", "), block, "the copy signs in to the simulator")
	}
}

func (s *sealing) allowsName(m *module, name string) bool {
	return !slices.ContainsFunc(m.sourcesOf(name), func(source string) bool { return !s.allowsProvider(source) })
}

// omit records an omission for each call of the module, and returns the first.
func (s *sealing) omit(m *module, what string, node *tfsource.Node, why string) Omission {
	for _, path := range m.paths {
		s.omitted = append(s.omitted, Omission{within(path, what), node.Position(), why})
	}
	return s.omitted[len(s.omitted)-len(m.paths)]
}

// leaveOut drops an object. If the state has its value, what uses it carries on with that.
func (s *sealing) leaveOut(m *module, o *object, why string) {
	if _, gone := m.gone[o.address]; gone {
		return
	}
	if value, recorded := s.state.valueOf(m.paths, o.address); recorded {
		m.frozen[o.address] = value
		why += "; its values are taken from the state"
	}
	m.gone[o.address] = s.omit(m, o.address, o.node, why)
}
