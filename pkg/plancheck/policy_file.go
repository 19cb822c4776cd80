package plancheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
)

// MaxPolicySize is the largest policy file, in bytes.
const MaxPolicySize = 1 << 20

var policyFile = literalFile{"a policy file", "policy", "each policy block takes rule, type, address, severity and reason", MaxPolicySize}

type writtenBlock struct {
	Rule     *string `hcl:"rule,optional"`
	Type     *string `hcl:"type,optional"`
	Address  *string `hcl:"address,optional"`
	Severity string  `hcl:"severity"`
	Reason   string  `hcl:"reason"`
}

type policyBlocks struct {
	Blocks []writtenBlock `hcl:"policy,block"`
}

// ParsePolicy reads a file of policy blocks, whose rules must be among those given. The content is
// UTF-8, and errors call the file by name.
func ParsePolicy(name string, content []byte, rules []Rule) (Policy, error) {
	file, places, err := decode[policyBlocks](policyFile, name, content)
	if err != nil {
		return nil, err
	}
	policy := make(Policy, len(file.Blocks))
	for i, written := range file.Blocks {
		place := fmt.Sprintf("%s:%d", wording.Printable(name), places[i].Start.Line)
		if policy[i], err = written.compile(rules); err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		policy[i].place = place
	}
	return policy, nil
}

func (w writtenBlock) compile(rules []Rule) (block policyBlock, err error) {
	block = policyBlock{severity: Severity(strings.ToLower(strings.TrimSpace(w.Severity))), reason: strings.TrimSpace(w.Reason)}
	switch {
	case !slices.Contains([]Severity{SeverityError, SeverityWarning, SeverityNote}, block.severity):
		return block, fmt.Errorf("severity is %.40q; choose from error, warning and note", w.Severity)
	case block.reason == "":
		return block, errors.New("the block has no reason; write why the team wants this severity")
	}
	if block.rule, err = compilePattern("rule", w.Rule, anyCase); err != nil {
		return block, err
	}
	if block.kind, err = compilePattern("type", w.Type, anyCase); err != nil {
		return block, err
	}
	if block.address, err = compilePattern("address", w.Address, addressPattern); err != nil || w.Rule == nil {
		return block, err
	}
	named := slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool { return !block.rule(string(rule)) })
	switch {
	case len(named) == 0:
		nearest := slices.MinFunc(append([]Rule{RuleNotJudged}, rules...), func(a, b Rule) int {
			return levenshtein.Distance(*w.Rule, string(a), nil) - levenshtein.Distance(*w.Rule, string(b), nil)
		})
		return block, fmt.Errorf("there is no rule %.40q, and the nearest is %q; a finding shows its rule in brackets", *w.Rule, nearest)
	case block.severity != SeverityError && !slices.ContainsFunc(named, func(rule Rule) bool { return !slices.Contains(alwaysErrors, rule) }):
		return block, fmt.Errorf("%s stays an error, because the rest of the change is not judged after it; remove the block", named[0])
	}
	return block, nil
}
