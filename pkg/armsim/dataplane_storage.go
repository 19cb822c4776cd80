package armsim

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// storageService is a data plane of a storage account. It serves the same containers, shares,
// queues and tables as Resource Manager does.
type storageService struct {
	host, serviceType, collection string
	// headers maps the data plane's headers to an item's properties.
	headers map[string]string
	// changed and deleted are the statuses of an update and of a deletion.
	changed, deleted int
}

var containerHeaders = map[string]string{
	"x-ms-blob-public-access": "publicAccess", "x-ms-default-encryption-scope": "defaultEncryptionScope",
	"x-ms-deny-encryption-scope-override": "denyEncryptionScopeOverride",
	"x-ms-has-immutability-policy":        "hasImmutabilityPolicy", "x-ms-has-legal-hold": "hasLegalHold",
}

func init() {
	for _, service := range []storageService{
		{"blob", blobServiceType, "containers", containerHeaders, http.StatusOK, http.StatusAccepted},
		{"dfs", blobServiceType, "containers", containerHeaders, http.StatusOK, http.StatusAccepted},
		{"file", fileServiceType, "shares", map[string]string{
			"x-ms-share-quota": "shareQuota", "x-ms-access-tier": "accessTier", "x-ms-enabled-protocols": "enabledProtocols",
		}, http.StatusOK, http.StatusAccepted},
		{"queue", queueServiceType, "queues", nil, http.StatusNoContent, http.StatusNoContent},
		{"table", tableServiceType, "tables", nil, http.StatusNoContent, http.StatusNoContent},
	} {
		dataPlanes = append(dataPlanes, &dataPlane{suffix: service.host + "." + storageSuffix, ownerType: storageType, read: readStorage, route: service.route})
	}
}

// readStorage takes a shared key without checking its signature, and discards a blob's content.
func readStorage(s *Server, r *http.Request, x *exchange) error {
	if !strings.HasPrefix(r.Header.Get("Authorization"), "SharedKey") {
		if err := s.authenticate(r); err != nil {
			return err
		}
	}
	if len(x.data.segments) > 1 {
		_, err := io.Copy(io.Discard, r.Body)
		return err
	}
	data, err := readBody(r)
	switch {
	case err != nil || len(data) == 0:
	case data[0] == '{':
		err = decodeJSON(data, &x.body)
	default:
		x.body, err = decodeXML(data)
	}
	return err
}

func (v storageService) route(s *Store, account *node, x *exchange) (reply, error) {
	answer, err := v.answer(s, account, x)
	if err == nil || v.host == "table" || v.host == "dfs" {
		return answer, err
	}
	refusal := asError(err)
	answer = xmlReply(refusal.Status, "Error", Object{"Code": refusal.Code, "Message": refusal.Message})
	answer.header.Set("X-Ms-Error-Code", refusal.Code)
	answer.code = refusal.Code
	return answer, nil
}

func (v storageService) answer(s *Store, account *node, x *exchange) (reply, error) {
	name, part := x.data.segment(0), x.query.Get("comp")
	if name == "" && part == "properties" {
		return serviceProperties(account.body.documents().inner(v.host), x), nil
	}
	if v.host == "table" && strings.HasPrefix(name, "Tables") {
		name = cmp.Or(x.body.String("TableName"), strings.Trim(name[len("Tables"):], "(')"))
	}
	if name == "" || part == "list" || strings.Contains(name, "(") {
		return reply{}, noDataRoute(x)
	}
	service := account.id.Child(v.serviceType, "default")
	id := service.Child(v.serviceType+"/"+v.collection, name)
	item, reads := s.Get(id), x.method == http.MethodGet || x.method == http.MethodHead
	inside := len(x.data.segments) > 1 || x.query.Has("action")
	creates := !inside && part == "" && (x.method == http.MethodPut || x.method == http.MethodPost)
	switch {
	case creates && item != nil:
		return reply{}, Refuse(http.StatusConflict, "ResourceAlreadyExists", "The specified resource already exists.")
	case creates:
		s.provide(service)
		status := map[string]int{http.MethodPut: http.StatusCreated, http.MethodPost: http.StatusNoContent}[x.method]
		return reply{status: status}, v.write(s, id, Object{}, x)
	case item == nil:
		return reply{}, Refuse(http.StatusNotFound, "ResourceNotFound", "The specified resource does not exist.")
	case inside:
		return v.entry(item, x)
	case x.method == http.MethodDelete:
		s.Remove(id)
		return reply{status: v.deleted}, nil
	case reads && part == "acl":
		return xmlReply(http.StatusOK, "SignedIdentifiers", signedIdentifiers(item)), nil
	case reads:
		return reply{status: http.StatusOK, header: v.describe(item)}, nil
	}
	return reply{status: v.changed}, v.write(s, id, item.Clone(), x)
}

