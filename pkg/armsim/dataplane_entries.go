package armsim

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// entryHeaders are the request headers that describe a blob, file or directory, beside its
// metadata and those about its content.
var entryHeaders = strings.Fields("x-ms-blob-type x-ms-access-tier x-ms-encryption-scope x-ms-acl x-ms-owner x-ms-group")

// entry answers for a blob, file or directory. Only the headers that describe it are kept, which
// is all that azurerm reads back.
func (v storageService) entry(item Object, x *exchange) (reply, error) {
	entries, path := item.inner(withheld).inner("entries"), "/"+strings.Join(x.data.segments[1:], "/")
	part := x.query.Get("comp")
	reads := x.method == http.MethodGet || x.method == http.MethodHead
	creates := x.method == http.MethodPut && (part == "" || part == "blocklist")
	switch {
	case v.host == "queue" || v.host == "table" || x.data.header.Get("x-ms-copy-source") != "":
		return reply{}, noDataRoute(x)
	case part == "block" || part == "page" || part == "range":
		return reply{status: http.StatusCreated}, nil
	case creates:
		entries[path] = map[string]any{"x-ms-resource-type": x.query.Get("resource"), "x-ms-access-tier": "Hot"}
	case entries[path] == nil && path != "/":
		return reply{}, Refuse(http.StatusNotFound, "ResourceNotFound", "The specified resource does not exist.")
	}
	entry := entries.inner(path)
	switch {
	case reads:
		header := http.Header{}
		if v.host == "dfs" {
			header = http.Header{"X-Ms-Acl": {"user::rwx,group::r-x,other::---"}, "X-Ms-Owner": {"$superuser"}, "X-Ms-Group": {"$superuser"}}
		}
		for name, value := range entry {
			header.Set(name, fmt.Sprint(value))
		}
		return reply{status: http.StatusOK, header: header}, nil
	case x.method == http.MethodDelete:
		delete(entries, path)
		return reply{status: map[bool]int{false: http.StatusAccepted, true: http.StatusOK}[v.host == "dfs"]}, nil
	}
	for name := range entry {
		if part == "metadata" && strings.HasPrefix(name, metadataPrefix) {
			delete(entry, name)
		}
	}
	for sent := range x.data.header {
		name := strings.ToLower(sent)
		content := strings.TrimPrefix(strings.TrimPrefix(name, "x-ms-"), "blob-")
		switch {
		case strings.HasPrefix(name, metadataPrefix) || slices.Contains(entryHeaders, name):
			entry[name] = x.data.header.Get(sent)
		case content != name && content != "content-length" && (strings.HasPrefix(content, "content-") || content == "cache-control"):
			entry[content] = x.data.header.Get(sent)
		}
	}
	return reply{status: map[bool]int{false: http.StatusOK, true: http.StatusCreated}[creates]}, nil
}
