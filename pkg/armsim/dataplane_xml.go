package armsim

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"slices"
)

// xmlElement is any element of a document of the storage service, which uses no attributes.
type xmlElement struct {
	XMLName  xml.Name
	Text     string       `xml:",chardata"`
	Children []xmlElement `xml:",any"`
}

// decodeXML returns the root's children, with a list where a name is repeated.
func decodeXML(data []byte) (Object, error) {
	var root xmlElement
	if err := xml.Unmarshal(data, &root); err != nil {
		return nil, badRequest("InvalidXmlDocument", "XML specified is not syntactically valid: %v.", err)
	}
	return root.object(), nil
}

func (e xmlElement) object() Object {
	object := Object{}
	for _, child := range e.Children {
		var value any = string(bytes.TrimSpace([]byte(child.Text)))
		if len(child.Children) > 0 {
			value = map[string]any(child.object())
		}
		switch earlier := object[child.XMLName.Local].(type) {
		case nil:
		case []any:
			value = append(earlier, value)
		default:
			value = []any{earlier, value}
		}
		object[child.XMLName.Local] = value
	}
	return object
}

func xmlElements(name string, value any) []xmlElement {
	element := xmlElement{XMLName: xml.Name{Local: name}}
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		var elements []xmlElement
		for _, item := range value {
			elements = append(elements, xmlElements(name, item)...)
		}
		return elements
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			element.Children = append(element.Children, xmlElements(key, value[key])...)
		}
	default:
		element.Text = fmt.Sprint(value)
	}
	return []xmlElement{element}
}

func xmlReply(status int, root string, body Object) reply {
	// Elements of names and text always encode.
	text, _ := xml.Marshal(xmlElements(root, normalize(body)))
	return reply{status: status, header: http.Header{"Content-Type": {"application/xml"}}, encoded: text}
}
