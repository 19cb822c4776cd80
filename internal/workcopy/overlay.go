package workcopy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Overlay lays the files of another folder over the stack's, as Terragrunt does with a unit's
// own: all but states and hidden files, and the lock file too.
func (c *Copy) Overlay(dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".") && name != ".terraform.lock.hcl"
		target := filepath.Join(c.Dir, name)
		// Below a link of the source's, a file would land in the original.
		skip := hidden || leftBehind.MatchString(entry.Name()) || entry.IsDir() && !c.Contains(name)
		switch {
		case skip && entry.IsDir():
			return fs.SkipDir
		case skip:
			return nil
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		}
		return errors.Join(os.RemoveAll(target), copyOrLink(filepath.Join(dir, name), target))
	})
}
