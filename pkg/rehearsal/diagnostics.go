package rehearsal

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/runner"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/rehearse/sandbox"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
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
	seen := map[string]bool{}
	for _, d := range diagnostics {
		// The engine repeats an error for each instance.
		if text := describe(d); !seen[text] {
			list, seen[text] = append(list, text), true
		}
	}
	if err != nil {
		list = append(list, withoutSnippets(err))
	}
	return list
}

func failureList(heading string, failures []string) error {
	return errors.New(heading + ":\n" + wording.Indent(strings.Join(failures, "\n"), "  ", "  "))
}

// brokenCode is a failure that the code brings about wherever it runs.
type brokenCode struct {
	heading  string
	failures []string
}

func (b *brokenCode) Error() string { return failureList(b.heading, b.failures).Error() }

// asBrokenCode tells code that does not parse from a file that cannot be read.
func asBrokenCode(err error) error {
	if errors.Is(err, tfsource.ErrSyntax) {
		return &brokenCode{"cannot read the code", []string{err.Error()}}
	}
	return err
}

// varying matches what differs between two runs of the same code.
var varying = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|localhost:\d+|holdfast-\d+|:\d+,\d+(-\d+(,\d+)?)?`)

// essence is the same for the same error on both sides, wherever an edit has pushed its line.
func (s *stack) essence(d runner.Diagnostic) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(s.addressOf(d)+varying.ReplaceAllString(squeeze(d.Summary+" "+d.Detail), ""))))
}

var (
	// snippet matches the source lines and values that the engine quotes under an error.
	snippet    = regexp.MustCompile(`(?m)^\s*(\d+:|[│├]).*$`)
	blankLines = regexp.MustCompile(`\n\s*\n`)
	// userInfo matches the token in a module's or a proxy's address, even one too short for package secret.
	userInfo = regexp.MustCompile(`(https?://)[^/@\s]+@`)
)

func withoutSnippets(err error) string {
	text := err.Error()
	if failure, ran := errors.AsType[*runner.Failure](err); ran && failure.Stderr != "" {
		text = failure.Stderr
	}
	text = snippet.ReplaceAllString(text, "")
	return strings.TrimSpace(blankLines.ReplaceAllString(userInfo.ReplaceAllString(text, "${1}"+secret.Mask+"@"), "\n"))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// notTheCode matches a failure of init that another machine, or another try, may not have.
var notTheCode = regexp.MustCompile(`(?i)download|registry|install|provider packages|checksum|lock file|Core version|CLI config|permission denied|no space`)

var noRelease = regexp.MustCompile(`provider (\S+): (no available releases match|locked provider)`)

func (s *stack) explainInit(err error) error {
	failure, ran := errors.AsType[*runner.Failure](err)
	if !ran {
		return err
	}
	text := withoutSnippets(err)
	flat := squeeze(text)
	explain := func(heading string) error {
		if notTheCode.MatchString(flat) {
			return failureList(heading, []string{text})
		}
		return &brokenCode{heading, []string{text}}
	}
	if failure.Args[0] == "get" {
		return explain("cannot get the stack's modules")
	}
	for _, match := range noRelease.FindAllStringSubmatch(flat, -1) {
		if err := s.contradiction(match[1]); err != nil {
			return err
		}
	}
	explained := explain("cannot initialise the stack")
	if strings.Contains(flat, "provider packages") || strings.Contains(flat, "to install provider") {
		return fmt.Errorf("%w\nProviders are installed as terraform init installs them: from the registry, or from a mirror "+
			"that the file in TF_CLI_CONFIG_FILE names. Make that version available there, or change the constraint", explained)
	}
	return explained
}

// contradiction returns an error if no version of a provider could ever meet its constraints.
func (s *stack) contradiction(provider string) error {
	var constraints, lines []string
	for _, requirement := range s.sandbox.Requirements(provider) {
		constraints = append(constraints, requirement.Constraint)
		lines = append(lines, fmt.Sprintf("%s: %s", requirement.Where, requirement.Constraint))
	}
	if len(constraints) == 0 || tfsource.AllowsSome(strings.Join(constraints, ", "), "0.0", "1000000.0") {
		return nil
	}
	return &brokenCode{"the version constraints on " + provider + " contradict each other, so no version can meet them all",
		[]string{strings.Join(lines, "\n") + "\nChange one of them, or use a release of that module which allows the other's version"}}
}
