// Package tfsource reads and edits Terraform configuration files, in native and JSON syntax
// alike. Edits keep every other line where it was, so the engine's messages about an edited
// copy still point at the right line of the original.
package tfsource

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/userfile"
)

const maxFileSize = 64 << 20

// File is one configuration file. Its Node is the top-level body.
type File struct {
	*Node
	path   string
	source []byte
	json   bool
	edits  []edit
}

type edit struct {
	start, end int
	text       string
}

// IsConfig reports whether Terraform or OpenTofu loads a file of this name as configuration.
func IsConfig(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return !strings.HasPrefix(name, ".") && (extension == ".tf" || extension == ".tofu")
}

// ReadDir parses the module in dir, override files included. Messages name each file by its
// path from base.
func ReadDir(dir, base string) ([]*File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []*File
	for _, entry := range entries {
		if entry.IsDir() || !IsConfig(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		name, err := filepath.Rel(base, path)
		if err != nil {
			return nil, err
		}
		source, err := userfile.Read(path, maxFileSize)
		if tooLarge, ok := errors.AsType[*userfile.TooLargeError](err); ok {
			tooLarge.Name = name
		}
		if err != nil {
			return nil, err
		}
		file, err := parse(source, name)
		if err != nil {
			return nil, err
		}
		file.path = path
		files = append(files, file)
	}
	return files, nil
}

func parse(source []byte, name string) (*File, error) {
	if err := userfile.CheckNesting(name, source); err != nil {
		return nil, err
	}
	file := &File{source: source, json: strings.HasSuffix(name, ".json")}
	file.Node = &Node{file: file}
	var diagnostics hcl.Diagnostics
	if file.json {
		file.value, diagnostics = hcljson.ParseExpression(source, name)
	} else {
		var parsed *hcl.File
		parsed, diagnostics = hclsyntax.ParseConfig(source, name, hcl.InitialPos)
		file.body, _ = parsed.Body.(*hclsyntax.Body)
	}
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	return file, nil
}

// Edited reports whether Save would write anything.
func (f *File) Edited() bool { return len(f.edits) > 0 }

// Save writes the edits. A file that is a symbolic link becomes a file of its own, and the
// link's target stays as it was.
func (f *File) Save() error {
	if !f.Edited() {
		return nil
	}
	if err := os.Remove(f.path); err != nil {
		return err
	}
	return os.WriteFile(f.path, f.edited(), 0o600)
}

func (f *File) replace(span hcl.Range, text string) {
	f.edits = append(f.edits, edit{span.Start.Byte, span.End.Byte, text})
}

func (f *File) edited() []byte {
	// Outer edits come first, and swallow those inside them.
	slices.SortStableFunc(f.edits, func(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out []byte
	done := 0
	for _, e := range f.edits {
		if e.start < done {
			continue
		}
		out = append(append(out, f.source[done:e.start]...), e.text...)
		out = append(out, bytes.Repeat([]byte("\n"), bytes.Count(f.source[e.start:e.end], []byte("\n")))...)
		done = e.end
	}
	out = append(out, f.source[done:]...)
	if f.json {
		blankStrayCommas(out)
	}
	return out
}

// blankStrayCommas mends JSON from which properties or elements were cut.
func blankStrayCommas(text []byte) {
	previous := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			for i++; i < len(text)-1 && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case ',':
			if bytes.IndexByte([]byte("{[,"), text[previous]) >= 0 {
				text[i] = ' '
				continue
			}
		case '}', ']':
			if text[previous] == ',' {
				text[previous] = ' '
			}
		}
		previous = i
	}
}
