package plancheck

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

const (
	unknownValue = "(known after apply)"
	// A finding shows at most maxFields fields, and maxShown bytes of each value.
	maxFields = 20
	maxShown  = 300
)

// holdsSecretName finds, inside a block, a secret that a provider forgot to mark.
// What is too deep to search counts.
func holdsSecretName(v value, depth int) bool {
	if depth > maxDescent {
		return true
	}
	for name, member := range v.Fields() {
		if secret.IsName(name) && !isEmpty(member) || holdsSecretName(member, depth+1) {
			return true
		}
	}
	for item := range v.Items() {
		if holdsSecretName(item, depth+1) {
			return true
		}
	}
	return false
}

// hidden reports whether the field's values must stay out of the report. Both sides go together:
// an old password is no less secret because only the new one is marked.
func (j *judge) hidden(f field) bool {
	return len(f.sensitive) > 0 || secret.IsName(f.attribute()) || holdsSecretName(f.before, 0) || holdsSecretName(f.after, 0) ||
		j.secrets.within(f.before) || j.secrets.within(f.after) ||
		f.isKey() && (j.holdsNoKey(f.before) || j.holdsNoKey(f.after))
}

// nameOf is the field's name for a report; a map key in it may be a secret.
func (j *judge) nameOf(f field) string {
	if f = f.asWritten(); len(f.attributes) <= 1 {
		return f.name
	}
	return j.Redact(f.name)
}

func (j *judge) describe(f field) FieldChange {
	change := FieldChange{Field: j.nameOf(f), Before: hiddenValue, After: hiddenValue}
	if !j.hidden(f) {
		change.Before, change.After = show(f.before), show(f.after)
		if f.isKey() {
			change.Before, change.After = showKey(f.before), showKey(f.after)
		}
	}
	if f.isUnknown() {
		change.After = unknownValue
	}
	return change
}

func (j *judge) listChanges(finding *Finding, fields []field) {
	var names []string
	for _, f := range fields[:min(len(fields), maxFields)] {
		if change := j.describe(f); !slices.Contains(finding.Changes, change) {
			finding.Changes, names = append(finding.Changes, change), append(names, change.Field)
		}
	}
	finding.Field = strings.Join(slices.Compact(names), ", ")
	if len(fields) > maxFields {
		finding.Field += fmt.Sprintf(" and %d more", len(fields)-maxFields)
	}
}

// show spells a value on one line, shortened if it is long.
func show(v value) string {
	if v.IsString() {
		return amend.Quote(shorten(v.Text()))
	}
	return wording.Printable(shorten(canonical(v)))
}

// showKey leaves out the middle of the base64, so that the comment and the white space stand out.
func showKey(v value) string {
	const longWord, kept = 120, 16
	if !v.IsString() {
		return show(v)
	}
	words := strings.Split(v.Text(), " ")
	for i, word := range words {
		if len(word) > longWord {
			words[i] = elide(word, kept, kept)
		}
	}
	return amend.Quote(shorten(strings.Join(words, " ")))
}

func shorten(text string) string {
	if len(text) <= maxShown {
		return text
	}
	return elide(text, maxShown/2, maxShown/2)
}

// elide keeps both ends of text, and whole characters.
func elide(text string, head, tail int) string {
	return strings.ToValidUTF8(text[:head], "") + "..." + strings.ToValidUTF8(text[len(text)-tail:], "")
}

// canonical spells a value the same way however the plan was indented or escaped.
func canonical(v value) string {
	switch {
	case v.IsNull():
		return "null"
	case v.IsString():
		return `"` + v.Text() + `"`
	case !v.IsArray() && !v.IsObject():
		return string(v)
	}
	decoder := json.NewDecoder(strings.NewReader(string(v)))
	decoder.UseNumber()
	var decoded any
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if decoder.Decode(&decoded) != nil || encoder.Encode(decoded) != nil {
		return string(v)
	}
	return strings.TrimSpace(encoded.String())
}