// serviceProperties keeps the parts that a write leaves out, as Azure does.
func serviceProperties(stored Object, x *exchange) reply {
	if x.method == http.MethodGet {
		return xmlReply(http.StatusOK, "StorageServiceProperties", stored)
	}
	for name, value := range x.body {
		stored[name] = normalize(value)
	}
	return reply{status: http.StatusAccepted}
}

// write applies a request's headers to an item, and stores it.
func (v storageService) write(s *Store, id ID, item Object, x *exchange) error {
	properties, part := item.inner("properties"), x.query.Get("comp")
	switch {
	case part == "acl" && v.host == "blob":
		properties["publicAccess"] = "None"
	case part == "acl":
		setSignedIdentifiers(item, x.body)
	case part == "metadata" || part == "":
		properties["metadata"] = metadataIn(x.data.header)
	}
	for header, property := range v.headers {
		text := x.data.header.Get(header)
		if number, err := strconv.Atoi(text); err == nil {
			properties[property] = number
		} else if text == "true" || text == "false" {
			properties[property] = text == "true"
		} else if text != "" {
			properties[property] = text
		}
	}
	properties.respell("publicAccess", "Blob", "Container")
	err := s.put(id, item)
	if err == nil && v.host == "dfs" {
		s.Get(id).documents()["properties"] = x.data.header.Get("x-ms-properties")
	}
	return err
}

func (v storageService) describe(item Object) http.Header {
	header := http.Header{}
	for name, property := range v.headers {
		switch value := item.Get("properties." + property); {
		case property == "publicAccess" && value != "None":
			header.Set(name, strings.ToLower(item.String("properties.publicAccess")))
		case property != "publicAccess" && value != nil:
			header.Set(name, fmt.Sprint(value))
		}
	}
	for name, value := range item.Object("properties.metadata") {
		header.Set(metadataPrefix+name, fmt.Sprint(value))
	}
	if v.host == "dfs" {
		header.Set("x-ms-properties", item.documents().String("properties"))
	}
	return header
}

const metadataPrefix = "x-ms-meta-"

func metadataIn(header http.Header) map[string]any {
	metadata := map[string]any{}
	for name := range header {
		if key, found := strings.CutPrefix(strings.ToLower(name), metadataPrefix); found {
			metadata[key] = header.Get(name)
		}
	}
	return metadata
}

func signedIdentifiers(item Object) Object {
	var list []Object
	for _, entry := range item.Objects("properties.signedIdentifiers") {
		policy := entry.Object("accessPolicy")
		list = append(list, Object{"Id": entry["id"], "AccessPolicy": Object{"Start": policy["startTime"], "Expiry": policy["expiryTime"], "Permission": policy["permission"]}})
	}
	return Object{"SignedIdentifier": list}
}

func setSignedIdentifiers(item, document Object) {
	entries := document.Objects("SignedIdentifier")
	if only := document.Object("SignedIdentifier"); only != nil {
		entries = []Object{only}
	}
	var list []Object
	for _, entry := range entries {
		policy := entry.Object("AccessPolicy")
		list = append(list, Object{"id": entry["Id"], "accessPolicy": Object{"startTime": policy["Start"], "expiryTime": policy["Expiry"], "permission": policy["Permission"]}})
	}
	item.Set("properties.signedIdentifiers", list)
}
