package rehearsal

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/sandbox"
)

func describe(d runner.Diagnostic) string {
	var position string
	if d.Range != nil && d.Range.Start.Line > 0 && !sandbox.IsGenerated(d.Range.Filename) {
		name := d.Range.Filename
		if strings.Contains(name, varFilesDir) {
			name = filepath.Base(name)
		}
		position = fmt.Sprintf("%s:%d", name, d.Range.Start.Line)
	}
	parts := []string{position, d.Address, strings.TrimSpace(d.Summary), strings.TrimSpace(d.Detail)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func failures(diagnostics []runner.Diagnostic, err error) []string {
	var list []string
	for _, d := range diagnostics {
		// The engine repeats an error for each instance.
		if text := describe(d); !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	if err != nil {
		list = append(list, withoutSnippets(err))
	}
	return list
}

func failureList(heading string, failures []string) error {
	return errors.New(heading + ":\n" + indent(strings.Join(failures, "\n"), "  "))
}

var (
	// snippet matches the source lines and values that the engine quotes under an error.
	snippet    = regexp.MustCompile(`(?m)^\s*(\d+:|[│├]).*$`)
	blankLines = regexp.MustCompile(`\n\s*\n`)
	// userInfo matches the token in a module's or a proxy's address.
	userInfo = regexp.MustCompile(`(https?://)[^/@\s]+@`)
)

func withoutSnippets(err error) string {
	text := err.Error()
	if failure, ran := errors.AsType[*runner.Failure](err); ran && failure.Stderr != "" {
		text = failure.Stderr
	}
	text = snippet.ReplaceAllString(text, "")
	return strings.TrimSpace(blankLines.ReplaceAllString(userInfo.ReplaceAllString(text, "${1}(sensitive)@"), "\n"))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
