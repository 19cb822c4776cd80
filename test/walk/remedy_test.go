package walk

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// alternative parts one way out from the next.
	alternative  = regexp.MustCompile(`, or |\b(?:Or|Otherwise|If|To)\b`)
	subjectOf    = regexp.MustCompile(`node_pools\["\w+"\](?:\.\w+)?|\b[a-z]+(?:_[a-z]+)+|\blocation\b`)
	rekeyedEntry = regexp.MustCompile(`node_pools\["(\w)` + rekeyed + `"\]`)
	// azurerm says this of a creation that meets what an earlier one left.
	alreadyExists = regexp.MustCompile(`resource with the ID "([^"]+)" already exists`)
)

// A way is the instructions that together get a user past one stop.
type way []func(*walker) error

// waysOut reads a message as its user would, and returns its ways out in the order printed. One
// that destroys something is nil.
func (w *walker) waysOut(message string) []way {
	subject := subjectOf.FindString(message)
	var ways []way
	for _, part := range alternative.Split(message, -1) {
		if !w.meetsConditions(part) {
			continue
		}
		type found struct {
			at   int
			step func(*walker) error
		}
		var steps []found
		destroys := false
		for _, i := range w.offered {
			places := i.words.FindAllStringIndex(part, -1)
			for n, match := range i.words.FindAllStringSubmatch(part, -1) {
				destroys = destroys || i.do == nil
				steps = append(steps, found{places[n][0], func(w *walker) error { return i.do(w, subject, match) }})
			}
		}
		slices.SortFunc(steps, func(a, b found) int { return a.at - b.at })
		var ordered way
		for _, s := range steps {
			ordered = append(ordered, s.step)
		}
		if destroys {
			ways = append(ways, nil)
		} else if ordered != nil {
			ways = append(ways, ordered)
		}
	}
	return ways
}

func (w *walker) meetsConditions(text string) bool {
	for words, holds := range conditions {
		if strings.Contains(text, words) && !holds(w, text) {
			return false
		}
	}
	return true
}

// withoutSideEffects leaves a stop that offers no way for later, if another one does. It may only follow from that.
func (w *walker) withoutSideEffects(problems []problem) []problem {
	answerable := slices.DeleteFunc(slices.Clone(problems), func(p problem) bool { return p.IsCondition() && len(w.waysOut(w.asTyped(p.Detail))) == 0 })
	if len(answerable) == 0 {
		return problems
	}
	return answerable
}

// follow takes the problem's first way out, or if asked the next one that destroys nothing.
func (w *walker) follow(p problem, otherWay bool) error {
	if match := alreadyExists.FindStringSubmatch(p.Summary); match != nil {
		if w.lag == (lag{}) {
			w.addImport(p.Address, match[1])
		}
		w.lag = lag{}
		return nil
	}
	// Only a deletion that was asked for gets this far, and Azure's message says to remove the lock.
	if strings.Contains(p.Summary, scopeLocked) {
		w.inputs["lock"] = nil
		return nil
	}
	// After an import, azurerm meets an edited priority before the module can, and names it.
	if p.isAboutPriority() {
		for _, key := range w.inputs.keys() {
			if w.address(w.inputs, key) == p.Address {
				w.inputs[input(key, "priority")] = w.earlier[input(key, "priority")]
				return nil
			}
		}
	}
	ways := w.waysOut(w.asTyped(p.Detail))
	switch {
	case !p.IsCondition() || len(ways) == 0:
		return errors.New("it names no way out")
	case ways[0] == nil:
		return errors.New("it destroys something")
	}
	chosen := ways[0]
	if next := slices.IndexFunc(ways[1:], func(later way) bool { return later != nil }); otherWay && next >= 0 {
		chosen = ways[1+next]
	}
	for _, step := range chosen {
		if err := step(w); err != nil {
			return err
		}
	}
	return nil
}

// asTyped fills in the module's address, and gives each entry of node_pools the walk's key for it.
func (w *walker) asTyped(message string) string {
	message = rekeyedEntry.ReplaceAllString(message, `node_pools["$1"]`)
	return strings.ReplaceAll(message, "module.<name>", w.stack.address())
}

func (w *walker) isTainted(text string) bool {
	return slices.ContainsFunc(w.stack.instances(), func(i instance) bool { return i.Status == "tainted" && strings.Contains(text, i.address) })
}

// resolve turns "it", or an attribute's bare name, into the input that is meant.
func resolve(subject, name string) string {
	pool, _, _ := strings.Cut(subject, ".")
	switch {
	case name == "it":
		return subject
	case strings.HasPrefix(pool, "node_pools[") && !strings.HasPrefix(name, "node_pools["):
		return pool + "." + name
	}
	return name
}

func (w *walker) set(subject, name string, value any) error {
	name = resolve(subject, name)
	if _, known := w.inputs[name]; !known && !poolInput.MatchString(name) {
		return fmt.Errorf("%s is no input that the stack sets", name)
	}
	w.inputs[name] = value
	return nil
}

func (w *walker) addImport(address, id string) {
	w.blocks = appendOnce(w.blocks, importBlock(address, id))
}

func importBlock(address, id string) string {
	return fmt.Sprintf("import {\n  to = %s\n  id = %q\n}", address, id)
}

func appendOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
