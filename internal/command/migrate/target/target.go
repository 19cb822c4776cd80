// Package target knows the module that calls move to: how to spell its address from any folder, and
// how to tell a call of it.
package target

import (
	_ "embed" // for the list of inputs
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/migrate/retired"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/modulesource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
)

// Target is the module that calls move to.
type Target struct {
	// Source is the address of the module's root, whichever folder of it is called.
	Source string
	// Dir is set for a relative path, which each module has to spell from its own folder.
	Dir string
	// Azurerm is the provider's major version.
	Azurerm int
}

// New reads --source and --azurerm for the stack in root.
func New(source, root string, azurerm int) (Target, error) {
	switch {
	case strings.TrimSpace(source) == "":
		return Target{}, errors.New("--source is required: the address or path of this module, as in a module block")
	case retired.ParseSource(source) != nil:
		return Target{}, errors.New("--source names the retired module; give the address or path of the module to move to")
	}
	source, azurerm, err := modulesource.Root(source, azurerm)
	if err != nil {
		return Target{}, err
	}
	t := Target{Source: source, Azurerm: azurerm}
	if !modulesource.IsLocal(source) && (filepath.IsAbs(source) || !IsThisModule(source)) {
		return t, nil
	}
	t.Dir = filepath.Join(root, config.LocalPath(source))
	for _, candidate := range []string{config.LocalPath(source), t.Dir} {
		if dir, err := userfile.RealPath(candidate); err == nil && IsThisModule(dir) {
			t.Dir = dir
			break
		}
	}
	return t, nil
}

// IsThisModule reports whether a folder holds this module.
func IsThisModule(dir string) bool {
	return userfile.IsFolder(filepath.Join(dir, "modules", "ssh-public-key"))
}

// From returns the source address for a call of the cluster's module in that folder.
func (t Target) From(dir string) string { return t.FolderFrom(dir, modulesource.Folder(t.Azurerm)) }

// FolderFrom is From for any folder of the module.
func (t Target) FolderFrom(dir, folder string) string {
	if t.Dir == "" {
		return modulesource.Join(t.Source, folder)
	}
	called := filepath.Join(t.Dir, folder)
	relative, err := filepath.Rel(dir, called)
	if err != nil {
		return filepath.ToSlash(called)
	}
	switch relative = filepath.ToSlash(relative); {
	case relative == "." || relative == "..":
		return relative + "/"
	case modulesource.IsLocal(relative):
		return relative
	}
	return "./" + relative
}

var (
	ownAddress = regexp.MustCompile(`(?i)(?:[/:]terraform-azurerm-holdfast(?:\.git)?|(?:^|/)holdfast-tf/holdfast/azurerm)(?:/+(.*))?$`)
	ownFolder  = regexp.MustCompile(`^(|azurerm5|modules/[\w-]+)$`)
)

// FolderOf reports whether a call in dir is of this module, in any release, and of which folder.
func (t Target) FolderOf(source, dir string) (folder string, ours bool) {
	if modulesource.IsLocal(source) {
		called := filepath.Join(dir, config.LocalPath(source))
		for _, root := range []string{filepath.Dir(called), filepath.Dir(filepath.Dir(called)), called} {
			folder = strings.Trim(filepath.ToSlash(called[len(root):]), "/")
			if ownFolder.MatchString(folder) && (root == t.Dir || IsThisModule(root)) {
				return folder, true
			}
		}
		return "", false
	}
	location, _, _ := strings.Cut(source, "?")
	root, _, _ := strings.Cut(t.Source, "?")
	folder, ours = strings.CutPrefix(location+"/", strings.TrimRight(root, "/")+"/")
	if match := ownAddress.FindStringSubmatch(location); !ours && match != nil {
		folder, ours = match[1], true
	}
	folder = strings.Trim(folder, "/")
	return folder, ours && source != "" && ownFolder.MatchString(folder)
}

// LocalDir is the folder of the module's root if that is on this machine, and otherwise "".
func (t Target) LocalDir() string {
	if filepath.IsAbs(t.Source) {
		return filepath.Clean(t.Source)
	}
	return t.Dir
}

// ownInputs lists those of the module that this program was built with. `make generate` writes it.
//
//go:embed inputs.txt
var ownInputs string

// DeclaredInputs adds to ownInputs those of a module that is on this machine.
func (t Target) DeclaredInputs() map[string]bool {
	declared := map[string]bool{}
	for name := range strings.FieldsSeq(ownInputs) {
		declared[name] = true
	}
	// A module that cannot be read fails in init.
	if module, err := config.ReadModule(t.LocalDir()); err == nil && t.LocalDir() != "" {
		for name := range module.Variables {
			declared[name] = true
		}
	}
	return declared
}

var registryAddress = regexp.MustCompile(`^([\w-]+\.[\w.:-]+/)?[\w-]+/[\w-]+/([a-z0-9]+)(//.*)?$`)

// InRegistry splits the address of any module in a registry. The host is empty for the public one.
func InRegistry(source string) (host, provider string, ok bool) {
	match := registryAddress.FindStringSubmatch(source)
	if match == nil {
		return "", "", false
	}
	return match[1], match[2], true
}
