package plancheck

import (
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

// sshKey explains a key field by the keys in it, not by their text.
func (j *judge) sshKey(r *resource, f field) (explanation, bool) {
	if !f.isKey() || isUnset(f.after) {
		return explanation{}, false
	}
	name, ignore := j.nameOf(f), "add "+f.attributes[0]+" to lifecycle.ignore_changes"
	switch {
	case j.holdsNoKey(f.after):
		cause := "The configured " + name + " is " + j.parseKey(f.after).err.Error() + "."
		// It is a choice, because what stands there may be the only copy of a private key.
		f.after = "" // whatever that was, it does not make a secret of the deployed public key
		return j.withDeployedKey(explanation{id: CauseKeyUnreadable, cause: cause, remedy: "Use the deployed key"}, f).asChoice(), true
	case isUnset(f.before) && r.Type == "aws_key_pair":
		return explanation{id: CauseKeyNotInState,
			cause:  "The state holds no " + name + ", as after an import: the provider never reads it back.",
			remedy: "If the configured key is the deployed one, " + ignore + ".", edits: []Edit{amend.Ignore(f.attributes[0]).AsChoice()}}, true
	case isUnset(f.before) || j.holdsNoKey(f.before):
		return explanation{}, false
	}
	found := explanation{id: CauseKeyChanged,
		cause: name + " is a different SSH key" + j.fingerprints(f) + ".", remedy: "Use the deployed key"}
	if j.sameKey(f) {
		found.id, found.cause = CauseKeyRespelled, name+" is the same SSH key, spelled differently."
		found.remedy = "Either " + ignore + ", or use the deployed spelling"
	} else if r.Type == clusterType {
		found.remedy = j.keyRotation(r) + "\nOr: " + found.remedy
	}
	return j.withDeployedKey(found, f), true
}

// withDeployedKey ends a remedy with the argument to paste, or with where to find it.
func (j *judge) withDeployedKey(found explanation, f field) explanation {
	key := j.deployedKey(f)
	if key == "" {
		found.remedy += ", which the state holds."
		return found
	}
	edit := j.setting(f, key)
	found.remedy, found.snippet, found.edits = found.remedy+":", f.attribute()+" = "+edit.Value, []Edit{edit}
	return found
}

// fingerprints withholds those of a sensitive key, since they identify it.
func (j *judge) fingerprints(f field) string {
	if j.hidden(f) || isUnset(f.before) || isUnset(f.after) {
		return ""
	}
	return ": " + j.parseKey(f.before).sha256 + " is deployed, " + j.parseKey(f.after).sha256 + " is configured"
}

// deployedKey is the value that plans no change, or "" if the key may not be shown.
func (j *judge) deployedKey(f field) string {
	if isUnset(f.before) || j.hidden(f) {
		return ""
	}
	text := f.before.Text()
	if slices.Contains(f.attributes, "admin_ssh_key") {
		// azurerm refuses a wrapped key in the configuration, and compares with the lines joined.
		lines := strings.Split(text, "\n")
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
		text = strings.Join(lines, "")
	}
	return amend.Quote(text)
}
