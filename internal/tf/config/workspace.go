package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
)

// DefaultWorkspace is the one that the engine starts with.
const DefaultWorkspace = "default"

// DataDir returns the engine's working folder for the stack in root.
func DataDir(root string) string {
	dir := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(root, dir)
}

// IsInitialised reports whether the engine has been initialised in root.
func IsInitialised(root string) bool {
	if !filepath.IsAbs(os.Getenv("TF_DATA_DIR")) {
		return userfile.IsFolder(DataDir(root))
	}
	// Such a working folder is the same for every root, so only the lock file tells them apart.
	_, err := os.Stat(filepath.Join(root, ".terraform.lock.hcl"))
	return err == nil
}

// Workspace returns the one in which the engine would plan the stack in root.
func Workspace(root string) string {
	// The default workspace has no such file.
	selected, _ := userfile.Read(filepath.Join(DataDir(root), "environment"), 1<<10)
	return cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), DefaultWorkspace)
}
