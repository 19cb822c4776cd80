package approve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// file is an approvals file with the edits that are due.
type file struct {
	name string
	// info is nil for a file that is yet to be created.
	info fs.FileInfo
	// text is the content as UTF-8, and encoding the way in which it was saved.
	text      string
	encoding  encoding.Encoding
	approvals []plancheck.Approval
	byDigest  map[string][]plancheck.Approval

	added []string
	// removed has the offsets at which entries start.
	removed map[int]bool
}

// openAll opens a file once, however often it is named. Only the last one may be missing.
func openAll(names []string) ([]*file, error) {
	var files []*file
	for i, name := range names {
		f, err := open(name)
		if err != nil && (i < len(names)-1 || !errors.Is(err, fs.ErrNotExist)) {
			return nil, fmt.Errorf("--approvals: %w", err)
		}
		files = append(slices.DeleteFunc(files, func(earlier *file) bool { return os.SameFile(earlier.info, f.info) }), f)
	}
	return files, nil
}

func open(name string) (*file, error) {
	f := &file{name: name, encoding: encoding.Nop, byDigest: map[string][]plancheck.Approval{}, removed: map[int]bool{}}
	var err error
	if f.info, err = os.Stat(name); err != nil {
		return f, err
	}
	if !f.info.Mode().IsRegular() {
		return f, fmt.Errorf("%s is not a regular file; name the file that is to hold the entries", name)
	}
	text, err := userfile.Read(name, plancheck.MaxApprovalsSize)
	if err != nil {
		return f, err
	}
	if f.approvals, err = plancheck.ParseApprovals(name, text); err != nil {
		return f, err
	}
	for _, approval := range f.approvals {
		f.byDigest[approval.Digest()] = append(f.byDigest[approval.Digest()], approval)
	}
	saved, err := os.ReadFile(name)
	f.text, f.encoding = string(text), userfile.EncodingOf(saved)
	return f, err
}

// edited is the text without the removed entries, and with the added ones at its end.
func (f *file) edited() string {
	lineEnd := "\n"
	if 2*strings.Count(f.text, "\r\n") > strings.Count(f.text, "\n") {
		lineEnd = "\r\n"
	}
	var text strings.Builder
	from := 0
	for _, approval := range f.approvals {
		if f.removed[approval.Start] {
			text.WriteString(strings.TrimRight(f.text[from:approval.Start], " \t"))
			// The rest of its line goes too unless that is a comment, and so does a blank line after it.
			from = afterBlank(f.text, afterBlank(f.text, approval.End))
		}
	}
	text.WriteString(f.text[from:])
	kept := text.String()
	if from == len(f.text) || len(f.added) > 0 {
		if kept = strings.TrimRight(kept, " \t\r\n"); kept != "" {
			kept += lineEnd
		}
	}
	if len(f.added) == 0 {
		return kept
	}
	if kept != "" {
		kept += lineEnd
	}
	return kept + strings.ReplaceAll(strings.Join(f.added, "\n\n")+"\n", "\n", lineEnd)
}

// afterBlank moves past the end of the line, if only white space is left of it.
func afterBlank(text string, offset int) int {
	if rest, found := strings.CutPrefix(strings.TrimLeft(text[offset:], " \t\r"), "\n"); found {
		return len(text) - len(rest)
	}
	return offset
}

// saveAll writes nothing unless every file will open again. The one with the new entries comes
// first. It is created even if it has none, so that check can name it.
func saveAll(files []*file) error {
	contents := make([][]byte, len(files))
	for i, f := range files {
		if f.info != nil && len(f.added)+len(f.removed) == 0 {
			continue
		}
		text := f.edited()
		saved, err := f.encoding.NewEncoder().String(text)
		if err == nil && len(saved) > plancheck.MaxApprovalsSize {
			err = fmt.Errorf("it would pass the limit of %d MiB; run again with --prune", plancheck.MaxApprovalsSize>>20)
		} else if err == nil {
			_, err = plancheck.ParseApprovals(f.name, []byte(text))
		}
		if err != nil {
			return fmt.Errorf("%s is unchanged: %w", f.name, err)
		}
		contents[i] = append([]byte{}, saved...)
	}
	for i, f := range slices.Backward(files) {
		mode := fs.FileMode(0o644)
		if f.info != nil {
			mode = f.info.Mode().Perm()
		}
		if contents[i] != nil {
			if err := userfile.Write(f.name, contents[i], mode); err != nil {
				return err
			}
		}
	}
	return nil
}
