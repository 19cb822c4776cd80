package testenv

import (
	"archive/tar"
	"bytes"
	"compress/bzip2"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Recorded returns the path of a file or folder in test/testdata/recorded.tar.bz2. That holds the
// large fixtures that programs wrote, packed because terraform init downloads every tracked file.
func Recorded(t testing.TB, elements ...string) string {
	t.Helper()
	dir, err := unpacked()
	require.NoError(t, err)
	return filepath.Join(append([]string{dir}, elements...)...)
}

// unpacked names its folder after the archive's content, so that all suites share one copy.
var unpacked = sync.OnceValues(func() (string, error) {
	archive, err := os.ReadFile(Path("test", "testdata", "recorded.tar.bz2"))
	if err != nil {
		return "", err
	}
	dir := Path(".tools", fmt.Sprintf("recorded-%.4x", sha256.Sum256(archive)))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	draft := fmt.Sprint(dir, "-", os.Getpid())
	defer os.RemoveAll(draft)
	if err := extract(tar.NewReader(bzip2.NewReader(bytes.NewReader(archive))), draft); err != nil {
		return "", err
	}
	// Another suite may have got there first.
	_ = os.Rename(draft, dir)
	_, err = os.Stat(dir)
	return dir, err
})

func extract(archive *tar.Reader, dir string) error {
	for {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if entry.Typeflag != tar.TypeReg {
			continue
		}
		path := filepath.Join(dir, filepath.Clean("/"+entry.Name))
		content, err := io.ReadAll(archive)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
}
