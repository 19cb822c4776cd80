package migrate

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/userfile"
)

var (
	sourceLine = regexp.MustCompile(`(?m)^[^#/\n]*\bsource"?\s*[=:]\s*"([^"]*)"`)
	// lookalike covers forks, mirrors, private registries and the repository's examples.
	lookalike = regexp.MustCompile(`(?i)terraform-azurerm-aks(\.git|/|\?|$)|/aks/azurerm(/|\?|$)`)
)

// reportCallsOutOfReach lists what may call the retired module, but cannot be rewritten from here.
func (m *Migration) reportCallsOutOfReach() error {
	for _, mod := range m.stack.modules {
		for _, c := range mod.calls {
			if c.origin == nil && !slices.Contains(m.stack.migrated, c) && lookalike.MatchString(c.text("source")) {
				m.note(c.atAttr("source"), "This may be a copy of the retired module, and is left alone. If it is unchanged, set the source to Azure/aks/azurerm with its version and run migrate again.")
			}
		}
	}
	m.reportRemoteModules()
	return filepath.WalkDir(m.stack.root.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			// A folder that cannot be read is no part of the stack, which has loaded.
			return fs.SkipDir
		case entry.IsDir() && path != m.stack.root.dir && (strings.HasPrefix(entry.Name(), ".") || isThisModule(path)):
			return fs.SkipDir
		case entry.Type().IsRegular() && m.stack.files[path] == nil && (tfsource.IsConfig(entry.Name()) || filepath.Ext(path) == ".hcl"):
			m.reportOtherFile(path)
		}
		return nil
	})
}

func (m *Migration) reportOtherFile(path string) {
	// What is unreadable or too large is not ours to judge.
	text, _ := userfile.Read(path, tfsource.MaxSize)
	name := m.stack.name(path)
	for _, match := range sourceLine.FindAllSubmatchIndex(text, -1) {
		source := string(text[match[2]:match[3]])
		if registry, ok := strings.CutPrefix(source, "tfr://"); ok {
			source, _, _ = strings.Cut(strings.TrimPrefix(registry, "/"), "?")
		}
		if parseRetiredSource(source) == nil {
			continue
		}
		message := fmt.Sprintf("This calls the retired module from a folder that the stack does not use. Run migrate on its own root module, such as %s.", filepath.ToSlash(filepath.Dir(name)))
		if filepath.Ext(path) == ".hcl" {
			message = "This runs the retired module through Terragrunt or a test, which migrate does not rewrite. Copy the inputs into a module block in a scratch folder, migrate that, and carry the edits back."
		}
		m.add(finding{Finding: Finding{name, 1 + strings.Count(string(text[:match[2]]), "\n"), message}, todo: true})
	}
}

// reportRemoteModules looks into what terraform init has downloaded for the stack's other calls.
func (m *Migration) reportRemoteModules() {
	installed := m.stack.installedModules()
	for _, mod := range m.stack.modules {
		for _, c := range mod.calls {
			if c.child != nil || c.origin != nil || slices.Contains(m.stack.migrated, c) {
				continue
			}
			key := installedKey(c.paths[0])
			for _, entry := range installed {
				switch inside := strings.HasPrefix(entry.Key, key+"."); {
				case inside && parseRetiredSource(entry.Source) != nil:
					m.add(finding{Finding: Finding{c.at().File.Name, c.at().Line, "This module calls the retired one, and is not local. Run migrate in its own repository, then use that version here."}, todo: true, file: c.at().File})
				case (inside || entry.Key == key) && len(m.stack.retired) > 0 && m.stack.excludesAzurerm4(entry.Dir):
					m.todo(c.at(), "The installed version of this module does not allow azurerm %s or later. Use a version that does.", providerNeeds["azurerm"].lowest)
				}
			}
		}
	}
}

func (s *stack) excludesAzurerm4(dir string) bool {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.root.dir, localPath(dir))
	}
	// A stack of its own keeps these files from being edited.
	downloaded := &module{dir: dir}
	if err := (&stack{root: downloaded, files: map[string]*tfsource.File{}}).loadFiles(downloaded); err != nil {
		return false
	}
	return slices.ContainsFunc(downloaded.requirements(), func(required requirement) bool {
		return required.provider == "azurerm" && !providerNeeds["azurerm"].metBy(required.constraint)
	})
}
