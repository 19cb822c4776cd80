package tfsource

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Node is a block or an argument.
type Node struct {
	// Name is a block's type or an argument's name.
	Name   string
	Labels []string

	file *File
	span hcl.Range
	// body is set for a native block, and value for an argument or a JSON block.
	body  *hclsyntax.Body
	value hcl.Expression
	// remains is what Remove leaves. A JSON label must lead somewhere, so there it is null.
	remains string
}

// Position returns "file:line".
func (n *Node) Position() string {
	return fmt.Sprintf("%s:%d", n.span.Filename, n.span.Start.Line)
}

// Blocks returns the blocks of one type. JSON does not show how many labels a type has, so the
// caller says; a native block with another number is left for the engine to refuse.
func (n *Node) Blocks(name string, labels int) []*Node {
	var blocks []*Node
	for _, member := range n.Members() {
		switch {
		case member.Name != name:
		case n.file.json:
			blocks = append(blocks, member.jsonBlocks(member.value, nil, labels)...)
		case member.body != nil && len(member.Labels) == labels:
			blocks = append(blocks, member)
		}
	}
	return blocks
}

func (n *Node) jsonBlocks(value hcl.Expression, labels []string, missing int) []*Node {
	var blocks []*Node
	if missing > 0 {
		for _, property := range properties(value) {
			label, _ := literal(property.Key)
			blocks = append(blocks, n.jsonBlocks(property.Value, append(slices.Clone(labels), label), missing-1)...)
		}
		return blocks
	}
	block := func(body hcl.Expression, remains string) *Node {
		return &Node{Name: n.Name, Labels: labels, file: n.file, span: body.Range(), value: body, remains: remains}
	}
	if _, diagnostics := hcl.ExprMap(value); !diagnostics.HasErrors() {
		return []*Node{block(value, "null")}
	}
	elements, _ := hcl.ExprList(value)
	for _, element := range elements {
		blocks = append(blocks, block(element, ""))
	}
	return blocks
}

// properties lists a JSON object, or an array of them, which HCL reads as one.
func properties(value hcl.Expression) []hcl.KeyValuePair {
	pairs, _ := hcl.ExprMap(value)
	elements, _ := hcl.ExprList(value)
	for _, element := range elements {
		more, _ := hcl.ExprMap(element)
		pairs = append(pairs, more...)
	}
	return pairs
}

// Members returns what a block holds, in the file's order, or the entries of an argument whose
// value is written as an object.
func (n *Node) Members() []*Node {
	var members []*Node
	if n.body == nil {
		for _, property := range properties(n.value) {
			name, isText := literal(property.Key)
			if !isText {
				name = string(property.Key.Range().SliceBytes(n.file.source))
			}
			if name != "//" {
				span := hcl.RangeBetween(property.Key.Range(), property.Value.Range())
				members = append(members, &Node{Name: name, file: n.file, span: span, value: property.Value})
			}
		}
		return members
	}
	for _, argument := range n.body.Attributes {
		members = append(members, &Node{Name: argument.Name, file: n.file, span: argument.SrcRange, value: argument.Expr})
	}
	for _, block := range n.body.Blocks {
		members = append(members, &Node{Name: block.Type, Labels: block.Labels, file: n.file, span: block.Range(), body: block.Body})
	}
	slices.SortFunc(members, func(a, b *Node) int { return a.span.Start.Byte - b.span.Start.Byte })
	return members
}

// Member returns the first member of that name, or nil.
func (n *Node) Member(name string) *Node {
	for _, member := range n.Members() {
		if member.Name == name {
			return member
		}
	}
	return nil
}

// Text returns an argument's value if it is a plain string. The Node may be nil.
func (n *Node) Text() (string, bool) {
	if n == nil || n.value == nil {
		return "", false
	}
	return literal(n.value)
}

// IsTrue reports whether an argument is the constant true. The Node may be nil.
func (n *Node) IsTrue() bool {
	if n == nil || n.value == nil {
		return false
	}
	value, _ := n.value.Value(nil)
	return value.RawEquals(cty.True) || value.RawEquals(cty.StringVal("true"))
}

func literal(expression hcl.Expression) (string, bool) {
	value, diagnostics := expression.Value(nil)
	if diagnostics.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return "", false
	}
	return value.AsString(), true
}

// Remove cuts a block, or one of a block's arguments.
func (n *Node) Remove() { n.file.replace(n.span, n.remains) }

// SetText gives an argument a plain string as its value.
func (n *Node) SetText(text string) {
	quoted := hclwrite.TokensForValue(cty.StringVal(text)).Bytes()
	if n.file.json {
		// A string always encodes.
		quoted, _ = json.Marshal(text)
	}
	n.file.replace(n.value.Range(), string(quoted))
}

// Filter cuts the addresses that keep rejects from a list such as depends_on, or the entries
// whose key it rejects from an object such as providers.
func (n *Node) Filter(keep func(address []string) bool) {
	if n == nil || n.value == nil {
		return
	}
	var kept []string
	entry := func(address hcl.Expression, span hcl.Range) {
		if keep(addressOf(address)) {
			kept = append(kept, string(span.SliceBytes(n.file.source)))
		}
	}
	elements, _ := hcl.ExprList(n.value)
	for _, element := range elements {
		entry(element, element.Range())
	}
	pairs, _ := hcl.ExprMap(n.value)
	for _, pair := range pairs {
		entry(pair.Key, hcl.RangeBetween(pair.Key.Range(), pair.Value.Range()))
	}
	switch {
	case len(kept) < len(elements):
		n.file.replace(n.value.Range(), "["+strings.Join(kept, ", ")+"]")
	case len(kept) < len(pairs):
		n.file.replace(n.value.Range(), "{"+strings.Join(kept, ", ")+"}")
	}
}
