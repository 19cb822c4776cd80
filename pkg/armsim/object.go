package armsim

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Object is a JSON object, such as a resource's body. It is untyped so that the simulator keeps
// properties that it does not know.
//
// Its methods take a dotted path, in which a number selects a list's element:
// "properties.linuxProfile.ssh.publicKeys.0.keyData". Reading a path that is absent, or that
// holds another type, gives the zero value.
type Object map[string]any

// Get returns the value at path, or nil. Numbers are json.Number.
func (o Object) Get(path string) any {
	var value any = map[string]any(o)
	for key := range strings.SplitSeq(path, ".") {
		value = step(value, key)
	}
	return value
}

func step(container any, key string) any {
	switch container := container.(type) {
	case map[string]any:
		return container[key]
	case Object:
		return container[key]
	case []any:
		if index, ok := listIndex(container, key); ok {
			return container[index]
		}
	}
	return nil
}

func listIndex(list []any, key string) (int, bool) {
	index, err := strconv.Atoi(key)
	return index, err == nil && index >= 0 && index < len(list)
}

// ID returns the resource's id.
func (o Object) ID() string { return o.String("id") }

// Has reports whether path holds something other than null, "", [] or {}.
func (o Object) Has(path string) bool {
	switch value := o.Get(path).(type) {
	case nil:
		return false
	case string:
		return value != ""
	case []any:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	}
	return true
}

// String returns the text at path.
func (o Object) String(path string) string {
	text, _ := o.Get(path).(string)
	return text
}

// Bool returns the truth value at path.
func (o Object) Bool(path string) bool {
	truth, _ := o.Get(path).(bool)
	return truth
}

// Int returns the number at path, without its fraction.
func (o Object) Int(path string) int {
	number, _ := normalize(o.Get(path)).(json.Number)
	value, _ := number.Float64()
	return int(value)
}

// Object returns the object at path. It is not a copy.
func (o Object) Object(path string) Object { return asObject(o.Get(path)) }

func asObject(value any) Object {
	if object, ok := value.(Object); ok {
		return object
	}
	object, _ := value.(map[string]any)
	return object
}

// Objects returns the objects in the list at path. They are not copies.
func (o Object) Objects(path string) []Object {
	var objects []Object
	list, _ := o.Get(path).([]any)
	for _, element := range list {
		if object := asObject(element); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// Strings returns the texts in the list at path.
func (o Object) Strings(path string) []string {
	var texts []string
	list, _ := o.Get(path).([]any)
	for _, element := range list {
		if text, ok := element.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Set stores a copy of value at path, and creates the objects that lead there.
func (o Object) Set(path string, value any) {
	set(map[string]any(o), strings.Split(path, "."), normalize(value))
}

func set(container any, keys []string, value any) any {
	if len(keys) == 0 {
		return value
	}
	if list, ok := container.([]any); ok {
		if index, ok := listIndex(list, keys[0]); ok {
			list[index] = set(list[index], keys[1:], value)
			return list
		}
	}
	object := asObject(container)
	if object == nil {
		object = Object{}
	}
	object[keys[0]] = set(object[keys[0]], keys[1:], value)
	return map[string]any(object)
}

// Default sets path unless it Has a value.
func (o Object) Default(path string, value any) {
	if !o.Has(path) {
		o.Set(path, value)
	}
}

// Delete removes the properties at paths.
func (o Object) Delete(paths ...string) {
	for _, path := range paths {
		if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
			delete(o.Object(path[:dot]), path[dot+1:])
		} else {
			delete(o, path)
		}
	}
}

// Clone returns a deep copy.
func (o Object) Clone() Object {
	if o == nil {
		return nil
	}
	return asObject(normalize(o))
}

// inner returns the object under one key, which may have dots in it, and adds it if it is absent.
func (o Object) inner(key string) Object {
	if asObject(o[key]) == nil {
		o[key] = map[string]any{}
	}
	return asObject(o[key])
}

func (o Object) dropEmpty(paths ...string) {
	for _, path := range paths {
		if !o.Has(path) {
			o.Delete(path)
		}
	}
}

// respell gives an enumeration's value the letter case in which Azure returns it.
func (o Object) respell(path string, spellings ...string) {
	for _, spelling := range spellings {
		if o.is(path, spelling) {
			o.Set(path, spelling)
		}
	}
}

func (o Object) is(path, text string) bool { return strings.EqualFold(o.String(path), text) }

func (o Object) isOneOf(path string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return o.is(path, text) })
}

// normalize deep-copies a Go value into the types that decodeJSON produces. It panics on a value
// that JSON cannot hold, which only a programming error can supply.
func normalize(value any) any {
	switch value := value.(type) {
	case nil, string, bool, json.Number:
		return value
	case int:
		return json.Number(strconv.Itoa(value))
	case Object:
		return normalize(map[string]any(value))
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, element := range value {
			copied[key] = normalize(element)
		}
		return copied
	case []any:
		return normalizeList(value)
	case []Object:
		return normalizeList(value)
	case []string:
		return normalizeList(value)
	}
	var decoded any
	data, err := json.Marshal(value)
	if err = errors.Join(err, decodeJSON(data, &decoded)); err != nil {
		panic(fmt.Sprintf("armsim: a %T cannot be stored as JSON: %v", value, err))
	}
	return decoded
}

func normalizeList[T any](list []T) []any {
	copied := make([]any, len(list))
	for i, element := range list {
		copied[i] = normalize(element)
	}
	return copied
}

// decodeJSON is json.Unmarshal that keeps every digit of a number.
func decodeJSON[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the JSON value")
	}
	return nil
}

// dropNulls removes null properties at any depth: to Azure they were not sent.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, element := range value {
			if element == nil {
				delete(value, key)
			}
			dropNulls(element)
		}
	case []any:
		for _, element := range value {
			dropNulls(element)
		}
	}
}

// merge lays patch over o: objects merge, and anything else replaces.
func (o Object) merge(patch Object) {
	for key, value := range patch {
		if inner, target := asObject(value), asObject(o[key]); inner != nil && target != nil {
			target.merge(inner)
		} else {
			o[key] = normalize(value)
		}
	}
}
