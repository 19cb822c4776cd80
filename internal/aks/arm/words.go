package arm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
)

// Key turns the path of an argument, such as "network_profile[0].pod_cidr", into that of its setting.
func Key(argument string) string {
	return strings.TrimPrefix(strings.ReplaceAll(argument, "[0]", ""), aksargs.DefaultPool+".")
}

// Argument is the reverse of Key, for an argument of the cluster or the pool itself.
func Argument(key string) string { return strings.ReplaceAll(key, ".", "[0].") }

// PathOf says where the block has a setting, or would have it. It is "" for what no body holds.
func (w *Write) PathOf(key string) string {
	path, isUnread := Unread(key)
	if !isUnread {
		row, _ := w.Object.Table.Lookup(key)
		if path = strings.ReplaceAll(row.ARM, "[]", "[0]"); path == "" {
			return ""
		}
	}
	if rest, found := strings.CutPrefix(path, "properties"); found {
		return w.prefix + rest
	}
	if strings.HasPrefix(key, "identity") {
		return strings.Replace(key, ".", "[0].", 1)
	}
	return strings.TrimSuffix("body."+path, ".")
}

// For returns the object that an argument is about: for an azurerm cluster, that may be its default pool.
func (o *Object) For(argument string) *Object {
	for _, pool := range o.Pools {
		if pool.Inline && strings.HasPrefix(argument, aksargs.DefaultPool) {
			return pool
		}
	}
	return o
}

// Author picks the write in which a user would change one of the settings: the one that edits it,
// or else the last that has it, or else the owner's. It is nil if azapi does not write the object.
func (o *Object) Author(keys ...string) *Write {
	has := func(settings Settings) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return settings[key] != Setting{} })
	}
	for _, fits := range []func(*Write) bool{
		func(w *Write) bool { return has(w.Edits) }, func(w *Write) bool { return has(w.after) },
		func(w *Write) bool { return w.Block == o.Owner }, func(*Write) bool { return true },
	} {
		for _, w := range slices.Backward(o.Writes) {
			if fits(w) {
				return w
			}
		}
	}
	return nil
}

// byName finds a row by its last name, which is how texts call most. The first of that name counts.
var byName = map[*aksargs.Resource]map[string]string{aksargs.Cluster: namesOf(aksargs.Cluster), aksargs.Pool: namesOf(aksargs.Pool)}

func namesOf(table *aksargs.Resource) map[string]string {
	names := map[string]string{}
	for _, row := range table.All() {
		if !strings.HasPrefix(row.Path, aksargs.DefaultPool) {
			names[row.Name], names[row.Path] = cmp.Or(names[row.Name], row.Path), row.Path
		}
	}
	return names
}

// Reword gives the arguments that a rule's text names their paths in the body. A plain word such as
// "mode" counts only before an equals sign.
func (w *Write) Reword(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		core := strings.Trim(word, "(),.:;")
		if !strings.Contains(core, "_") && (i+1 == len(words) || words[i+1] != "=") {
			continue
		}
		path := w.PathOf(byName[w.Object.Table][Key(core)])
		if row, _ := aksargs.Cluster.Lookup(byName[aksargs.Cluster][Key(core)]); path == "" && row.ARM != "" {
			path = "body." + row.ARM
		}
		if row, _ := aksargs.Pool.Lookup(byName[aksargs.Pool][Key(core)]); path == "" && row.ARM != "" {
			path = row.ARM[strings.IndexByte(row.ARM, '.')+1:]
		}
		if path != "" {
			words[i] = strings.Replace(word, core, path, 1)
		}
	}
	return strings.Join(words, " ")
}
