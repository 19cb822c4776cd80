package rehearsal

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/workcopy"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// standing is what git knows of a file that the old code lacks.
type standing int

const (
	// elsewhere is outside the code, as a value on the command line is.
	elsewhere standing = iota
	// ignored may have been there all along, or may have been edited a moment ago.
	ignored
	untracked
	added
)

// sharedToday completes a sentence that starts with a file's name.
const sharedToday = "is not in the old code, so both sides got today's values; if those are deployed, say so with --unchanged"

// oldVarFiles returns the old code's versions of the --var-files, and decides on the automatic
// variable files that git does not track.
func (s *stack) oldVarFiles(ctx context.Context) (files []string, err error) {
	type lacked struct{ path, place string }
	var lacking []lacked
	own := []string{}
	for _, name := range config.AutoVarFiles(s.sandbox.Copy.Dir) {
		place := filepath.Join(s.sandbox.Copy.Dir, name)
		if source := filepath.Join(s.code.Dir, name); s.code.AtRef && isFile(source) && s.code.IsShared(source) {
			lacking = append(lacking, lacked{s.code.Original(source), place})
		} else {
			own = append(own, place)
		}
	}
	for _, path := range s.variables.files {
		if version := s.oldVersion(ctx, physical(path)); version != "" {
			files, own = append(files, version), append(own, version)
		} else {
			files, lacking = append(files, path), append(lacking, lacked{path: path})
		}
	}
	for _, file := range lacking {
		switch {
		case s.sharesVarFile(ctx, file.path, own):
		case file.place == "":
			files = slices.DeleteFunc(files, func(path string) bool { return path == file.path })
		default:
			err = os.Remove(file.place)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// sharesVarFile reports whether the old code gets today's content of a file, and says so in the result.
func (s *stack) sharesVarFile(ctx context.Context, path string, own []string) bool {
	given := map[string]bool{}
	for _, other := range own {
		for name := range valuesIn(other) {
			given[name] = true
		}
	}
	for _, a := range s.variables.assignments {
		given[a.name] = true
	}
	matters, needed := false, false
	for name := range valuesIn(path) {
		d, isDeclared := s.declared[name]
		matters = matters || isDeclared
		needed = needed || isDeclared && d.fallback == cty.NilVal && !given[name] && s.sandbox.Values[name] == cty.NilVal
	}
	switch standing := s.standingOf(ctx, physical(path)); {
	case !matters:
	case s.isUnchanged(path), standing == elsewhere, needed && standing != added:
		s.share(path)
	case needed, standing == ignored:
		s.doubt(s.share(path), sharedToday)
	default:
		// It is a part of the change.
		return false
	}
	return true
}

func valuesIn(path string) map[string]cty.Value {
	// Whoever passes the file on reports what is wrong with it.
	text, _ := userfile.Read(path, maxVarFileSize)
	values, _ := userfile.Variables(path, text)
	return values
}

// noteSharedFiles names the further files and modules that the old code reads as they are today.
func (s *stack) noteSharedFiles(ctx context.Context) {
	paths, _ := s.sandbox.Files()
	_, older := s.trees(ctx)
	for _, path := range slices.Concat(paths, s.sandbox.Copy.Borrowed) {
		resolved, err := filepath.EvalSymlinks(path)
		// The copy of a folder or a unit reaches the rest of the old code through links.
		isOwn := strings.HasPrefix(resolved+"/", older+"/") && !s.code.IsUntracked(resolved)
		if err == nil && !isOwn && (s.sandbox.Copy.IsShared(path) || s.code.IsUntracked(resolved)) {
			s.share(s.code.Original(resolved))
		}
	}
	if s.unit == nil {
		return
	}
	for _, path := range s.unit.Touched() {
		if !s.code.AtRef || !s.code.IsShared(path) {
			continue
		}
		original := s.code.Original(path)
		if name := s.share(original); !s.isUnchanged(original) && s.standingOf(ctx, original) != elsewhere {
			s.doubt(name, sharedToday)
		}
	}
}

// share adds a file to those that both sides read, and returns its name in the report.
func (r *rehearsal) share(path string) string {
	name := physical(path)
	if relative, err := filepath.Rel(physical("."), name); err == nil && strings.Count(relative, "..") < strings.Count(name, string(filepath.Separator))-1 {
		name = relative
	}
	if !slices.Contains(r.result.Shared, name) {
		r.result.Shared = append(r.result.Shared, name)
	}
	return name
}

func (r *rehearsal) doubt(what, why string) {
	r.doubts = append(r.doubts, Difference{Address: what, Action: plancheck.Update, Why: why})
}

func (r *rehearsal) isUnchanged(path string) bool {
	return slices.ContainsFunc(r.Unchanged, func(named string) bool {
		return physical(named) == physical(path) || physical(filepath.Join(r.Dir, named)) == physical(path)
	})
}

// physical resolves the links on the way to a file, but not the file's own.
func physical(path string) string {
	resolve := userfile.InRealFolder
	if userfile.IsFolder(path) {
		resolve = userfile.RealPath
	}
	resolved, err := resolve(path)
	if err != nil {
		resolved, _ = filepath.Abs(path)
	}
	return resolved
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// trees returns the folders that hold the whole of the new code and of the old.
func (s *stack) trees(ctx context.Context) (newer, older string) {
	newer = physical(s.Dir)
	if s.code.AtRef {
		// The ref has been read from it.
		top, _ := workcopy.Git(ctx, newer, "rev-parse", "--show-toplevel")
		return top, strings.TrimSuffix(s.code.Dir, newer) + top
	}
	older = physical(s.From)
	for filepath.Base(newer) == filepath.Base(older) && newer != older {
		newer, older = filepath.Dir(newer), filepath.Dir(older)
	}
	return newer, older
}

func (s *stack) standingOf(ctx context.Context, path string) standing {
	tree, _ := s.trees(ctx)
	inTree, err := filepath.Rel(tree, path)
	if err != nil || !filepath.IsLocal(inTree) {
		return elsewhere
	}
	if _, err := workcopy.Git(ctx, tree, "ls-files", "--error-unmatch", "--", inTree); err == nil {
		return added
	}
	if _, err := workcopy.Git(ctx, tree, "check-ignore", "--quiet", "--", inTree); err == nil || !s.code.AtRef {
		return ignored
	}
	return untracked
}

// oldVersion returns the old code's own version of a file, even if that has moved since, or "".
func (s *stack) oldVersion(ctx context.Context, path string) string {
	newer, older := s.trees(ctx)
	inTree, err := filepath.Rel(newer, path)
	if err != nil || !filepath.IsLocal(inTree) {
		return ""
	}
	isOwn := func(name string) bool {
		place := filepath.Join(older, name)
		return isFile(place) && (!s.code.AtRef || !s.code.IsShared(place))
	}
	if isOwn(inTree) {
		return filepath.Join(older, inTree)
	}
	if s.code.AtRef {
		renames, _ := workcopy.Git(ctx, newer, "diff-index", "-M", "--diff-filter=R", "--name-status", "-z", "--end-of-options", s.From, "--")
		for rename := range slices.Chunk(strings.Split(renames, "\x00"), 3) {
			if len(rename) == 3 && rename[2] == inTree && isOwn(rename[1]) {
				return filepath.Join(older, rename[1])
			}
		}
	}
	// git takes a file that was both moved and edited for a new one.
	var gone []string
	// A folder that cannot be read has no file to offer.
	_ = fs.WalkDir(os.DirFS(older), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err == nil && entry.Name() == filepath.Base(path) && isOwn(name) && !isFile(filepath.Join(newer, name)) {
			gone = append(gone, filepath.Join(older, name))
		}
		return nil
	})
	if len(gone) != 1 {
		return ""
	}
	return gone[0]
}
