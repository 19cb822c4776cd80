package rehearsal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/config"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/terragrunt"
)

// checkOptions refuses what cannot work before anything is started, and fills in the defaults.
func (o *Options) checkOptions() (err error) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return errors.New("providers trust the simulator's certificate only on Linux; rehearse in a container or in WSL")
	}
	if o.From == "" && (o.Cache != "" || o.Unchanged != nil) {
		return errors.New("--cache and --unchanged are about the old code; give --from, or leave them out")
	}
	if err := checkStack(o.Dir); err != nil {
		return err
	}
	if o.State != nil {
		if o.State, err = io.ReadAll(userfile.Decode(bytes.NewReader(o.State))); err != nil {
			return err
		}
	}
	o.Workspace = cmp.Or(o.Workspace, config.Workspace(o.Dir))
	if url.PathEscape(o.Workspace) != o.Workspace || strings.Trim(o.Workspace, ".") == "" {
		return fmt.Errorf("%q is not the name of a workspace; use letters, digits, - and _", o.Workspace)
	}
	o.Engine, err = engine.Find(o.Engine)
	return err
}

func checkStack(dir string) error {
	if _, err := os.ReadDir(dir); err != nil {
		return fmt.Errorf("cannot open the folder %s: %w; name the folder that holds the stack's .tf files", dir, errors.Unwrap(err))
	}
	if terragrunt.IsUnit(dir) || config.HoldsConfig(dir) {
		return nil
	}
	if _, err := os.Stat(filepath.Join(dir, "terragrunt.stack.hcl")); err == nil {
		return fmt.Errorf("the folder %s is a Terragrunt stack; run terragrunt stack generate, and name one of the units in its .terragrunt-stack", dir)
	}
	if units := terragrunt.Find(dir); len(units) > 0 {
		return fmt.Errorf("the folder %s has no .tf files, and is no Terragrunt unit; name one of the units in it, such as %s", dir, units[0])
	}
	return fmt.Errorf("the folder %s has no .tf files; name the folder in which you run terraform apply", dir)
}
