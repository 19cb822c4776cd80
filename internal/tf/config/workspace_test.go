package config

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
)

func TestAnInitialisedFolderIsFoundWhereverItsWorkingFolderIs(t *testing.T) {
	for dataDir, sign := range map[string]string{"": ".terraform/environment", ".prod": ".prod/environment", t.TempDir(): ".terraform.lock.hcl"} {
		t.Setenv("TF_DATA_DIR", dataDir)
		assert.True(t, IsInitialised(scratch.Dir(t, map[string]string{sign: ""})), dataDir)
		assert.False(t, IsInitialised(scratch.Dir(t, map[string]string{"main.tf": "", ".other/environment": ""})), dataDir)
	}
}
