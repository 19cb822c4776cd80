package plancheck

import (
	"slices"
	"strings"
)

// maxOrigins is how many sources of an unknown value a finding names.
const maxOrigins = 3

// tracer finds the resources and deferred data sources that an unknown value comes from.
type tracer struct {
	*Plan
	// unsettled holds those with unknown attributes, by address and by address without its key.
	unsettled    map[string][]*resource
	allUnsettled []*resource
	deferred     map[string][]*resource // data sources, by module instance
	relevant     []*resource            // with an unknown attribute that the engine says feeds a change
	lookups      map[lookup]expression
	// shared holds the origins that are the same for all the instances of a block.
	shared map[string][]*resource
}

// lookup is a place in the configuration. All of a block's instances share the answer.
type lookup struct {
	module *module
	path   string
}

type expression struct {
	references []string
	omitted    bool
}

func newTracer(plan *Plan) *tracer {
	t := &tracer{Plan: plan, unsettled: map[string][]*resource{}, deferred: map[string][]*resource{}, lookups: map[lookup]expression{}, shared: map[string][]*resource{}}
	for _, r := range plan.resources {
		if r.unknown == "" && r.Action != ReadData {
			continue
		}
		for _, address := range slices.Compact([]string{r.Address, inModule(r.module, r.localName())}) {
			t.unsettled[address] = append(t.unsettled[address], r)
		}
		if t.allUnsettled = append(t.allUnsettled, r); r.Action == ReadData {
			t.deferred[r.module] = append(t.deferred[r.module], r)
		}
	}
	for used := range plan.relevantAttributes.Items() {
		t.relevant = t.addUnsettled(t.relevant, used.Get("resource").Text(), used.Get("attribute").At(0).Text())
	}
	return t
}

func inModule(module, address string) string {
	if module == "" {
		return address
	}
	return module + "." + address
}

func parentModule(address string) string {
	steps := splitAddress(address)
	return strings.Join(steps[:max(0, len(steps)-2)], ".")
}

func (t *tracer) addUnsettled(found []*resource, address, attribute string) []*resource {
	candidates := t.unsettled[address]
	for _, r := range candidates[:min(len(candidates), maxOrigins)] {
		unknown := attribute == "" || r.unknown.IsTrue() || marks(r.unknown.Get(attribute))
		if unknown && len(found) < maxOrigins && !slices.Contains(found, r) {
			found = append(found, r)
		}
	}
	return found
}

// origins returns where the field's unknown value comes from. If the trail runs into a local or a
// dynamic block, it returns the nearest candidates, and certain is false.
func (t *tracer) origins(r *resource, f field) (origins []*resource, certain bool) {
	place := inModule(r.module, r.localName()) + "." + strings.Join(f.attributes, ".")
	found, known := t.shared[place]
	if !known {
		walk := t.walk(r, r.module, t.expressionOf(r, f).references)
		if found = walk.found; !walk.byKey {
			t.shared[place] = found
		}
	}
	if len(found) > 0 {
		return found, true
	}
	for module := r.module; ; module = parentModule(module) {
		if deferred := t.deferred[module]; len(deferred) > 0 {
			return deferred[:min(len(deferred), maxOrigins)], false
		}
		if module == "" {
			return slices.DeleteFunc(slices.Clone(t.relevant), func(other *resource) bool { return other == r }), false
		}
	}
}

// trail is one walk along references, through module inputs and outputs.
type trail struct {
	*tracer
	subject *resource
	visited map[string]bool
	found   []*resource
	// values are what was found, each with the attribute that was read.
	values []string
	// byKey is set if another instance of the subject's block could arrive elsewhere.
	byKey bool
}

func (t *tracer) walk(subject *resource, module string, references []string) *trail {
	w := &trail{tracer: t, subject: subject, visited: map[string]bool{}}
	w.followAll(module, references)
	return w
}

