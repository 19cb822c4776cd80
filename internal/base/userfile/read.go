// Package userfile reads text files as people save them, and writes files so that an
// interruption never leaves one half written.
package userfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// TooLargeError reports input past its stated limit.
type TooLargeError struct {
	Name  string
	Limit int64
}

func (e *TooLargeError) Error() string {
	limit := fmt.Sprintf("%d bytes", e.Limit)
	if e.Limit%(1<<20) == 0 {
		limit = fmt.Sprintf("%d MiB", e.Limit>>20)
	}
	return fmt.Sprintf("%s is larger than the limit of %s; check that it is the right file", e.Name, limit)
}

// EncodingOf tells how a text was saved: by its byte order mark or, for UTF-16 without one, by a
// first character in ASCII. Anything else is taken as it is.
func EncodingOf(saved []byte) encoding.Encoding {
	switch zero := bytes.IndexByte(saved[:min(2, len(saved))], 0); {
	case bytes.HasPrefix(saved, []byte("\ufeff")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(saved, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(saved, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case zero == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case zero == 1:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// Decode streams r as UTF-8 without a byte order mark.
func Decode(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, 64<<10)
	// A read error resurfaces on the caller's first Read.
	head, _ := buffered.Peek(2)
	// Unlike UTF8BOM, the override leaves bad bytes for the parser to name.
	return transform.NewReader(buffered, unicode.BOMOverride(EncodingOf(head).NewDecoder()))
}

// Open refuses a folder, and with a *TooLargeError a file of over limit bytes.
func Open(path string, limit int64) (*os.File, error) {
	// If this fails, so does Open.
	switch info, err := os.Stat(path); {
	case err != nil:
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file", path)
	case info.Size() > limit:
		return nil, &TooLargeError{Name: path, Limit: limit}
	}
	return os.Open(path)
}

// Read returns the file's text as UTF-8, or a *TooLargeError if it is over limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	file, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadFrom(file, path, limit)
}

// ReadFrom is Read for a stream, which errors call by name.
func ReadFrom(r io.Reader, name string, limit int64) ([]byte, error) {
	bounded := &io.LimitedReader{R: r, N: limit + 1}
	text, err := io.ReadAll(Decode(bounded))
	if bounded.N == 0 {
		return nil, &TooLargeError{Name: name, Limit: limit}
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return text, nil
}
