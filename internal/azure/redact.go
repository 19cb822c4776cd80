package azure

import (
	"fmt"
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/secret"
)

// labelMaps have keys that the user chose, so a name there says nothing about its value.
var labelMaps = []string{"tags", "nodeLabels"}

// Redact removes credentials from a body, and returns their paths. Azure keeps most secrets behind
// POST, but a few services return one to a plain GET.
func Redact(body Body) []string {
	var paths []string
	var clean func(value any, path string, labels bool) any
	clean = func(value any, path string, labels bool) any {
		switch value := value.(type) {
		case Body:
			for name, field := range value {
				if !labels && secret.IsName(name) && holdsSecret(name, field) {
					delete(value, name)
					paths = append(paths, (path + "." + name)[1:])
					continue
				}
				value[name] = clean(field, path+"."+name, slices.Contains(labelMaps, name))
			}
		case []any:
			for index, item := range value {
				value[index] = clean(item, fmt.Sprintf("%s[%d]", path, index), false)
			}
		case string:
			if cleaned := secret.ReplaceCredentials(value, "REDACTED"); cleaned != value {
				paths = append(paths, path[1:])
				return cleaned
			}
		}
		return value
	}
	clean(body, "", false)
	slices.Sort(paths)
	return paths
}

// holdsSecret tells a secret from a switch or a block of settings with a like name.
func holdsSecret(name string, value any) bool {
	if name == "userData" {
		// Azure gives it to anything that runs on the machine, and a refresh needs it.
		return false
	}
	text, isText := value.(string)
	return isText && !slices.Contains([]string{"", "true", "false", "Enabled", "Disabled"}, text) || name == "protectedSettings" && value != nil
}
