package units

import (
	"fmt"
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/result"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/stack"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/modulesource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/edit"
)

// migrateWrappers migrates each local module that calls the retired one as a stack, whose
// environments are the units that run it.
func (t *tree) migrateWrappers() error {
	for _, lead := range t.units {
		if !lead.wrapped || lead.moves || slices.ContainsFunc(t.wrappers, func(part *result.Result) bool { return part.Batches[0].Files.Root == lead.codeDir() }) {
			continue
		}
		runsIt := func(u *unit) bool { return u.source.Dir == lead.source.Dir }
		units := pick.All(t.units, runsIt)
		options := stack.Options{Dir: lead.source.Dir, Source: t.options.Source, Azurerm: t.options.Azurerm, Snapshots: t.options.Snapshots, InTree: true}
		// Terragrunt runs a copy of the code, from which a relative path leads nowhere.
		outOfCopy := t.Target.Dir != "" && slices.ContainsFunc(units, func(u *unit) bool { return !isWithin(u.source.Top, t.Target.Dir) })
		if t.Target.Dir != "" {
			if options.Source = t.Target.From(lead.codeDir()); outOfCopy {
				options.Source = modulesource.Join(t.Target.Dir, modulesource.Folder(t.Target.Azurerm))
			}
		}
		for _, u := range units {
			options.Environments = append(options.Environments, t.environmentOf(u))
		}
		part, edits, err := t.planStack(lead.codeDir(), options)
		if err != nil {
			return fmt.Errorf("the source of %s: %w", lead.name, err)
		}
		t.absorb(edits)
		if !part.ChangesCalls() {
			continue
		}
		for _, u := range units {
			u.moves, u.azurerm = true, part.Target.Azurerm
		}
		if outOfCopy {
			t.Note(t.sourceOf(lead), "The module calls this one by an absolute path, because Terragrunt copies only what comes before // in a source. Use a git address before you share the code.")
		}
		if i := slices.IndexFunc(t.outside, runsIt); i >= 0 {
			t.RecurringTodo(t.sourceOf(lead), "%s runs the same module, so it moves too. Run migrate on a folder that holds both units.", t.outside[i].name)
		}
	}
	return nil
}

func (u *unit) codeDir() string {
	resolved, _ := userfile.RealPath(u.source.Dir)
	return resolved
}

// environmentOf lets the stack's rules treat the unit's inputs as its variable file.
func (t *tree) environmentOf(u *unit) stack.Deployment {
	env := u.env
	env.Inputs = &config.Environment{Own: inputsObject(t.Files.Loaded(u.Path()))}
	isOther := func(other *unit) bool { return other != u }
	for name, input := range u.inputs {
		if env.Inputs.Give(name, input.Value, nil); input.Hidden || input.Blended {
			continue
		}
		definition := input.Entries[len(input.Entries)-1].Definition()
		others := slices.ContainsFunc(t.users[definition.Place], isOther) || slices.ContainsFunc(t.readers[definition.Place], isOther)
		if node := t.node(definition.Place); node != nil && !others {
			env.Inputs.Give(name, input.Value, node)
		}
	}
	return env
}

// absorb takes a wrapper's edits and findings into the tree's report, with their paths from the tree.
func (t *tree) absorb(part *result.Result) {
	batch := &part.Batches[0]
	rebased := func(name string) string { return t.Files.Name(batch.Files.Path(name)) }
	for _, file := range batch.Files.All() {
		file.Name = rebased(file.Name)
	}
	// An earlier wrapper may have edited a module that both call.
	batch.Changes = slices.DeleteFunc(batch.Changes, func(c edit.Change) bool {
		return slices.ContainsFunc(t.wrappers, func(other *result.Result) bool {
			return slices.ContainsFunc(other.Batches[0].Changes, func(same edit.Change) bool { return same.Path == c.Path && slices.Equal(same.Content, c.Content) })
		})
	})
	t.wrappers = append(t.wrappers, part)
	for _, f := range part.Entries {
		if f.In != nil {
			f.File = f.In.Name
		} else if f.File != "" {
			f.File = rebased(f.File)
		}
		// The part has marked its to-dos already.
		f.At = nil
		t.Findings.Add(f)
	}
}
