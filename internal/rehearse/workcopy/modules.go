package workcopy

import (
	"path/filepath"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
)

// AddModules copies the local modules that the stack calls, at any depth. A source that is an
// absolute path, or leads through a link, is rewritten to name the module's copy. Call it again
// after adding a module call.
func (c *Copy) AddModules() error {
	tree := config.NewTree(c.Dir)
	tree.Follow = func(call *config.Call) (dirs []string, err error) {
		// Which source is in force depends on the engine, since only OpenTofu reads a .tofu override.
		for _, source := range call.All("source") {
			dir, err := c.addModule(call.Module.Dir, source)
			if err == nil && dir != "" && tree.In(dir) == nil {
				dirs, err = append(dirs, dir), ownFiles(dir)
			}
			if err != nil {
				return nil, err
			}
		}
		return dirs, nil
	}
	if err := ownFiles(c.Dir); err != nil {
		return err
	}
	if _, err := tree.Load(c.Dir); err != nil {
		return err
	}
	for _, module := range tree.Modules {
		for _, file := range module.Files {
			if err := file.Save(); err != nil {
				return err
			}
		}
	}
	return nil
}

// addModule returns the module's folder in the copy, or "" for a source that is remote, an
// archive or missing. The engine fetches or reports those.
func (c *Copy) addModule(caller string, source *tfsource.Node) (string, error) {
	text, _ := source.Text()
	named := strings.TrimPrefix(strings.TrimPrefix(text, "file::"), "file://")
	relative := strings.ReplaceAll(text, `\`, "/") + "/"
	if strings.HasPrefix(relative, "./") || strings.HasPrefix(relative, "../") {
		named = filepath.Join(caller, relative)
	}
	module, err := filepath.EvalSymlinks(named)
	if err != nil || !filepath.IsAbs(named) {
		return "", nil
	}
	if !userfile.IsFolder(module) {
		return "", nil
	}
	if !c.Contains(module) {
		if err := c.open(module); err != nil {
			return "", err
		}
		c.Borrowed = append(c.Borrowed, module)
		module = c.place(module)
	}
	if module != named {
		path, err := filepath.Rel(caller, module)
		if err != nil {
			return "", err
		}
		source.SetText("./" + filepath.ToSlash(path))
	}
	return module, nil
}
