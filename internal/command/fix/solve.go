package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/site"
)

// solver finds, for each request, the first site at which an edit does what is asked and no harm.
type solver struct {
	*stack
	// isOurs reports whether an address is that of an instance of the Holdfast module.
	isOurs func(module string) bool
	// mustStay reports whether it would be wrong to give that value to a setting which no request is about.
	mustStay func(setting site.Setting, value cty.Value) bool
	// whereElse says where a variable may have its value from, if not from the files that were read.
	whereElse func(variable string) string
	// current is the code with the values of its files alone. It is set if a plan with other values may just be older.
	current *site.Code

	before site.Settings
	wished map[string]*request
}

// attempt is a request on its way through its sites.
type attempt struct {
	*request
	// site is the index of the one to try, and at is that site in the code that was loaded last.
	site int
	at   site.Site
	// shared says what an earlier site would have changed too.
	shared string
}

// aimAt moves on to the next site that may be tried, if there is one.
func (a *attempt) aimAt(sites []site.Site) bool {
	for ; a.site < len(sites); a.site++ {
		// A reference gives way to a constant if others need the value that it leads to.
		if a.at = sites[a.site]; a.at.Kind != site.Overwrite || a.force || a.shared != "" {
			return true
		}
	}
	return false
}

// giveUpSite takes the setting that the edit would have harmed, or "" if the edit did not work.
func (a *attempt) giveUpSite(harm string) {
	if a.site++; harm != "" && a.shared == "" {
		a.shared = fmt.Sprintf("An edit at %s:%d would also change %s. Give this one a value of its own.", a.at.File.Name, a.at.Line, harm)
	}
}

// solve gives every request its outcome, and adds the edits to the stack's texts.
func (s *solver) solve(requests []*request) error {
	var err error
	if s.original, err = s.load(nil); err != nil {
		return err
	}
	s.texts, s.before, s.wished = nil, s.original.Settings(), map[string]*request{}
	var values, blocks []*request
	for _, r := range requests {
		if r.Kind != amend.KindMove && r.Kind != amend.KindForget && r.steps == nil && r.obstacle == "" {
			r.aim(s.original, s.isOurs)
		}
		switch other := s.wished[key(r.Address, r.steps)]; {
		case r.obstacle != "":
		case r.Kind != amend.KindSet && r.Kind != amend.KindUnset:
			blocks = append(blocks, r)
		case other == nil:
			s.wished[key(r.Address, r.steps)], values = r, append(values, r)
		case !site.Same(other.value, r.value):
			r.obstacle = "Another finding needs " + other.Argument + " = " + cmp.Or(other.Value, "null") + "."
		default:
			other.force = other.force || r.force
			defer func() { r.obstacle = other.obstacle }()
		}
	}
	if err := s.settleAll(values); err != nil {
		return err
	}
	return s.addBlocks(blocks)
}

// settleAll takes the requests that are worked out from others last, when those others may have met them.
func (s *solver) settleAll(requests []*request) error {
	var written, others []*attempt
	for _, r := range requests {
		if sites := r.search(s.original).Sites; len(sites) > 0 && sites[0].Kind == site.Written {
			written = append(written, &attempt{request: r})
		} else {
			others = append(others, &attempt{request: r})
		}
	}
	if err := s.settle(written); err != nil {
		return err
	}
	return s.settle(others)
}

// settle tries a site of every request at once, which is nearly always right. Where it is not, it gives up
// all the sites that a harmed setting is traced to, and failing that halves the list.
func (s *solver) settle(attempts []*attempt) error {
	if len(attempts) == 0 {
		return nil
	}
	code, err := s.load(s.texts)
	if err != nil {
		return err
	}
	now, later := s.nextRound(code, attempts)
	if len(now) == 0 {
		return nil
	}
	done, works, err := s.try(now)
	if err != nil {
		return err
	}
	if works && done.first == "" {
		return s.settle(later)
	}
	readers := readersAmong(code, done.here)
	thinOut(later, readers)
	switch {
	case len(now) == 1:
		now[0].giveUpSite(done.first)
	case !blame(now, readers):
		if err := s.settle(now[:len(now)/2]); err != nil {
			return err
		}
		now = now[len(now)/2:]
	}
	return s.settle(slices.Concat(now, later))
}

// nextRound settles the attempts that need no edit or have no site left. Of those that want different
// texts in one spot, all but the first must wait.
func (s *solver) nextRound(code *site.Code, attempts []*attempt) (now, later []*attempt) {
	texts := map[site.Spot]string{}
	for _, a := range attempts {
		if a.holds(code) {
			s.noteWhere(a.request)
		} else if found := a.search(code); !a.aimAt(found.Sites) {
			a.obstacle = cmp.Or(a.shared, s.whyNot(a.request, found))
		} else if text, taken := texts[a.at.Spot]; taken && text != a.at.Text {
			later = append(later, a)
		} else {
			texts[a.at.Spot], now = a.at.Text, append(now, a)
		}
	}
	return now, later
}

// readersAmong names, for each spot, a harmed setting that has its value from there.
func readersAmong(code *site.Code, harmed []harmedSetting) map[site.Spot]string {
	readers := map[site.Spot]string{}
	for _, h := range slices.Backward(harmed) {
		if in, rest := code.Find(site.ParseAddress(h.Address)); in != nil && len(rest) == 0 {
			for _, at := range in.Sites(site.Wish{Steps: amend.Steps(h.Argument), Value: h.value}).Sites {
				readers[at.Spot] = h.String()
			}
		}
	}
	delete(readers, site.Spot{})
	return readers
}

