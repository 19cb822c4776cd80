package armsim

import (
	"crypto/sha512"
	"encoding/base64"
	"regexp"
	"strings"
)

var listsKeys = regexp.MustCompile(`^list|(keys?|secrets|credentials|token)$`).MatchString

// simulatedKey is an access key that stays the same for one resource, and opens nothing.
func simulatedKey(id ID, which string) string {
	sum := sha512.Sum512([]byte(which + id.key()))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// keyListing holds a resource's keys under each name that services give them. A client reads the
// names that it knows and ignores the rest.
func keyListing(id ID) Object {
	listing := Object{"value": []Object{}, "keyName": id.Name}
	for which, number := range map[string]string{"primary": "1", "secondary": "2"} {
		key := simulatedKey(id, which)
		for name := range strings.FieldsSeq("Key MasterKey ReadonlyMasterKey SharedKey AccessKey") {
			listing[which+name] = key
		}
		listing["key"+number] = key
		listing[which+"ConnectionString"] = "Endpoint=sb://" + id.Parent().Name + ".invalid/;SharedAccessKeyName=" + id.Name + ";SharedAccessKey=" + key
	}
	return listing
}
