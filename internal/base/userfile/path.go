package userfile

import (
	"os"
	"path/filepath"
)

// RealPath makes a path absolute and resolves its links, as Terraform does before it follows a relative source.
func RealPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		working, err := filepath.Abs(".")
		if err != nil {
			return "", err
		}
		// Not filepath.Join, which would cancel ".." against a link in the working folder's path.
		path = working + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}

// InRealFolder is RealPath for the way to a file, but not for the file, which may be a link or missing.
func InRealFolder(path string) (string, error) {
	folder, name := filepath.Split(path)
	folder, err := RealPath(folder)
	return filepath.Join(folder, name), err
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// HasContent reports whether a path leads to something that is not empty.
func HasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}
