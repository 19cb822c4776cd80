package recorded

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/major"
)

// KeyFile is where release 4 wrote the private key, from the stack's folder.
const KeyFile = "private_ssh_key"

// Main returns a main.tf that calls this repository's module as module "aks", with the inputs;
// later maps win. Its one output, aks, holds all of the module's.
func Main(t testing.TB, inputs ...map[string]any) string {
	t.Helper()
	merged := map[string]any{}
	for _, more := range inputs {
		maps.Copy(merged, more)
	}
	return configuration(t, ">= 4.0", fmt.Sprintf("source = %q\n", major.Chosen(t).Source), merged) +
		"\noutput \"aks\" {\n  value     = module.aks\n  sensitive = true\n}\n"
}

func configuration(t testing.TB, azurerm, source string, inputs map[string]any) string {
	t.Helper()
	var arguments strings.Builder
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		var value ctyjson.SimpleJSONValue
		text, err := json.Marshal(inputs[name])
		require.NoError(t, err)
		require.NoError(t, value.UnmarshalJSON(text))
		fmt.Fprintf(&arguments, "%s = %s\n", name, hclwrite.TokensForValue(value.Value).Bytes())
	}
	return string(hclwrite.Format(fmt.Appendf(nil, `terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = %q
    }
  }
}

provider "azurerm" {
  features {}
}

module "aks" {
%s
%s}
`, azurerm, source, &arguments)))
}

// Upgrade returns the deployment, on a simulator of its own, with its source swapped for this
// repository's module and these inputs changed. To try other inputs, fork the result and write
// [Main] to its main.tf. To drop an input, delete it from Inputs first.
func (s *Stack) Upgrade(t testing.TB, changed map[string]any, options ...holdfasttest.Options) *holdfasttest.Stack {
	t.Helper()
	chosen := append(options, holdfasttest.Options{})[0]
	files := s.files(Main(t, s.Inputs, changed))
	maps.Copy(files, chosen.Files)
	chosen.Files, chosen.State = files, s.State
	return holdfasttest.NewStack(t, holdfasttest.StartAzure(t, s.Azure), "", chosen)
}

// WriteRetired writes the stack as its owner has it before any migration, state included, and
// returns the folder. It calls the retired module, so it cannot be initialised.
func (s *Stack) WriteRetired(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	source := fmt.Sprintf("source = %q\nversion = %q\n", s.Source, s.Release)
	files := s.files(configuration(t, s.Azurerm, source, s.Inputs))
	files["terraform.tfstate"] = string(s.State)
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func (s *Stack) files(main string) map[string]string {
	files := map[string]string{"main.tf": main}
	if s.keyFile {
		files[KeyFile] = s.PrivateKey
	}
	return files
}
