package migrate

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tfsource"
)

var (
	registrySource = regexp.MustCompile(`(?i)^(?:registry\.(?:terraform\.io|opentofu\.org)/)?azure/aks/azurerm(//.*)?$`)
	gitSource      = regexp.MustCompile(`(?i)^(?:git::)?(?:\w+://)?(?:[^/@]+@)?(?:www\.|ssh\.)?github\.com(?::\d+)?[:/]azure/terraform-azurerm-aks(?:\.git)?(/[^?]*)?(?:\?(.*))?$`)
	archivePath    = regexp.MustCompile(`(?i)^/archive/(?:refs/tags/)?([^/]+?)\.(?:zip|tar\.gz)(?://[^/]*)?(.*)$`)
	gitRef         = regexp.MustCompile(`(?:^|&)ref=(?:refs/)?(?:tags/)?([^&/]*)(//[^&]*)?`)
	localSource    = regexp.MustCompile(`^\.\.?([/\\]|$)`)
)

// retiredSource is a source address of the retired module.
type retiredSource struct {
	// v4 is the folder that releases 9 and 10 had for azurerm 4.
	v4 bool
	// ref is the git reference, if there is one.
	ref string
}

// parseRetiredSource returns nil for any other address, the repository's examples included.
func parseRetiredSource(source string) *retiredSource {
	var folder, ref string
	if match := registrySource.FindStringSubmatch(source); match != nil {
		folder = match[1]
	} else if match = gitSource.FindStringSubmatch(source); match != nil {
		folder = match[1]
		if archive := archivePath.FindStringSubmatch(folder); archive != nil {
			ref, folder = archive[1], archive[2]
		} else if query := gitRef.FindStringSubmatch(match[2]); query != nil {
			ref, folder = query[1], folder+query[2]
		}
	} else {
		return nil
	}
	folder = strings.ToLower(strings.Trim(folder, "/."))
	if folder != "" && folder != "v4" {
		return nil
	}
	return &retiredSource{v4: folder == "v4", ref: ref}
}

func isLocalSource(source string) bool { return localSource.MatchString(source) }

// target is the module that calls move to.
type target struct {
	source string
	// dir is set for a relative path, which each module has to spell from its own folder.
	dir string
}

func newTarget(source, root string) (target, error) {
	switch {
	case strings.TrimSpace(source) == "":
		return target{}, errors.New("--source is required: the address or path of this module, as in a module block")
	case parseRetiredSource(source) != nil:
		return target{}, errors.New("--source names the retired module; give the address or path of the module to move to")
	case !isLocalSource(source) && (filepath.IsAbs(source) || !isThisModule(source)):
		return target{source: source}, nil
	}
	fromRoot := filepath.Join(root, localPath(source))
	for _, candidate := range []string{localPath(source), fromRoot} {
		if dir, err := realPath(candidate); err == nil && isThisModule(dir) {
			return target{source: source, dir: dir}, nil
		}
	}
	return target{source: source, dir: fromRoot}, nil
}

func isThisModule(dir string) bool { return isFolder(filepath.Join(dir, "modules", "ssh-public-key")) }

// from returns the source address for a call in that folder.
func (t target) from(dir string) string {
	if t.dir == "" {
		return t.source
	}
	relative, err := filepath.Rel(dir, t.dir)
	if err != nil {
		return filepath.ToSlash(t.dir)
	}
	switch relative = filepath.ToSlash(relative); {
	case relative == "." || relative == "..":
		return relative + "/"
	case isLocalSource(relative):
		return relative
	}
	return "./" + relative
}

func (t target) matches(source, dir string) bool {
	if !isLocalSource(source) {
		return source == t.source
	}
	called := filepath.Join(dir, localPath(source))
	return called == t.dir || isThisModule(called)
}

func (m *Migration) swapSource(c *call) {
	for _, attr := range c.all("source") {
		if parseRetiredSource(textOf(tfsource.Constant(attr.Expr()))) != nil {
			attr.SetExpr(tfsource.Quote(m.target.from(c.module.dir)))
		}
	}
	c.remove("version")
	if _, err := os.Stat(m.target.dir); m.target.dir != "" && err != nil {
		m.note(c.atAttr("source"), "Nothing is at %s yet. Put this module there before terraform init.", m.target.from(c.module.dir))
	}
	for _, attr := range c.all("providers") {
		attr.SetExpr(withoutItems(attr.Expr(), "azapi", "null", "local"))
	}
}

// withoutItems deletes the named items from an object expression.
func withoutItems(expr string, names ...string) string {
	for _, name := range names {
		if object, ok := tfsource.Syntax(expr).(*hclsyntax.ObjectConsExpr); ok {
			if item := itemOf(object, name); item != nil {
				expr = tfsource.Splice(expr, []tfsource.Edit{itemRemoval(expr, item)})
			}
		}
	}
	return expr
}
