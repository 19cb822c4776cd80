package rehearsal

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/workcopy"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// copySide copies the code in dir, as it is or at a git ref. A Terragrunt unit becomes the plain
// stack that Terragrunt would run.
func (s *stack) copySide(ctx context.Context, dir, ref string) (err error) {
	root, unitRoot := s.side("copy"), s.side("unit")
	isUnit := terragrunt.IsUnit(dir)
	if ref != "" {
		if s.code, err = workcopy.NewAtRef(ctx, root, dir, ref); err == nil {
			isUnit = terragrunt.IsUnit(s.code.Dir)
		}
	} else if err = checkStack(dir); err == nil && !isUnit {
		s.code, err = workcopy.New(root, dir)
	}
	if s.sandbox.Copy = s.code; err != nil || !isUnit {
		return err
	}

	if dir, err = userfile.RealPath(dir); err != nil {
		return err
	}
	// get_env may read any of these.
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		s.secrets.addValue(name, cty.StringVal(value), false)
	}
	reader := &terragrunt.Reader{Base: dir, Done: ctx.Done(), Shape: s.maker().ForType, Assume: map[string]terragrunt.Assumption{}}
	if reader.Settings, err = terragrunt.SettingsFromEnvironment(); err != nil {
		return err
	}
	if s.isOld {
		// Another source is the change that is being tried.
		reader.Source, reader.SourceMap = "", nil
	}
	for _, assumption := range s.assumptions {
		reader.Assume[assumption.Address] = terragrunt.Assumption{Text: assumption.Text, Value: assumption.Value}
	}
	if ref != "" {
		reader.Root = strings.TrimSuffix(s.code.Dir, dir)
	}
	unit, err := reader.Load(dir)
	if err != nil {
		return err
	}
	if err := unit.Err(); err != nil {
		return &brokenCode{"cannot work out the Terragrunt configuration", lines(strings.Split(err.Error(), "\n")[1:], strings.TrimSpace)}
	}
	if s.unit, err = unit.Run(); err != nil {
		return err
	}
	copied, err := workcopy.NewForUnit(unitRoot, s.unit, s.side("source"), func(dir string) error {
		s.progress("Downloading the unit's source")
		engine, err := runner.NewDriver(runner.Runner{Engine: s.Engine, Dir: dir, Mark: s.scratch})
		if err != nil {
			return err
		}
		return s.explainInit(engine.Get(ctx))
	})
	if err != nil {
		return err
	}
	if s.sandbox.Copy = copied; ref == "" {
		s.code = copied
	}
	return nil
}

// passUnit gives the copy and the environment the values that Terragrunt would. Those of --var-file and --var follow.
func (s *stack) passUnit(environment map[string]string) error {
	types := map[string]cty.Type{}
	for name, d := range s.declared {
		types[name] = d.kind
	}
	given, err := s.unit.Variables(types, s.sandbox.Copy.Dir)
	if err == nil {
		err = s.sandbox.Copy.Write(terragrunt.NullsFile, given.Nulls)
	}
	if err != nil {
		return err
	}
	maps.Copy(environment, given.Environment)
	for _, argument := range given.Arguments {
		if argument.File == "" {
			err = s.passAssignment(assignment{argument.Name, argument.Value})
		} else {
			err = s.passVarFile(argument.File)
		}
		if err != nil {
			return err
		}
	}
	s.listUnitStandIns()
	return nil
}

func (s *stack) listUnitStandIns() {
	var listed []StandIn
	for _, origin := range s.unit.StandIns() {
		standIn := StandIn{Address: origin.Address, Source: sandbox.MadeUp, Why: origin.Why + " (" + origin.Where + ")"}
		if origin.Value != cty.NilVal && origin.Value.IsWhollyKnown() && !holdsSecret(origin.Address) {
			standIn.Value = squeeze(tfsource.Literal(origin.Value))
		}
		listed = append(listed, standIn)
	}
	for _, assumption := range s.assumptions {
		// The value is the user's own, and may be all the outputs of a unit, secrets included.
		if s.unit.Assumed[assumption.Address] {
			assumption.Used, listed = true, append(listed, StandIn{Address: assumption.Address, Source: sandbox.Assumed})
		}
	}
	s.unitStandIns = listed
}

