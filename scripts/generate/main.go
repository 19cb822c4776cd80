// Command generate writes the parts of the module that follow from the table in internal/aks/aksargs,
// and the folder azurerm5. `make generate` runs it in the repository's root.
package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run() error {
	files, err := bothModules(os.DirFS("."))
	if err != nil {
		return err
	}
	if err := os.RemoveAll(azurerm5Folder); err != nil {
		return err
	}
	if err := os.Mkdir(azurerm5Folder, 0o755); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// bothModules returns every file of the root module and of azurerm5/ as it should be, and the list of their inputs.
func bothModules(root fs.FS) (map[string][]byte, error) {
	files, err := rootModule(root)
	if err != nil {
		return nil, err
	}
	forAzurerm5, err := azurerm5Module(files, differences)
	maps.Copy(files, forAzurerm5)
	files[inputsFile] = inputNames(files)
	return files, err
}
