package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
)

// reportFile is one --out.
type reportFile struct{ format, path string }

func parseReportFiles(flags, inputs []string) ([]reportFile, error) {
	var files []reportFile
	for _, flag := range flags {
		format, path, _ := strings.Cut(flag, "=")
		format = strings.ToLower(format)
		existing, err := os.Stat(path)
		switch {
		case path == "" || !slices.Contains(report.Formats, format):
			return nil, fmt.Errorf("--out %q is not FORMAT=FILE; choose the format from %s", flag, strings.Join(report.Formats, ", "))
		case path == "-" || err == nil && !existing.Mode().IsRegular():
			return nil, fmt.Errorf("--out %q does not name a regular file; use --format to print a report", flag)
		case slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(input, path) }):
			return nil, fmt.Errorf("--out %q would overwrite an input; name another file", flag)
		}
		files = append(files, reportFile{format, path})
	}
	return files, nil
}

func (f reportFile) write(render func(out io.Writer, format string) error) error {
	var content bytes.Buffer
	if err := render(&content, f.format); err != nil {
		return err
	}
	return userfile.Write(f.path, content.Bytes(), 0o644)
}
