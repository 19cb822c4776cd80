package plancheck

import "strings"

// module is one module call in the plan's copy of the configuration. That copy leaves out locals
// and dynamic blocks, so it can show where a value comes from, but not always.
type module struct {
	parent    *module
	call      map[string]value // expressions, depends_on, count_expression, for_each_expression
	calls     map[string]*module
	resources map[string]value // by address within the module, without a key
	outputs   map[string]value
	sensitive map[string]value // the sensitive variables, with their defaults
	// defaulted are the variables whose default is not null.
	defaulted map[string]bool
}

func (r *reader) readConfiguration() {
	r.plan.config = &module{}
	for key := range r.Fields() {
		switch key {
		case "root_module":
			r.readModule(r.plan.config)
		case "provider_config":
			r.plan.providers = r.Value()
		default:
			r.Skip()
		}
	}
}

func (r *reader) readModule(m *module) {
	m.calls, m.resources = map[string]*module{}, map[string]value{}
	m.outputs, m.sensitive = map[string]value{}, map[string]value{}
	m.defaulted = map[string]bool{}
	for key := range r.Fields() {
		switch key {
		case "resources":
			for range r.Items() {
				block := r.Value()
				m.resources[block.Get("address").Text()] = block
			}
		case "outputs":
			for name := range r.Fields() {
				m.outputs[name] = r.Value()
			}
		case "variables":
			for name := range r.Fields() {
				variable := r.Value()
				if m.defaulted[name] = !variable.Get("default").IsNull(); variable.Get("sensitive").IsTrue() {
					m.sensitive[name] = variable.Get("default")
				}
			}
		case "module_calls":
			for name := range r.Fields() {
				m.calls[name] = r.readModuleCall(m)
			}
		default:
			r.Skip()
		}
	}
}

func (r *reader) readModuleCall(parent *module) *module {
	called := &module{parent: parent, call: map[string]value{}}
	for key := range r.Fields() {
		if key == "module" {
			r.readModule(called)
		} else {
			called.call[key] = r.Value()
		}
	}
	return called
}

// moduleAt returns the configuration of a module instance, or nil.
func (p *Plan) moduleAt(address string) *module {
	m := p.config
	for steps := splitAddress(address); m != nil && len(steps) >= 2; steps = steps[2:] {
		m = m.calls[withoutKey(steps[1])]
	}
	return m
}

// blockOf returns the configuration of a resource, or the zero value.
func (p *Plan) blockOf(r *resource) value {
	if m := p.moduleAt(r.module); m != nil {
		return m.resources[r.localName()]
	}
	return ""
}

// localName is the resource's address within its module, without a key.
func (r *resource) localName() string {
	if r.data {
		return "data." + r.Type + "." + r.name
	}
	return r.Type + "." + r.name
}

// key is the instance's key with its brackets, or "".
func (r *resource) key() string {
	return strings.TrimPrefix(r.Address, inModule(r.module, r.localName()))
}

// splitAddress cuts an address or reference at its dots, except those inside a quoted key.
func splitAddress(address string) []string {
	var steps []string
	start, quoted := 0, false
	for i := 0; i < len(address); i++ {
		switch c := address[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '.' && !quoted:
			steps, start = append(steps, address[start:i]), i+1
		}
	}
	if start < len(address) {
		steps = append(steps, address[start:])
	}
	return steps
}

func withoutKey(step string) string {
	name, _, _ := strings.Cut(step, "[")
	return name
}
