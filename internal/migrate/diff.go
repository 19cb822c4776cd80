package migrate

import (
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

const (
	mask       = "(sensitive)"
	secretName = `[\w.-]*(?:secret|password|passwd|token|credentials?|connection_string|(?:private|access|api|account|shared|client)_key|client_certificate)(?:_(?:value|pem|data|base64))?`
)

var (
	secretAssignment = regexp.MustCompile(`(?i)\b` + secretName + `"?\s*[=:]\s*`)
	secretVariable   = regexp.MustCompile(`(?i)^\s*(?:variable\s+)?"` + secretName + `"\s*:?\s*\{`)
	variableStart    = regexp.MustCompile(`^\s*variable\s`)
	markedSensitive  = regexp.MustCompile(`^\s*sensitive\s*=\s*true`)
	defaultValue     = regexp.MustCompile(`\bdefault"?\s*[=:]\s*`)
	quotedText       = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	wholeTemplate    = regexp.MustCompile(`^"(\$\{[^"]*\})?"$`)
	heredocStart     = regexp.MustCompile(`<<-?([\w-]+)\s*$`)
	urlPassword      = regexp.MustCompile(`(://)(?:[^/@\s":]*:[^/@\s"]+|[^/@\s":]{16,})@`)
	urlSecret        = regexp.MustCompile(`(?i)\b(sshkey|sig|token|AccountKey|SharedAccessKey|Password)=[^&;\s"]+`)
	privateKeyText   = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z)`)
	lineContent      = regexp.MustCompile(`[^\r\n]+`)
)

// diff compares masked texts, because context lines and realigned lines would show secrets that
// the migration has nothing to do with. A diff without a mask can be applied as a patch.
func (c change) diff() string {
	before, from := string(c.file.Saved), "a/"+c.file.Name
	if c.file.IsUTF16() {
		before = c.file.Content
	} else if c.file.Saved == nil {
		from = "/dev/null"
	}
	text := string(diff.Diff(from, []byte(maskSecrets(before)), "b/"+c.file.Name, []byte(maskSecrets(string(c.content)))))
	// The first line only repeats the names.
	_, text, _ = strings.Cut(text, "\n")
	return text
}

// maskSecrets hides literal secrets and keeps every line in its place. It works on lines, not on
// syntax, so that it treats JSON and commented-out code like the rest.
func maskSecrets(text string) string {
	text = privateKeyText.ReplaceAllStringFunc(text, func(key string) string { return lineContent.ReplaceAllString(key, mask) })
	lines := strings.SplitAfter(text, "\n")
	for i := 0; i < len(lines); i++ {
		lines[i] = urlSecret.ReplaceAllString(urlPassword.ReplaceAllString(lines[i], "$1"+mask+"@"), "$1="+mask)
		if secretVariable.MatchString(lines[i]) || variableStart.MatchString(lines[i]) {
			maskDefault(lines[i : i+extent(lines[i:], 0)])
		} else if match := secretAssignment.FindStringIndex(lines[i]); match != nil {
			i += maskValue(lines[i:], match[1]) - 1
		}
	}
	return strings.Join(lines, "")
}

func maskDefault(variable []string) {
	secret := secretVariable.MatchString(variable[0])
	for _, line := range variable {
		secret = secret || markedSensitive.MatchString(line)
	}
	for i, line := range variable {
		if match := defaultValue.FindStringIndex(line); secret && match != nil {
			maskValue(variable[i:], match[1])
		}
	}
}

// maskValue hides the strings of the value that starts at an offset, and returns its line count.
func maskValue(lines []string, offset int) int {
	length := extent(lines, offset)
	heredoc := heredocStart.MatchString(lines[0])
	for i, line := range lines[:length] {
		if heredoc && i > 0 && i < length-1 {
			lines[i] = lineContent.ReplaceAllString(line, mask)
			continue
		}
		lines[i] = line[:offset] + quotedText.ReplaceAllStringFunc(line[offset:], func(quoted string) string {
			if wholeTemplate.MatchString(quoted) {
				return quoted
			}
			return `"` + mask + `"`
		})
		offset = 0
	}
	return length
}

// extent counts the lines up to the end of a heredoc, or until the brackets are balanced.
func extent(lines []string, offset int) int {
	heredoc := heredocStart.FindStringSubmatch(lines[0])
	depth := 0
	for i, line := range lines {
		code := quotedText.ReplaceAllString(line[offset:], "")
		for _, pair := range []string{"()", "[]", "{}"} {
			depth += strings.Count(code, pair[:1]) - strings.Count(code, pair[1:])
		}
		if heredoc == nil && depth <= 0 || heredoc != nil && strings.Trim(line, "# \t\r\n") == heredoc[1] {
			return i + 1
		}
		offset = 0
	}
	return len(lines)
}
