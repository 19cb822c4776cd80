package workcopy

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
)

// filterSource takes out of the copy what Terragrunt would not copy from a local source.
func (c *Copy) filterSource(run *terragrunt.Run) error {
	filter, err := run.Filter(run.Source.Top)
	if err != nil {
		return err
	}
	top := run.Locate(run.Source.Top)
	stack, err := filepath.Rel(run.Source.Top, run.Source.Dir)
	if err != nil {
		return err
	}
	folders := map[string]bool{stack: true}
	for _, path := range filter.Excluded {
		folders[filepath.Dir(path)] = true
	}
	for folder := range folders {
		// A folder that cannot be read has nothing to take out.
		entries, _ := os.ReadDir(filepath.Join(top, folder))
		for _, entry := range entries {
			path := filepath.ToSlash(filepath.Join(folder, entry.Name()))
			// Other hidden files stay: older releases run a unit without a source in its own folder.
			if filter.Excludes(path) || !filter.Takes(path) && strings.Contains(entry.Name(), ".auto.tfvars") {
				if err := c.remove(filepath.Join(top, folder), entry.Name()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// remove takes an entry of an original folder out of the copy, and never out of the original.
func (c *Copy) remove(folder, name string) error {
	folder, err := userfile.RealPath(folder)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(c.place(folder), name)); err != nil {
		// Its folder has gone already.
		return nil
	}
	if err := c.open(folder); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(c.place(folder), name))
}
