package plancheck

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
)

// maxPreamble bounds the search for the plan behind a CI wrapper's lines.
const maxPreamble = 1 << 20

// lineHead is how much of a line is searched for the start of a plan.
const lineHead = 4096

var (
	// A plan starts a line, or follows a prefix such as a time stamp or a colour code.
	jsonStart    = regexp.MustCompile(`^\s*\{\s*("|\}|$)|\{"format_version"`)
	renderedPlan = regexp.MustCompile(`will perform the following actions|No changes\.|Plan:.* to add`)
	zipMagic     = []byte("PK\x03\x04")
)

// sizeLimit fails, where io.LimitReader would pretend that the input had ended.
type sizeLimit struct {
	source io.Reader
	left   int64
}

func (l *sizeLimit) Read(p []byte) (int, error) {
	count, err := l.source.Read(p)
	if l.left -= int64(count); l.left < 0 {
		return 0, ErrTooLarge
	}
	return count, err
}

// envelope is the text around the plan's JSON.
type envelope struct {
	input    *bufio.Reader
	skipped  int
	hasText  bool
	rendered bool
}

func newEnvelope(source io.Reader) *envelope {
	return &envelope{input: bufio.NewReaderSize(source, lineHead)}
}

// peekLine returns the head of the next line, which is empty only at the end of the input.
func (e *envelope) peekLine() ([]byte, error) {
	// Filling the buffer moves all that is in it, which is too much to do for every short line.
	head, err := e.input.Peek(e.input.Buffered())
	if bytes.IndexByte(head, '\n') < 0 {
		head, err = e.input.Peek(lineHead)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if end := bytes.IndexByte(head, '\n'); end >= 0 {
		head = head[:end+1]
	}
	return head, nil
}

// seekJSON stops at the opening brace of the first JSON object.
func (e *envelope) seekJSON() error {
	for e.skipped <= maxPreamble {
		line, err := e.peekLine()
		switch {
		case err != nil:
			return err
		case len(line) == 0 && !e.hasText:
			return errEmpty
		case len(line) == 0:
			return e.explain(errNotJSON)
		case e.skipped == 0 && bytes.HasPrefix(line, zipMagic):
			return errBinary
		case e.skipped == 0 && bytes.HasPrefix(bytes.TrimSpace(line), []byte("[{")), string(bytes.TrimSpace(line)) == "[":
			// Taking the first element of a list for the whole would hide the other plans.
			return e.explain(errNotAPlan)
		}
		if at := jsonStart.FindIndex(line); at != nil && !isJSONLogLine(line) {
			_, err := e.input.Discard(at[0])
			return err
		}
		e.hasText = e.hasText || len(bytes.TrimSpace(line)) > 0
		e.rendered = e.rendered || renderedPlan.Match(line)
		count, _ := e.input.Discard(len(line))
		e.skipped += count
	}
	return errLongPreamble
}

// isJSONLogLine recognises a wrapper's structured log, but not the engine's, which says "@level".
func isJSONLogLine(line []byte) bool {
	var entry struct{ Level, Severity, Msg, Message json.RawMessage }
	return json.Unmarshal(line, &entry) == nil && len(entry.Level)+len(entry.Severity)+len(entry.Msg)+len(entry.Message) > 0
}

// explain prefers the likelier story: a printed plan can hold lines that look like JSON.
func (e *envelope) explain(err error) error {
	var input *InputError
	if e.rendered && errors.As(err, &input) && (input.Kind == InputNotAPlan || input.Kind == InputMalformed) {
		return errRendered
	}
	return err
}

// checkTrailer lets a wrapper's lines follow the plan, but not a second plan, which would go
// unjudged. GitHub's setup-terraform repeats the plan inside "::debug::" lines.
func checkTrailer(rest io.Reader) error {
	trailer := newEnvelope(rest)
	for first, lineStart, echo := true, true, false; ; first = false {
		line, err := trailer.peekLine()
		if err != nil || len(line) == 0 {
			return err
		}
		if lineStart {
			echo = bytes.HasPrefix(line, []byte("::"))
		}
		text := bytes.TrimSpace(line)
		switch {
		case echo:
		case bytes.Contains(text, []byte(`"format_version"`)):
			return errSeveral
		case first && len(text) > 0 && bytes.IndexByte([]byte(`,]{}"`), text[0]) >= 0:
			return malformed("the JSON goes on after its closing brace")
		}
		lineStart = line[len(line)-1] == '\n'
		_, _ = trailer.input.Discard(len(line))
	}
}
