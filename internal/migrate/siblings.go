package migrate

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

const notInspected = "This module is not installed, so it was not inspected"

var (
	// registryModule captures the provider that a registry address names.
	registryModule = regexp.MustCompile(`^(?:[\w-]+\.[\w.:-]+/)?[\w-]+/[\w-]+/([a-z0-9]+)(?://.*)?$`)
	testFileName   = regexp.MustCompile(`\.(tf|tofu)test\.(hcl|json)$`)
)

// inspectRemoteModules looks into what terraform init has downloaded for the stack's other calls.
// They have to run on the same provider as this module.
func (m *Migration) inspectRemoteModules() {
	installed := m.stack.installedModules()
	for _, mod := range m.stack.modules {
		for _, c := range mod.calls {
			if c.child != nil || c.origin != nil || slices.Contains(m.stack.migrated, c) || slices.Contains(m.stack.submodules, c) {
				continue
			}
			key, inspected := installedKey(c.paths[0]), false
			for _, entry := range installed {
				if entry.Key == key || strings.HasPrefix(entry.Key, key+".") {
					read := m.inspectInstalled(c, entry)
					inspected = inspected || read && (entry.Key == key || parseRetiredSource(entry.Source) != nil)
				}
			}
			if inspected {
				m.closeTodo(c.at(), notInspected)
			} else {
				m.reportNotInspected(c)
			}
		}
	}
}

// serves is false for a download that the call's version has moved on from.
func (i installedModule) serves(c *call) bool {
	return i.Version == "" || !c.has("version") || tfsource.AllowsSome(c.text("version")+", = "+i.Version, "0.0", "9999.0")
}

func (m *Migration) inspectInstalled(c *call, entry installedModule) (read bool) {
	if parseRetiredSource(entry.Source) != nil {
		m.recurringTodo(c.at(), "This module calls the retired one, and is not local. Run migrate in its own repository, then use that version here.")
		return true
	}
	dir := entry.Dir
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(m.stack.root.dir, localPath(dir))
	}
	if len(m.stack.retired)+len(m.stack.migrated) == 0 || !entry.serves(c) {
		return false
	}
	obstacle, read := m.obstacleIn(dir, false)
	if obstacle != "" {
		m.recurringTodo(c.at(), "The installed version of this module cannot run beside this one: %s. Use a version that can, and run terraform get -update.", obstacle)
	}
	return read
}

func (m *Migration) reportNotInspected(c *call) {
	provider := registryModule.FindStringSubmatch(c.text("source"))
	if !m.changesCalls() || provider != nil && !strings.HasPrefix(provider[1], "az") {
		return
	}
	// Within one major version nothing is removed, so only a narrow constraint could be in the way.
	m.report(m.changesMajor(), c.at(), fmt.Sprintf(notInspected+", and it may not run on azurerm %s. Run terraform get, and then migrate again.", m.target.need().lowest))
}

// obstacleIn says why the module in a folder cannot run with the new provider, or returns "".
func (m *Migration) obstacleIn(dir string, withChildren bool) (obstacle string, read bool) {
	// A stack of its own keeps these files from being edited.
	trial := &Migration{target: m.target, reported: map[Finding]bool{}}
	trial.stack = &stack{root: &module{dir: m.stack.root.dir}, files: map[string]*tfsource.File{}}
	mod, err := trial.stack.loadModule(dir, m.target)
	if mod == nil && len(trial.stack.modules) > 0 {
		// What it calls is missing, but its own files may have been read.
		mod = trial.stack.modules[0]
	}
	modules := []*module{mod}
	if withChildren {
		modules = slices.DeleteFunc(trial.stack.modules, func(mod *module) bool { return m.stack.has(mod.dir) })
	}
	for _, mod := range modules {
		trial.upgradeModule(mod)
	}
	read = err == nil && len(mod.files) > 0
	if len(trial.obstacles) == 0 {
		return "", read
	}
	return trial.obstacles[0], read
}

// obstacle records that a line, as it stands, fails on the new provider or engine.
func (m *Migration) obstacle(at *tfsource.Node, format string, args ...any) {
	m.obstacles = append(m.obstacles, at.Position()+" "+fmt.Sprintf(format, args...))
}

// inspectTest covers a file of terraform test: terraform init installs its helper modules together
// with the stack's, so one that caps the provider stops every command.
func (m *Migration) inspectTest(path string) {
	file, err := m.stack.readOnly(path)
	if err != nil || len(m.stack.retired)+len(m.stack.migrated) == 0 {
		return
	}
	for _, run := range file.Blocks("run", 1) {
		for _, helper := range run.Blocks("module", 0) {
			m.inspectHelper(helper, installedTestKey(file.Name, run.Labels[0]))
		}
	}
	trial := &Migration{target: m.target, stack: &stack{}, reported: map[Finding]bool{}}
	for _, provider := range file.Blocks("provider", 1) {
		if provider.Labels[0] != "azurerm" {
			continue
		}
		if trial.migrateProvider(provider); len(trial.obstacles) > 0 {
			m.recurringTodo(provider, "This test cannot run on the new provider: %s. Edit it as migrate did the stack's provider block.", trial.obstacles[0])
			return
		}
	}
}

func (m *Migration) inspectHelper(helper *tfsource.Node, key string) {
	source, _ := helper.Member("source").Text()
	if parseRetiredSource(source) != nil {
		return
	}
	dir := source
	if !isLocalSource(source) {
		installed := m.stack.installedModules()
		dir = ""
		if i := slices.IndexFunc(installed, func(entry installedModule) bool { return entry.Key == key }); i >= 0 {
			dir = installed[i].Dir
		}
	}
	obstacle, read := "", false
	if resolved, err := realPath(filepath.Join(m.stack.root.dir, localPath(dir))); dir != "" && err == nil {
		obstacle, read = m.obstacleIn(resolved, true)
	}
	switch {
	case obstacle != "":
		m.recurringTodo(helper, "This helper of terraform test cannot run with the stack: %s. Correct that, or terraform init fails.", obstacle)
	case !read && (m.changesMajor() || !m.changesCalls() && !isLocalSource(source)):
		m.recurringTodo(helper, "This helper of terraform test was not inspected, and may not run on azurerm %s. Run terraform get, and then migrate again.", m.target.need().lowest)
	}
}

// installedTestKey is the key under which terraform init lists the module of a run block.
func installedTestKey(file, run string) string {
	return "test." + strings.ReplaceAll(testFileName.ReplaceAllString(file, ""), "/", ".") + "." + run
}
