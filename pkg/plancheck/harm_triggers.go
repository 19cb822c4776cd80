package plancheck

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
)

// setsOff reports whether a change does a harm, and which items of a list do it.
func setsOff(row aksargs.Argument, harm aksargs.Harm, f field) (items []string, sets bool) {
	before, after := settingOf(row, f.before), settingOf(row, f.after)
	same := strings.EqualFold(before, after)
	switch harm.When {
	case aksargs.Changes:
		return nil, len(f.differences()) > 0
	case aksargs.ShrinksPool:
		return nil, true
	case aksargs.TurnsOn:
		return nil, before == "" && after != ""
	case aksargs.TurnsOff:
		return nil, before != "" && after == ""
	case aksargs.Swaps:
		return nil, before != "" && after != "" && !same
	case aksargs.Becomes:
		return nil, !same && strings.EqualFold(after, harm.Value)
	case aksargs.Crosses:
		return nil, !same && (after == harm.Value || before == harm.Value)
	case aksargs.Lowers:
		return nil, 0 < rank(row, after) && rank(row, after) < rank(row, before)
	case aksargs.SwapsFamily:
		return nil, aksargs.SwapsInPlace(before, after) && strings.HasPrefix(before, "Ubuntu") != strings.HasPrefix(after, "Ubuntu")
	case aksargs.Narrows:
		return narrowed(f)
	case aksargs.LosesItem:
		// An item whose name is not known yet may be the one that seems lost.
		if !hasUnknownKey(f, harm.Value) {
			items = missing(f.before, f.after, harm.Value, nil)
		}
	case aksargs.LosesActiveItem:
		if !hasUnknownKey(f, "name") {
			items = missing(f.before, f.after, "name", func(item value) bool { return item.Get(harm.Value).IsTrue() })
		}
	case aksargs.GainsItem:
		key := ""
		if isBlock(f.after) {
			key = "name"
		}
		items = missing(f.after, f.before, key, func(item value) bool { return holds(item, harm.Value) })
	case aksargs.ChangesItem:
		items = tightened(f, harm.Value)
	}
	return items, len(items) > 0
}

// settingOf spells a value for comparison. It is "" for one that is off, empty or absent.
func settingOf(row aksargs.Argument, v value) string {
	switch {
	case v.IsNull() && row.Default != "false":
		return row.Default
	case isEmpty(v):
		return ""
	case v.IsString():
		return v.Text()
	}
	return string(v)
}

// rank is a number's value, or a word's place among the row's values. It is 0 for anything else.
func rank(row aksargs.Argument, setting string) float64 {
	if row.Values != nil {
		return float64(slices.Index(row.Values, setting) + 1)
	}
	number, _ := strconv.ParseFloat(setting, 64)
	return number
}

// keyOf is what tells an item from the others of its list: the attribute, or else all of it.
func keyOf(item value, attribute string) string {
	if attribute != "" {
		item = item.Get(attribute)
	}
	return cmp.Or(item.Text(), canonical(item))
}

// fold makes "North Europe" and "northeurope" the same.
func fold(key string) string { return strings.ToLower(strings.ReplaceAll(key, " ", "")) }

func byKey(list value, attribute string) map[string]value {
	items := map[string]value{}
	for item := range list.Items() {
		items[fold(keyOf(item, attribute))] = item
	}
	return items
}

// missing lists the items of one list that another lacks. matters may be nil.
func missing(from, in value, attribute string, matters func(item value) bool) []string {
	var keys []string
	present := byKey(in, attribute)
	for item := range from.Items() {
		if key := keyOf(item, attribute); present[fold(key)] == "" && (matters == nil || matters(item)) {
			keys = append(keys, key)
		}
	}
	return keys
}

func hasUnknownKey(f field, attribute string) bool {
	for mask := range f.unknown.Items() {
		if mask.IsTrue() || attribute == "" && marks(mask) || mask.Get(attribute).IsTrue() {
			return true
		}
	}
	return false
}

// holds looks for a string that ends in the text, or in a block for a whole attribute.
func holds(item value, text string) bool {
	for _, member := range item.Fields() {
		if strings.EqualFold(member.Text(), text) {
			return true
		}
	}
	return strings.HasSuffix(item.Text(), text)
}

// tightened lists the blocks that change in more than their description, unless all that they do
// is to allow more.
func tightened(f field, attribute string) []string {
	var keys []string
	after := byKey(f.after, attribute)
	for old := range f.before.Items() {
		key := keyOf(old, attribute)
		now := after[fold(key)]
		if now == "" {
			continue
		}
		denies := now.Get("access").Text() == "Deny"
		if slices.ContainsFunc(field{before: old, after: now}.differences(), func(inner field) bool {
			widens := inner.after.Text() == "*" || inner.after.IsArray() && !isEmpty(inner.before) && missing(inner.before, inner.after, "", nil) == nil
			return inner.name != "description" && !inner.after.IsNull() && (denies || !widens)
		}) {
			keys = append(keys, key)
		}
	}
	return keys
}

// narrowed lists the ranges that no longer lie within one of the list's.
func narrowed(f field) (lost []string, sets bool) {
	if isEmpty(f.after) {
		return nil, false
	}
	allowed := map[netip.Prefix]bool{}
	for item := range f.after.Items() {
		allowed[parseRange(item.Text())] = true
	}
	covered := func(old netip.Prefix) bool {
		for bits := range old.Bits() + 1 {
			if wider, _ := old.Addr().Prefix(bits); allowed[wider] {
				return true
			}
		}
		return false
	}
	if isEmpty(f.before) {
		return nil, !covered(netip.PrefixFrom(netip.IPv4Unspecified(), 0))
	}
	for item := range f.before.Items() {
		if old := parseRange(item.Text()); old.IsValid() && !covered(old) {
			lost = append(lost, item.Text())
		}
	}
	return lost, len(lost) > 0
}

func parseRange(text string) netip.Prefix {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen())
	}
	prefix, _ := netip.ParsePrefix(text)
	return prefix.Masked()
}
