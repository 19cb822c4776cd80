// Package suite is the TestMain of the suites that need one.
package suite

import (
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/remedies"
)

// Dir is a folder that all the tests of a suite share. [Main] makes it and removes it.
var Dir string

// Main runs the tests and exits. Each of the programs is the test binary under another name, on
// the PATH, which saves linking it.
func Main(m *testing.M, programs map[string]func()) { testscript.Main(withDir{m}, programs) }

type withDir struct{ tests *testing.M }

func (m withDir) Run() int {
	var err error
	if Dir, err = os.MkdirTemp("", "holdfast-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(Dir)
	// A test may leave the folder, which is named after the suite.
	folder, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	if code := m.tests.Run(); code != 0 {
		return code
	}
	if err := remedies.AllFollowed(filepath.Base(folder)); err != nil {
		log.Print(err)
		return 1
	}
	return 0
}