func (w *trail) followAll(module string, references []string) {
	previous := ""
	for _, reference := range references {
		// The engine lists a.b.c, and then a.b as well.
		shortened := strings.HasPrefix(previous, reference+".") || strings.HasPrefix(previous, reference+"[")
		if key := inModule(module, reference); !shortened && !w.visited[key] {
			w.visited[key] = true
			w.follow(module, splitAddress(reference))
		}
		previous = reference
	}
}

func (w *trail) follow(address string, steps []string) {
	m := w.moduleAt(address)
	if m == nil || len(steps) < 2 {
		return
	}
	steps = append(steps, "", "")
	switch name := withoutKey(steps[1]); steps[0] {
	case "var":
		w.followAll(parentModule(address), w.remember(m, "var."+name, func() value { return m.call["expressions"].Get(name) }))
	case "each":
		if address == w.subject.module {
			w.followAll(address, w.remember(m, "each."+w.subject.localName(), func() value { return w.blockOf(w.subject).Get("for_each_expression") }))
		}
	case "module":
		if called, output := m.calls[name], withoutKey(steps[2]); called != nil {
			references := w.remember(called, "output."+output, func() value { return called.outputs[output].Get("expression") })
			w.followAll(inModule(address, "module."+steps[1]), references)
		}
	case "data":
		w.arrive(inModule(address, "data."+steps[1]+"."+steps[2]), steps[3])
	default:
		w.arrive(inModule(address, steps[0]+"."+steps[1]), steps[2])
	}
}

func (w *trail) arrive(address, attribute string) {
	// x[each.key] is listed as x alone, and most likely means the subject's own key.
	if instances := w.unsettled[address]; len(instances) > 0 && instances[0].Address != address {
		w.byKey = true
	}
	if sibling := address + w.subject.key(); w.unsettled[sibling] != nil {
		address = sibling
	}
	if w.addUnsettled(nil, address, withoutKey(attribute)) != nil {
		w.values = append(w.values, strings.TrimSuffix(address+"."+withoutKey(attribute), "."))
	}
	w.found = w.addUnsettled(w.found, address, withoutKey(attribute))
}

func (t *tracer) remember(m *module, path string, find func() value) []string {
	found, known := t.lookups[lookup{m, path}]
	if !known {
		found.references = referencesIn(find(), 0)
		t.lookups[lookup{m, path}] = found
	}
	return found.references
}

// expressionOf returns what the configuration says about a field.
func (t *tracer) expressionOf(r *resource, f field) expression {
	key := lookup{t.moduleAt(r.module), r.localName() + "." + strings.Join(f.attributes, ".")}
	if found, known := t.lookups[key]; known {
		return found
	}
	var found expression
	part := t.blockOf(r).Get("expressions")
	for i, name := range f.attributes {
		if part.IsArray() {
			part = part.At(0)
		}
		if !part.IsObject() || part.Get("references") != "" || part.Get("constant_value") != "" {
			break
		}
		// A missing block proves nothing, since it may be dynamic; nor does {}, a bare function call.
		found.omitted = i == len(f.attributes)-1 && !isEmpty(part) && part.Get(name) == "" && !isBlock(f.before)
		part = part.Get(name)
	}
	found.references = referencesIn(part, 0)
	t.lookups[key] = found
	return found
}

func referencesIn(part value, depth int) []string {
	var references []string
	if depth > maxDescent {
		return nil
	}
	for item := range part.Items() {
		if item.IsString() {
			references = append(references, item.Text())
		}
		references = append(references, referencesIn(item, depth+1)...)
	}
	for name, member := range part.Fields() {
		if name != "constant_value" {
			references = append(references, referencesIn(member, depth+1)...)
		}
	}
	return references
}

// soleOf returns the one thing that an expression refers to, or "". The engine lists a.b.c, and then a.b as well.
func soleOf(references []string) string {
	if len(references) == 0 || slices.ContainsFunc(references, func(other string) bool { return !strings.HasPrefix(references[0], other) }) {
		return ""
	}
	return references[0]
}
