package migrate

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/modulesource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/terragrunt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

// migrateWrappers migrates each local module that calls the retired one as a stack, whose
// environments are the units that run it.
func (t *tree) migrateWrappers() error {
	for _, first := range t.units {
		if !first.wrapped || first.moves || slices.ContainsFunc(t.wrappers, func(part *Migration) bool { return part.stack.root.dir == first.codeDir() }) {
			continue
		}
		runsIt := func(u *unit) bool { return u.source.Dir == first.source.Dir }
		units := slices.DeleteFunc(slices.Clone(t.units), func(u *unit) bool { return !runsIt(u) })
		options := Options{Dir: first.source.Dir, Source: t.options.Source, Azurerm: t.options.Azurerm}
		// Terragrunt runs a copy of the code, from which a relative path leads nowhere.
		outOfCopy := t.target.dir != "" && slices.ContainsFunc(units, func(u *unit) bool { return !isWithin(u.source.Top, t.target.dir) })
		if t.target.dir != "" {
			if options.Source = t.target.from(first.codeDir()); outOfCopy {
				options.Source = modulesource.Join(t.target.dir, modulesource.Folder(t.target.azurerm))
			}
		}
		for _, u := range units {
			options.Environments = append(options.Environments, t.environmentOf(u))
		}
		part, err := planStack(first.codeDir(), options)
		if err != nil {
			return fmt.Errorf("the source of %s: %w", first.name, err)
		}
		t.absorb(part)
		if !part.changesCalls() {
			continue
		}
		for _, u := range units {
			u.moves, u.azurerm = true, part.target.azurerm
		}
		if outOfCopy {
			t.note(t.sourceOf(first), "The module calls this one by an absolute path, because Terragrunt copies only what comes before // in a source. Use a git address before you share the code.")
		}
		if i := slices.IndexFunc(t.outside, runsIt); i >= 0 {
			t.recurringTodo(t.sourceOf(first), "%s runs the same module, so it moves too. Run migrate on a folder that holds both units.", t.outside[i].name)
		}
	}
	return nil
}

func (u *unit) codeDir() string {
	resolved, _ := realPath(u.source.Dir)
	return resolved
}

// environmentOf lets the stack's rules treat the unit's inputs as its variable file.
func (t *tree) environmentOf(u *unit) Environment {
	env := u.env
	env.Values, env.written = map[string]cty.Value{}, map[string]*tfsource.Node{}
	env.inputs = inputsObject(t.stack.files[u.Path()])
	for name, input := range u.inputs {
		if env.Values[name] = input.Value; input.Hidden || input.Blended {
			continue
		}
		definition := input.Entries[len(input.Entries)-1].Definition()
		others := slices.ContainsFunc(slices.Concat(t.users[definition.Place], t.readers[definition.Place]), func(other *unit) bool { return other != u })
		if node, _ := t.node(definition.Place); node != nil && !others {
			env.written[name] = node
		}
	}
	return env
}

// absorb takes a wrapper's edits and findings into the tree's report, with their paths from the tree.
func (t *tree) absorb(part *Migration) {
	t.wrappers = append(t.wrappers, part)
	rebased := func(name string) string { return t.stack.name(filepath.Join(part.stack.root.dir, localPath(name))) }
	for _, file := range part.stack.files {
		file.Name = rebased(file.Name)
	}
	// Terragrunt writes its own files anew, and an earlier wrapper may have edited a module that both call.
	part.changes = slices.DeleteFunc(part.changes, func(c change) bool {
		return strings.Contains(firstLine(c.file), terragrunt.Signature) || slices.ContainsFunc(t.wrappers[:len(t.wrappers)-1], func(other *Migration) bool {
			return slices.ContainsFunc(other.changes, func(same change) bool { return same.path == c.path && slices.Equal(same.content, c.content) })
		})
	})
	for _, f := range part.findings {
		if f.file != nil {
			f.File = f.file.Name
		} else if f.File != "" {
			f.File = rebased(f.File)
		}
		f.Message = strings.Replace(f.Message, "Pass --state", "Pass --env STATE,UNIT-FOLDER", 1)
		// The part has marked its to-dos already.
		if f.at = nil; !strings.HasPrefix(f.Message, "Terragrunt will overwrite") {
			t.add(f)
		}
	}
}

func firstLine(file *tfsource.File) string {
	line, _, _ := strings.Cut(file.Content, "\n")
	return line
}

// wrapperChanges and writeWrappers take a nil tree, which a plain stack has.
func (t *tree) wrapperChanges() (changes []change) {
	if t != nil {
		for _, part := range t.wrappers {
			changes = append(changes, part.changes...)
		}
	}
	return changes
}

// writeWrappers comes after the units, so that a run which stops in between finds the modules still to move.
func (t *tree) writeWrappers(ctx context.Context) (err error) {
	for i := 0; t != nil && i < len(t.wrappers) && err == nil; i++ {
		err = t.wrappers[i].Write(ctx)
	}
	return err
}
