package userfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// maxNesting is the depth to which a parser that recurses is let go.
const maxNesting = 5000

// Parsing takes hundreds of bytes for each token, whatever the size of the text.
const maxTokens = 500_000

// maxCopied bounds the bytes that the parser copies, which for a heredoc is all its text again at each line.
const maxCopied = 16 << 30

const heredocTooLong = "a heredoc is too long to parse in reasonable time; put its text in a file, and read that with file()"

var tooManyTokens = fmt.Sprintf("it has more than %d names, values and symbols, which would take too much memory; split it", maxTokens)

var nestsTooDeep = fmt.Sprintf("brackets and operators nest more than %d deep", maxNesting)

// CheckNesting refuses HCL or JSON that nests more than 5000 deep, where each open bracket and each
// operator of an expression is one level. Call it before an HCL parser, which follows both by
// recursion until the process crashes. It also refuses invalid JSON, which cannot be measured.
// So that memory stays bounded, it refuses more than 500,000 tokens too, and a huge heredoc.
func CheckNesting(name string, text []byte) error {
	var offset int
	var problem string
	if strings.HasSuffix(name, ".json") {
		offset, problem = tooDeepInJSON(text)
	} else {
		offset, _, problem = tooDeepInCode(hclsyntax.LexConfig, text, 0)
	}
	switch problem {
	case "":
		return nil
	case tooManyTokens, heredocTooLong:
		return fmt.Errorf("%s: %s", name, problem)
	}
	return fmt.Errorf("%s:%d: %s; check that it is a Terraform file", name, 1+bytes.Count(text[:offset], []byte("\n")), problem)
}

// tooDeepInJSON also looks into the strings, which are templates.
func tooDeepInJSON(text []byte) (offset int, problem string) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for depth, count := 0, 0; depth <= maxNesting && problem == ""; count++ {
		token, err := decoder.Token()
		switch template, _ := token.(string); {
		case errors.Is(err, io.EOF):
			return 0, ""
		case err != nil:
			problem = "this is not valid JSON"
		case count >= maxTokens:
			problem = tooManyTokens
		case token == json.Delim('[') || token == json.Delim('{'):
			depth++
		case token == json.Delim(']') || token == json.Delim('}'):
			depth--
		case strings.Contains(template, "{"):
			var tokens int
			_, tokens, problem = tooDeepInCode(hclsyntax.LexTemplate, []byte(template), depth)
			count += tokens
		}
	}
	return int(decoder.InputOffset()), cmp.Or(problem, nestsTooDeep)
}

// tooDeepInCode tries the start of a large text first, since tokens take hundreds of times the memory.
func tooDeepInCode(lex func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics), text []byte, depth int) (offset, count int, problem string) {
	// A token has at least a byte, so steps of this length bound how many are ever held.
	for size := 64 << 10; size < len(text); size += max(maxTokens, 2*maxTokens-count) {
		// A comment that the cut left open would be read as code.
		tokens, _ := lex(append(text[:size:size], " */"...), "", hcl.InitialPos)
		count = len(tokens)
		if offset, problem = tooDeep(tokens, depth); problem != "" && offset < size {
			return offset, count, problem
		}
	}
	tokens, _ := lex(text, "", hcl.InitialPos)
	offset, problem = tooDeep(tokens, depth)
	return offset, len(tokens), problem
}

func tooDeep(tokens hclsyntax.Tokens, depth int) (offset int, problem string) {
	// For each open bracket: the depth inside it, and the depth once it has closed.
	type bracket struct{ inside, after int }
	open := []bracket{{depth, depth}}
	var joined, copied int64
	for i, token := range tokens {
		if joined += int64(len(token.Bytes)); token.Type != hclsyntax.TokenStringLit && token.Type != hclsyntax.TokenQuotedLit {
			joined = 0
		}
		if copied += joined; copied > maxCopied {
			return token.Range.Start.Byte, heredocTooLong
		}
		if i > maxTokens {
			return token.Range.Start.Byte, tooManyTokens
		}
		switch innermost := open[len(open)-1]; token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp:
			open, depth = append(open, bracket{depth + 1, depth}), depth+1
		case hclsyntax.TokenOBrack, hclsyntax.TokenTemplateControl:
			// An index or a directive still wraps its neighbours then, as an operator does.
			open, depth = append(open, bracket{depth + 1, depth + 1}), depth+1
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
			open, depth = open[:max(1, len(open)-1)], innermost.after
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			depth = innermost.inside
		case hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
			hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
			hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
			hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			depth++
		}
		if depth > maxNesting {
			return token.Range.Start.Byte, nestsTooDeep
		}
	}
	return 0, ""
}

// Variables returns the values in a .tfvars or .tfvars.json file. With a syntax error, they are
// those that could still be read; with any other, nil.
func Variables(name string, text []byte) (map[string]cty.Value, error) {
	if err := CheckNesting(name, text); err != nil {
		return nil, err
	}
	var file *hcl.File
	var diagnostics hcl.Diagnostics
	if strings.HasSuffix(name, ".json") {
		file, diagnostics = hcljson.Parse(text, name)
	} else {
		file, diagnostics = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	values := map[string]cty.Value{}
	attributes, _ := file.Body.JustAttributes()
	for variable, attribute := range attributes {
		values[variable], _ = attribute.Expr.Value(nil)
	}
	if diagnostics.HasErrors() {
		return values, diagnostics
	}
	return values, nil
}