// thinOut leaves one text waiting for each spot that has proved to be shared. The others would each
// take a round to find that they harm the setting which wants that text.
func thinOut(waiting []*attempt, readers map[site.Spot]string) {
	last := map[site.Spot]*attempt{}
	for _, a := range waiting {
		last[a.at.Spot] = a
	}
	for _, a := range waiting {
		if stays := last[a.at.Spot]; readers[a.at.Spot] != "" && a.at.Text != stays.at.Text {
			a.giveUpSite(site.Setting{Address: stays.Address, Argument: stays.Argument}.String())
		}
	}
}

// blame gives up each site that has such a reader, and reports whether there was one.
func blame(attempts []*attempt, readers map[site.Spot]string) (found bool) {
	for _, a := range attempts {
		if reader := readers[a.at.Spot]; reader != "" {
			a.giveUpSite(reader)
			found = true
		}
	}
	return found
}

// noteWhere gives a place to a request that another's edit has met.
func (s *solver) noteWhere(r *request) {
	if sites := r.search(s.original).Sites; !r.holds(s.original) && len(sites) > 0 {
		r.file, r.line, r.follows = sites[0].File.Name, sites[0].Line, true
	}
}

// whyNot is empty if the files have the value already, and only the plan is behind.
func (s *solver) whyNot(r *request, found site.Found) string {
	if s.current != nil && r.holds(s.current) {
		return ""
	}
	if found.Outside != "" {
		return "The value comes from var." + found.Outside + ". " + s.whereElse(found.Outside)
	}
	for _, at := range found.Sites {
		if at.Kind == site.Overwrite && !r.force {
			return fmt.Sprintf("The value is worked out at %s:%d. To put a constant in the place of that expression, add --accept %s.", at.File.Name, at.Line, r.rule)
		}
	}
	return "No edit of the code in sight gives " + r.Argument + " that value. A variable's type may lack the attribute, or a module may not pass it on."
}

// harm is what edits change that they should not.
type harm struct {
	// first names one such setting, here or in another environment.
	first string
	here  []harmedSetting
}

type harmedSetting struct {
	site.Setting
	value cty.Value
}

// try makes the edits in a draft, and keeps them if each works and none does harm.
func (s *solver) try(attempts []*attempt) (done harm, works bool, err error) {
	code, err := s.load(s.texts)
	if err != nil {
		return done, false, err
	}
	sites := make([]site.Site, len(attempts))
	for i, a := range attempts {
		sites[i] = a.search(code).Sites[a.site]
	}
	for _, at := range sites {
		at.Make()
	}
	texts, err := code.Texts()
	if err == nil {
		code, err = s.load(texts)
	}
	// An edit that does not parse is one more that does not work.
	if err != nil || slices.ContainsFunc(attempts, func(a *attempt) bool { return !a.holds(code) }) {
		return done, false, nil
	}
	if done.here = s.harmHere(code.Settings()); len(done.here) > 0 {
		done.first = done.here[0].String()
	} else {
		done.first = s.harmElsewhere(attempts, sites, texts)
	}
	if done.first != "" {
		return done, true, nil
	}
	s.texts = texts
	for i, a := range attempts {
		a.file, a.line, a.derived = sites[i].File.Name, sites[i].Line, sites[i].Kind == site.Derived
	}
	return done, true, nil
}

func isSpareName(steps []string) bool {
	return len(steps) > 0 && steps[len(steps)-1] == "temporary_name_for_rotation"
}

// clusterOf tells the pools of one cluster from others, as far as an address does.
func clusterOf(setting site.Setting) string {
	address := site.ParseAddress(setting.Address)
	if last := len(address) - 1; last >= 0 && strings.HasPrefix(address[last].Name, aksargs.Pool.Type+".") {
		address[last].Key = cty.NilVal
		return address.String()
	}
	return setting.Address
}

// wishFor returns the request that a setting is, or is a part of.
func (s *solver) wishFor(setting site.Setting) *request {
	for steps := amend.Steps(setting.Argument); len(steps) > 0; steps = steps[:len(steps)-1] {
		if r := s.wished[key(setting.Address, steps)]; r != nil {
			return r
		}
	}
	return nil
}

// harmHere lists the settings of this deployment that have changed and should not have.
func (s *solver) harmHere(after site.Settings) (harmed []harmedSetting) {
	spareNames := map[string]bool{}
	for _, setting := range after.Since(s.before) {
		steps, value := amend.Steps(setting.Argument), after.Of(setting)
		switch r := s.wishFor(setting); {
		case isSpareName(steps) && s.before.Of(setting).IsNull():
			// A first temporary name changes no pool, but those of one cluster cannot share it.
			name := clusterOf(setting) + value.GoString()
			if spareNames[name] && value.IsKnown() {
				harmed = append(harmed, harmedSetting{setting, value})
			}
			spareNames[name] = true
		case r == nil && s.mustStay(setting, value):
			harmed = append(harmed, harmedSetting{setting, value})
		case r != nil && key(r.Address, r.steps) == key(setting.Address, steps) && !site.Same(value, r.value):
			harmed = append(harmed, harmedSetting{setting, value})
		}
	}
	return harmed
}

// sideEffects lists the settings that the edits change although no request is about them.
func (s *solver) sideEffects() (changed []site.Setting, after site.Settings, err error) {
	code, err := s.load(s.texts)
	if err != nil || len(s.texts) == 0 {
		return nil, nil, err
	}
	after = code.Settings()
	return slices.DeleteFunc(after.Since(s.before), func(setting site.Setting) bool { return s.wishFor(setting) != nil }), after, nil
}