// traceUnitStandIns names the deployed resources that hold a stand-in of the unit. One that shows in
// none may still decide something, so then it names them all.
func (s *stack) traceUnitStandIns(p *plan) {
	if s.unit == nil {
		return
	}
	for _, origin := range s.unit.StandIns() {
		var all, holding []string
		shows := false
		for _, resource := range p.shown.ResourceChanges {
			holds := slices.ContainsFunc(stringsIn(resource.Change.After), origin.Shows)
			if shows = shows || holds; resource.Change.Before == nil || resource.Mode == tfjson.DataResourceMode || sandbox.IsShadow(resource.Address) {
				continue
			}
			address := tfsource.WithoutIndexes(resource.Address)
			all = append(all, address)
			if holds {
				holding = append(holding, address)
			}
		}
		if !shows {
			holding = all
		}
		for i := range s.unitStandIns {
			if s.unitStandIns[i].Address == origin.Address {
				s.unitStandIns[i].Deployed = slices.Compact(holding)
			}
		}
	}
}

// featureVariable is how --unchanged names the features.
const featureVariable = "TG_FEATURE"

// compareUnits notes the differences in what Terragrunt would read or run, and the rehearsal does not.
func (s *stack) compareUnits(old *stack) {
	if s.unit == nil || old.unit == nil || s.old.Broken != "" {
		return
	}
	before, after := old.unit.Outside(), s.unit.Outside()
	// A value that has only been given another name comes from where it did.
	had, has := slices.Collect(maps.Values(before)), slices.Collect(maps.Values(after))
	lostOne := slices.ContainsFunc(had, func(digest string) bool { return !slices.Contains(has, digest) })
	for _, address := range slices.Sorted(maps.Keys(after)) {
		digest, existed := before[address]
		isValue := strings.Contains(address, ".")
		switch {
		case existed && digest != after[address]:
			s.doubt(address, "has changed, and is neither read nor run here")
		case !existed && !slices.Contains(had, after[address]) && (lostOne || !isValue):
			s.doubt(address, "is new, and is neither read nor run here")
		}
	}
	s.compareUnread(old)
	if len(old.unit.Switched) > 0 && !slices.Contains(s.Unchanged, featureVariable) {
		for _, name := range slices.Sorted(maps.Keys(old.unit.Switched)) {
			s.doubt("feature."+name, "has the value from "+featureVariable+" on both sides; if that is deployed, say so with --unchanged "+featureVariable)
		}
	}
}

// nameUnread reports what the unit has and the reader does not follow. Only old code can show that it is no part of the change.
func (s *stack) nameUnread() {
	if s.unit == nil {
		return
	}
	for _, unread := range s.unit.Unread() {
		s.result.Unread = append(s.result.Unread, Omission{What: unread.What, Where: unread.Where, Why: unread.Why})
		if unread.Digest != "" && s.State != nil && (s.old == nil || s.old.Broken != "") {
			s.doubt(unread.What, "is not known to Holdfast, and may have changed; give the deployed code with --from")
		}
	}
}

func (s *stack) compareUnread(old *stack) {
	sides := map[string][2][]string{}
	for i, side := range []*stack{old, s} {
		for _, unread := range side.unit.Unread() {
			digests := sides[unread.What]
			if unread.Digest != "" {
				digests[i] = append(digests[i], unread.Digest)
			}
			sides[unread.What] = digests
		}
	}
	for _, what := range slices.Sorted(maps.Keys(sides)) {
		if !slices.Equal(sides[what][0], sides[what][1]) {
			s.doubt(what, "is not known to Holdfast, and has changed")
		}
	}
}
