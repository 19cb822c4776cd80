package rehearsal_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/rehearsal"
)

func TestAPathInTheStateChangesOnlyIfItWouldInTheUsersFolder(t *testing.T) {
	slowParallel(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	options := rehearsal.Options{Dir: dir, Azure: &armsim.Snapshot{Resources: []armsim.Object{}}}
	code, deployed := "", []json.RawMessage{}
	for name, value := range map[string][2]string{
		"folder":    {"abspath(path.module)", dir},
		"command":   {`"cd ${path.cwd} && cat ${path.cwd}/a"`, "cd " + dir + " && cat " + dir + "/a"},
		"constant":  {fmt.Sprintf("%q", dir), dir},
		"elsewhere": {"path.cwd", "/home/runner/work"},
	} {
		code += fmt.Sprintf("resource \"random_pet\" %q {\n keepers = { where = %s }\n}\n", name, value[0])
		deployed = append(deployed, resource("random_pet."+name,
			fmt.Sprintf(`{"attributes": {"id": "a-b", "length": 2, "separator": "-", "keepers": {"where": %q}}}`, value[1])))
	}
	scratch.Write(t, dir, files{"main.tf": code})
	options.State = state(t, deployed...)
	assert.Equal(t, []string{"random_pet.elsewhere will be replaced"}, titles(expect(t, rehearsal.Findings, options).Findings()))
}
