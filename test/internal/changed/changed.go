// Package changed names what differs between two values of a plan. It is apart from the product's
// own comparisons, because the tests judge those.
package changed

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Paths lists the innermost paths that differ, such as "default_node_pool.0.vm_size", in order.
// Null and empty are one, as they are to the provider.
func Paths(before, after any) []string {
	return slices.Sorted(slices.Values(below("", before, after)))
}

func below(prefix string, before, after any) []string {
	here := []string{strings.TrimSuffix(prefix, ".")}
	old, wanted := parts(before), parts(after)
	if old == nil && wanted == nil {
		if before == after || isZero(before) && isZero(after) {
			return nil
		}
		return here
	}
	names := map[string]any{}
	maps.Copy(names, old)
	maps.Copy(names, wanted)
	var paths []string
	for name := range names {
		paths = append(paths, below(prefix+name+".", old[name], wanted[name])...)
	}
	// A block may come or go with nothing but empty values in it.
	if _, isList := after.([]any); isList && paths == nil && len(old) != len(wanted) {
		return here
	}
	return paths
}

func isZero(value any) bool { return value == nil || reflect.ValueOf(value).IsZero() }

// parts returns the parts of an object or list, and nil for anything else.
func parts(value any) map[string]any {
	items, isList := value.([]any)
	if !isList {
		fields, _ := value.(map[string]any)
		return fields
	}
	fields := map[string]any{}
	for index, item := range items {
		fields[fmt.Sprint(index)] = item
	}
	return fields
}
