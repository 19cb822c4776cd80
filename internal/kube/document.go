package kube

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/jsonscan"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
)

// MaxFileSize is the largest output of kubectl that is read. It is streamed, so memory grows with
// the number of pods and not with their size.
const MaxFileSize = 2 << 30

// maxObjects bounds the memory, however small each is. Kubernetes supports 150,000 pods.
const maxObjects = 1_000_000

var errTooManyObjects = errors.New("it lists more than a million objects, which no one cluster has")

// SaveCommand prints all that is read.
const SaveCommand = "kubectl get nodes,pods,pdb,pv --all-namespaces -o json"

// ReadFile reads a file that holds the output of kubectl get -o json.
func ReadFile(path string) (*Listing, error) {
	file, err := userfile.Open(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path)
}

// Read is ReadFile for a stream, which errors call by name. It takes lists and single objects, one
// after another, also as az aks command invoke prints them.
func Read(source io.Reader, name string) (*Listing, error) {
	l, bounded := newListing(name), &io.LimitedReader{R: source, N: MaxFileSize + 1}
	err := l.readOutput(userfile.Decode(bounded))
	_, isSyntax := errors.AsType[*jsonscan.SyntaxError](err)
	switch {
	case bounded.N == 0:
		return nil, &userfile.TooLargeError{Name: name, Limit: MaxFileSize}
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("it is cut short")
	case isSyntax:
		err = fmt.Errorf("it is not JSON (%w)", err)
	case err == nil && len(l.seen) == 0 && !l.isList:
		err = errors.New("it holds no nodes, pods, budgets or volumes")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save it with: %s", name, err, SaveCommand)
	}
	return l, nil
}

// chatter is a line that kubectl or az prints before the JSON.
var chatter = regexp.MustCompile(`^\s*(command started at |Warning: |WARNING: |[IWE]\d{4} \d\d:)`)

func (l *Listing) readOutput(source io.Reader) error {
	text := bufio.NewReader(source)
	// An error in reading comes back to the scanner.
	for head, _ := text.Peek(32); chatter.Match(head); head, _ = text.Peek(32) {
		_, _ = text.ReadSlice('\n')
	}
	s := jsonscan.New(text)
	if s.Peek() == 0 && s.Err() == nil {
		return errors.New("it is empty")
	}
	for s.Peek() != 0 && l.err == nil {
		switch s.Peek() {
		case '{':
			l.readDocument(s)
		case '[':
			elements(s, func() { l.readDocument(s) })
		default:
			return errors.New("it is not JSON, or has other text in it")
		}
	}
	if s.Err() != nil {
		return s.Err()
	}
	return l.err
}

// readDocument reads an object or a list, and returns the token for a list's next page.
func (l *Listing) readDocument(s *jsonscan.Scanner) (next string) {
	if !l.admits(s) {
		return ""
	}
	var waiting []*object
	var logs value
	root := readObject(s, func(root *object, key string) bool {
		switch key {
		case "items":
			l.isList = true
			elements(s, func() {
				if !l.admits(s) {
					return
				}
				// The API leaves the kind out of a list's items.
				if item := readObject(s, nil); item.kind != "" || root.kind != "" {
					l.add(item, root.kind)
				} else {
					waiting = append(waiting, item)
				}
			})
		case "metadata":
			members(s, func(key string) bool {
				if key == "continue" {
					next = s.Value().Text()
				}
				return key == "continue" || root.readMetadata(s, key)
			})
		case "logs":
			logs = s.Value()
		default:
			return false
		}
		return true
	})
	for _, item := range waiting {
		l.add(item, root.kind)
	}
	switch kind, isList := strings.CutSuffix(root.kind, "List"); {
	case s.Err() != nil:
	case isList:
		l.see(kind)
	case logs.IsString():
		l.fail(l.readOutput(strings.NewReader(logs.Text())))
	default:
		l.add(root, "")
	}
	return next
}

// admits counts the next object, and skips one that is past the limit.
func (l *Listing) admits(s *jsonscan.Scanner) bool {
	if l.objects++; l.objects > maxObjects {
		l.fail(errTooManyObjects)
		s.Skip()
	}
	return l.objects <= maxObjects
}

// readObject offers each member to first, if that is set.
func readObject(s *jsonscan.Scanner, first func(o *object, key string) bool) *object {
	o := &object{spec: map[string]value{}, status: map[string]value{}}
	members(s, func(key string) bool {
		switch {
		case first != nil && first(o, key):
		case key == "kind":
			o.kind = s.Value().Text()
		case key == "metadata":
			members(s, func(key string) bool { return o.readMetadata(s, key) })
		case key == "spec":
			members(s, func(key string) bool { return o.readSpec(s, key) })
		case key == "status":
			members(s, func(key string) bool { return o.readStatus(s, key) })
		default:
			return false
		}
		return true
	})
	return o
}
