package approve

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/command/report"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// MaxReportSize is the largest JSON report, in bytes.
const MaxReportSize = 64 << 20

// savedReport is the JSON of check, of a rehearsal, or of one of several environments.
type savedReport struct {
	Plans objects[struct {
		Name     string
		Error    *struct{ Message string }
		Findings objects[plancheck.Finding]
	}]
	Plan         *rehearsedPlan
	Environments objects[struct {
		Name, Error string
		Result      struct{ Plan rehearsedPlan }
	}]
}

type rehearsedPlan struct {
	Error    string
	Findings objects[plancheck.Finding]
}

// objects is a list that holds nothing else, so that the limit on objects bounds its memory.
type objects[T any] []T

func (o *objects[T]) UnmarshalJSON(text []byte) error {
	var elements []json.RawMessage
	if err := json.Unmarshal(text, &elements); err != nil {
		return err
	}
	if slices.ContainsFunc(elements, func(element json.RawMessage) bool { return element[0] != '{' }) {
		return errors.New("a list of plans or findings holds something that is no object")
	}
	list := make([]T, 0, len(elements))
	err := json.Unmarshal(text, &list)
	*o = list
	return err
}

// ReadReport returns the plans in the JSON that check or rehearse wrote. Of a rehearsal, only the
// first plan's findings can be approved, so the others are left out.
func ReadReport(name string, content []byte) ([]report.Plan, error) {
	var saved savedReport
	if _, err := io.Copy(io.Discard, userfile.LimitValues(bytes.NewReader(content))); err != nil {
		return nil, fmt.Errorf("%s %w; write one report for each plan", name, err)
	}
	if err := json.Unmarshal(content, &saved); err != nil {
		return nil, fmt.Errorf("%s is not a JSON report (%w); write one with check or rehearse, and --out json=FILE", name, err)
	}
	var plans []report.Plan
	add := func(name, failure string, findings []plancheck.Finding) {
		plan := report.Plan{Name: name, Report: plancheck.Report{Findings: findings}}
		if failure != "" {
			plan.Err = errors.New(failure)
		}
		plans = append(plans, plan)
	}
	for _, plan := range saved.Plans {
		if plan.Error != nil {
			add(plan.Name, "could not be checked: "+plan.Error.Message, nil)
		} else {
			add(plan.Name, "", plan.Findings)
		}
	}
	for _, environment := range saved.Environments {
		add(environment.Name, environment.Error, environment.Result.Plan.Findings)
	}
	if saved.Plan != nil {
		add(name, saved.Plan.Error, saved.Plan.Findings)
	}
	if plans == nil {
		return nil, fmt.Errorf("%s is not the JSON report of check or rehearse; if it is a plan, give it without --report", name)
	}
	return plans, nil
}
