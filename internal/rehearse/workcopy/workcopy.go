// Package workcopy makes a throw-away copy of a stack in which relative paths still work.
//
// The copy repeats the stack's absolute path under its own root. The stack's folder and the
// files of its local modules are copied. Whatever else lies beside them, or beside a folder on
// the way to them, is a link to the original, so that file("../keys/id.pub") reads what it
// always did and a large repository costs nothing.
package workcopy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
)

// Copy is the copy of one stack. Whoever made its root removes it.
type Copy struct {
	// Dir is the stack's folder in the copy.
	Dir string
	// AtRef is set if the copy is of a git ref.
	AtRef bool
	// Borrowed lists the original folders of the modules that lie outside the stack, or outside the ref.
	Borrowed []string

	root string
	// untracked are the places of the files that a git ref lacks, and that were copied as they are now.
	untracked map[string]bool
}

// New copies the stack in dir into the folder root, without its state and working files. Call
// AddModules before running an engine on it.
func New(root, dir string) (*Copy, error) {
	c, original, err := newEmpty(root, dir)
	if err != nil {
		return nil, err
	}
	if err := c.makeWay(original); err != nil {
		return nil, err
	}
	return c, c.copyStack(original, c.Dir)
}

func newEmpty(root, dir string) (c *Copy, original string, err error) {
	if original, err = userfile.RealPath(dir); err != nil {
		return nil, "", fmt.Errorf("cannot open the folder %s: %w", dir, errors.Unwrap(err))
	}
	if !userfile.IsFolder(original) {
		return nil, "", fmt.Errorf("%s is not a folder; name the folder that holds the stack's .tf files", dir)
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, "", err
	}
	c = &Copy{}
	if c.root, err = userfile.RealPath(root); err != nil {
		return nil, "", err
	}
	c.Dir = c.place(original)
	if top := filepath.VolumeName(original) + string(filepath.Separator); original != top {
		err = c.linkEntries(top)
	}
	return c, original, err
}

// place returns where an original path lies in the copy.
func (c *Copy) place(original string) string {
	return filepath.Join(c.root, original[len(filepath.VolumeName(original)):])
}

// makeWay turns every folder above original into a real one, and frees original's own place.
func (c *Copy) makeWay(original string) error {
	if parent := filepath.Dir(original); parent != filepath.Dir(parent) {
		if err := c.open(parent); err != nil {
			return err
		}
	}
	if err := os.Remove(c.place(original)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// open makes original's place a real folder of links to what original holds.
func (c *Copy) open(original string) error {
	place := c.place(original)
	if resolved, err := filepath.EvalSymlinks(place); err == nil && resolved == place {
		return nil
	}
	if err := c.makeWay(original); err != nil {
		return err
	}
	if err := os.Mkdir(place, 0o700); err != nil {
		return err
	}
	return c.linkEntries(original)
}

func (c *Copy) linkEntries(original string) error {
	// A folder that we may pass through but not list has nothing else to offer.
	entries, _ := os.ReadDir(original)
	for _, entry := range entries {
		if err := os.Symlink(filepath.Join(original, entry.Name()), filepath.Join(c.place(original), entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// Contains reports whether a write to path, taken from Dir if it is relative, stays in the copy.
func (c *Copy) Contains(path string) bool {
	if !filepath.IsAbs(path) {
		// Not Join: it would drop "link/..", which the system resolves through the link.
		path = c.Dir + string(filepath.Separator) + path
	}
	for {
		if _, err := os.Lstat(path); err == nil {
			resolved, err := filepath.EvalSymlinks(path)
			return err == nil && strings.HasPrefix(resolved, c.root+string(filepath.Separator))
		}
		parent, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
		if name == ".." || parent == "" {
			return false
		}
		path = parent
	}
}

// Original spells each place in the copy that a text names as the path that it stands for.
func (c *Copy) Original(text string) string { return strings.ReplaceAll(text, c.root, "") }

// IsShared reports whether a file that the copy reads is the original as it is today: it lies
// outside the copy, or git does not track it.
func (c *Copy) IsShared(path string) bool { return c.untracked[path] || !c.Contains(path) }

// IsUntracked reports whether a place in the copy of a ref has a file that git does not track.
func (c *Copy) IsUntracked(path string) bool { return c.untracked[path] }

// Files lists the files that are the copy's own, apart from the engine's.
func (c *Copy) Files() (paths []string, err error) {
	err = filepath.WalkDir(c.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case path == filepath.Join(c.Dir, ".terraform", "providers"), entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular():
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// Write puts a file into the copy, at a path taken from Dir.
func (c *Copy) Write(name string, content []byte) error {
	path := filepath.Join(c.Dir, name)
	if !c.Contains(filepath.Dir(path)) {
		return fmt.Errorf("cannot write %s: its folder is not part of the copy, which holds the stack and its local modules", name)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The old file may be a link to the original.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// Clone copies the copy, with its state and working files, into the folder root.
func (c *Copy) Clone(root string) (*Copy, error) {
	if err := os.CopyFS(root, os.DirFS(c.root)); err != nil {
		return nil, err
	}
	root, err := userfile.RealPath(root)
	return &Copy{root: root, AtRef: c.AtRef, Dir: root + strings.TrimPrefix(c.Dir, c.root)}, err
}
