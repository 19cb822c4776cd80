package migrate

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/secret"
)

// diff compares masked texts, because context lines and realigned lines would show secrets that
// the migration has nothing to do with. A diff without a mask can be applied as a patch.
func (c change) diff(sensitive []string) string {
	before, from := string(c.file.Saved), "a/"+c.file.Name
	if c.file.IsUTF16() {
		before = c.file.Content
	} else if c.file.Saved == nil {
		from = "/dev/null"
	}
	text := string(diff.Diff(from, []byte(secret.MaskCode(before, sensitive...)), "b/"+c.file.Name, []byte(secret.MaskCode(string(c.content), sensitive...))))
	// The first line only repeats the names.
	_, text, _ = strings.Cut(text, "\n")
	return text
}

// sensitiveVariables names the root module's, whose values a variable file holds unmarked.
func (s *stack) sensitiveVariables() []string {
	var names []string
	for name, declared := range s.root.variables {
		if declared.attr("sensitive").IsTrue() {
			names = append(names, name)
		}
	}
	return names
}
