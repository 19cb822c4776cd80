package plancheck

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const longestPattern = 1000

// pattern is an argument of a policy block. Each finding is tried on every block, so a miss must be cheap.
type pattern func(text string) bool

// compilePattern lets an argument that is left out match everything.
func compilePattern(argument string, written *string, compile func(string) pattern) (pattern, error) {
	switch {
	case written == nil:
		return func(string) bool { return true }, nil
	case strings.TrimSpace(*written) == "":
		return nil, fmt.Errorf("%s is empty; give it a value, or leave it out to match everything", argument)
	case len(*written) > longestPattern:
		return nil, fmt.Errorf("%s is longer than the limit of %d bytes; shorten it with *", argument, longestPattern)
	}
	return compile(strings.TrimSpace(*written)), nil
}

// wildcards lets each * stand for any text.
func wildcards(written string) pattern {
	parts := strings.Split(written, "*")
	if len(parts) == 1 {
		return func(text string) bool { return text == written }
	}
	first, last := parts[0], parts[len(parts)-1]
	between := slices.DeleteFunc(parts[1:len(parts)-1], func(part string) bool { return part == "" })
	return func(text string) bool {
		text, found := strings.CutPrefix(text, first)
		for i := 0; found && i < len(between); i++ {
			_, text, found = strings.Cut(text, between[i])
		}
		return found && strings.HasSuffix(text, last)
	}
}

// anyCase is for text that is given in lower case.
func anyCase(written string) pattern { return wildcards(strings.ToLower(written)) }

var quotedStars = regexp.MustCompile(`(?:\\\*)+`)

// addressPattern reads an address as -target does: a name without a key stands for all of its
// instances, and a module for all that is in it.
func addressPattern(written string) pattern {
	const anyKey = `(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?`
	steps := splitAddress(written)
	hasTheSteps := wildcards(strings.Join(steps, "*") + "*")
	exact := sync.OnceValue(func() *regexp.Regexp {
		quoted, inside := make([]string, len(steps)), ""
		if len(steps) > 1 && steps[len(steps)-2] == "module" {
			inside = `(?:\..*)?`
		}
		for i, step := range steps {
			if quoted[i] = quotedStars.ReplaceAllString(regexp.QuoteMeta(step), ".*"); !strings.HasSuffix(step, "]") {
				quoted[i] += anyKey
			}
		}
		return regexp.MustCompile("(?s)^" + strings.Join(quoted, `\.`) + inside + "$")
	})
	return func(address string) bool { return hasTheSteps(address) && exact().MatchString(address) }
}
