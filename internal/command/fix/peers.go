package fix

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/edit"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/site"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// peer is another environment: the same code with another variable file, another Terragrunt unit, or
// another root module.
type peer struct {
	name string
	site.Deployment
	before site.Settings
}

// maxVisited bounds the search for peers, which may start in a folder that holds far more than Terraform.
const maxVisited = 50_000

// walk leaves out hidden folders, where the tools keep their copies, and the Holdfast module.
func walk(top string, visit func(path string, isFolder bool)) {
	visited := 0
	// A folder that cannot be read has no peer to offer.
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch visited++; {
		case visited > maxVisited:
			return fs.SkipAll
		case err != nil:
		case entry.IsDir() && path != top && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || isThisModule(path)):
			return fs.SkipDir
		default:
			visit(path, entry.IsDir())
		}
		return nil
	})
}

// otherVarFiles finds those in and below the stack's folder, and beside the named ones, that set one of its variables.
func (s *stack) otherVarFiles() (paths []string) {
	if s.original.IsUnit() {
		return nil
	}
	tops, variables := []string{s.Dir}, s.original.Variables()
	for _, path := range s.VarFiles {
		if !isWithin(s.Dir, path) {
			tops = append(tops, filepath.Dir(path))
		}
	}
	automatic := config.AutoVarFiles(s.Dir)
	for _, top := range tops {
		walk(top, func(path string, isFolder bool) {
			dir := filepath.Dir(path)
			switch {
			case isFolder || !strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".tfvars"):
			case slices.Contains(s.VarFiles, path) || slices.Contains(paths, path):
			case dir == s.Dir && slices.Contains(automatic, filepath.Base(path)):
			case dir != s.Dir && config.HoldsConfig(dir):
				// Beside other code, a file belongs to that code.
			default:
				if file, err := s.files.Peek(path); err == nil &&
					slices.ContainsFunc(file.Attrs(), func(setting *tfsource.Node) bool { return slices.Contains(variables, setting.Name) }) {
					paths = append(paths, path)
				}
			}
		})
	}
	return paths
}

func isWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// peersOf returns those that may read one of the edited files.
func (s *stack) peersOf(texts edit.Texts) (peers []*peer) {
	top := s.Dir
	for path := range texts {
		for !isWithin(top, path) && !slices.Contains(s.VarFiles, path) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	if _, searched := s.nearby[top]; !searched {
		s.nearby[top] = s.search(top)
	}
	return s.nearby[top]
}

func (s *stack) search(top string) (peers []*peer) {
	add := func(path string, d site.Deployment) {
		if _, known := s.peers[path]; !known {
			d.Closed, s.peers[path] = isThisModule, nil
			// What cannot be read is not deployed as it stands.
			if code, err := site.Load(s.files.Revise(nil), d); err == nil {
				s.peers[path] = &peer{s.files.Name(path), d, code.Settings()}
			}
		}
		if s.peers[path] != nil {
			peers = append(peers, s.peers[path])
		}
	}
	for _, path := range s.unnamed {
		// It takes the place of the last file that was named. Those before are taken to be common.
		add(path, site.Deployment{Dir: s.Dir, VarFiles: append(slices.Clone(s.VarFiles[:max(0, len(s.VarFiles)-1)]), path)})
	}
	if top != s.Dir {
		walk(top, func(path string, isFolder bool) {
			if isFolder && path != s.Dir && !s.original.Reads(path) && (terragrunt.IsUnit(path) || config.HoldsConfig(path)) {
				add(path, site.Deployment{Dir: path})
			}
		})
	}
	return peers
}

func (s *stack) changesIn(p *peer, texts edit.Texts) []site.Setting {
	code, err := site.Load(s.files.Revise(texts), p.Deployment)
	if err != nil {
		return nil
	}
	return code.Settings().Since(p.before)
}

// harmElsewhere names a setting that has a value of its own in another environment, and would lose
// it. To hand that environment a value that is particular to this one is no better.
func (s *solver) harmElsewhere(attempts []*attempt, sites []site.Site, texts edit.Texts) string {
	general := func(address string, steps []string) string { return key(tfsource.WithoutIndexes(address), steps) }
	risky := map[string]*request{}
	for i, a := range attempts {
		if !sites[i].Own && (sites[i].Kind == site.Overwrite || a.value.IsNull() || sites[i].Kind == site.Written && s.isParticular(a.request)) {
			risky[general(a.Address, a.steps)] = a.request
		}
	}
	if len(risky) == 0 {
		return ""
	}
	for _, p := range s.peersOf(texts) {
		for _, setting := range s.changesIn(p, texts) {
			if r := risky[general(setting.Address, amend.Steps(setting.Argument))]; r != nil {
				was := p.before.Of(setting)
				if !site.Same(was, r.instance(s.original).Value(r.steps)) || was.IsNull() && s.isParticular(r) {
					return setting.String() + " in " + p.name
				}
			}
		}
	}
	return ""
}

// isParticular is true of a value that is right for this environment alone: an id in Azure, or a pool's
// version where each environment has its own for the control plane.
func (s *solver) isParticular(r *request) bool {
	return strings.Contains(strings.ToLower(r.Value), `"/subscriptions/`) || isPoolVersion(r.Argument) && deriveVersion(r.instance(s.original), nil) != ""
}

// sharing says which other environments the edits reach.
func (s *stack) sharing() (notes []string) {
	if len(s.texts) == 0 {
		return nil
	}
	for _, p := range s.peersOf(s.texts) {
		if changed := s.changesIn(p, s.texts); len(changed) > 0 {
			notes = append(notes, fmt.Sprintf("%s shares the edited code, so this changes there too: %s. Plan that environment as well.", p.name, some(changed)))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.texts)) {
		switch {
		case notes != nil || slices.Contains(s.VarFiles, path):
		case !isWithin(s.Dir, path):
			return []string{s.files.Name(path) + " lies outside this stack's folder. Any other stack that reads it gets the edit too."}
		case s.original.HasWorkspaces():
			return []string{"The code is shared by several workspaces. Plan the others as well."}
		}
	}
	return notes
}
