package secret

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Marked is a text that a state or a plan marks as sensitive.
type Marked struct {
	// Address is the resource's, and Path leads to the text among its attributes, as in "tags.owner".
	Address, Path string
	Value         string
}

// A placeholder names the place in the state that has the value. It says nothing of the value itself.
// Azure respells names, so its own letter case says how the value stood there, and two ids that were
// equal but for case still are.
const asMarked, inLower, inUpper = "REDACTED-", "redacted-", "Redacted-"

var placeholders = regexp.MustCompile(`(` + asMarked + `|` + inLower + `|` + inUpper + `)([0-9a-f]{12})`)

func (m Marked) place() string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(m.Address+" "+m.Path)))
}

// Placeholder stands for the value as it is spelled in found.
func (m Marked) Placeholder(found string) string {
	switch found {
	case m.Value:
	case strings.ToLower(m.Value):
		return inLower + m.place()
	case strings.ToUpper(m.Value):
		return inUpper + m.place()
	}
	return asMarked + m.place()
}

// Segments returns each step of a value that is an Azure id, and nothing for any other.
func (m Marked) Segments() (segments []Marked) {
	if IsID(m.Value) {
		for i, segment := range strings.Split(strings.TrimRight(m.Value, "/"), "/") {
			segments = append(segments, Marked{m.Address, m.Path + "/" + strconv.Itoa(i), segment})
		}
	}
	return segments
}

// IsID reports whether a text is the id of something in an Azure subscription.
func IsID(text string) bool {
	const start = "/subscriptions/"
	return len(text) > len(start) && strings.EqualFold(text[:len(start)], start) && !strings.Contains(text, "\n")
}

// HasPlaceholder reports whether a text may have one.
func HasPlaceholder(text []byte) bool {
	return bytes.Contains(text, []byte(asMarked)) || bytes.Contains(text, []byte(inLower[1:]))
}

// RevealJSON puts the marked values in the place of their placeholders.
func RevealJSON(text []byte, marked []Marked) []byte {
	if !HasPlaceholder(text) {
		return text
	}
	values := map[string]string{}
	for _, whole := range marked {
		for _, m := range append(whole.Segments(), whole) {
			values[m.place()] = m.Value
		}
	}
	return placeholders.ReplaceAllFunc(text, func(found []byte) []byte {
		match := placeholders.FindSubmatch(found)
		value, known := values[string(match[2])]
		switch letterCase := string(match[1]); {
		case !known:
			return found
		case letterCase == inLower:
			value = strings.ToLower(value)
		case letterCase == inUpper:
			value = strings.ToUpper(value)
		}
		// A string always encodes.
		quoted, _ := json.Marshal(value)
		return quoted[1 : len(quoted)-1]
	})
}

// Reveal is [RevealJSON] for what was decoded from JSON. It leaves the original as it is.
func Reveal[T any](concealed T, marked []Marked) T {
	if len(marked) == 0 {
		return concealed
	}
	text, err := json.Marshal(concealed)
	if err != nil || !HasPlaceholder(text) {
		return concealed
	}
	var revealed T
	if decode(RevealJSON(text, marked), &revealed) != nil {
		return concealed
	}
	return revealed
}

// EditTexts returns a copy of value in which edit has replaced each string and each key of its JSON.
// For a string, edit is told the nearest key above it, and for a key it is told "".
func EditTexts[T any](value T, edit func(text, key string) string) (edited T, err error) {
	var tree any
	text, err := json.Marshal(value)
	if err == nil {
		err = decode(text, &tree)
	}
	if err == nil {
		text, err = json.Marshal(editTree(tree, "", edit))
	}
	if err == nil {
		err = decode(text, &edited)
	}
	return edited, err
}

func editTree(tree any, key string, edit func(text, key string) string) any {
	switch tree := tree.(type) {
	case string:
		return edit(tree, key)
	case []any:
		for i, element := range tree {
			tree[i] = editTree(element, key, edit)
		}
	case map[string]any:
		edited := make(map[string]any, len(tree))
		for name, field := range tree {
			edited[edit(name, "")] = editTree(field, name, edit)
		}
		return edited
	}
	return tree
}

func decode[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}
