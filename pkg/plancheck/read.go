package plancheck

import (
	"fmt"
	"io"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksrules"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/arm"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/jsonscan"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
)

// Read streams the output of `terraform show -json PLAN` or `tofu show -json PLAN`, in UTF-8 or
// UTF-16, also between a CI wrapper's lines. A plan that a condition stopped is read like any
// other. Whatever cannot be judged, a plan that failed otherwise included, is an [*InputError].
func Read(source io.Reader) (*Plan, error) {
	around := newEnvelope(userfile.Decode(&sizeLimit{source: source, left: MaxSize}))
	if err := around.seekJSON(); err != nil {
		return nil, err
	}
	r := &reader{Scanner: jsonscan.New(around.input), plan: &Plan{drifted: map[string]value{}, variables: map[string]value{}}, seen: map[string]bool{}}
	r.readSections()
	if err := r.verdict(); err != nil {
		return nil, around.explain(err)
	}
	if err := checkTrailer(r.Rest()); err != nil {
		return nil, err
	}
	if r.plan.errored && !r.plan.Stopped() {
		return nil, errFailed
	}
	r.plan.secrets.addVariables(r.plan.config, func(name string) value { return r.plan.variables[name] })
	return r.plan, nil
}

type reader struct {
	*jsonscan.Scanner
	plan   *Plan
	seen   map[string]bool // top-level keys that tell one kind of document from another
	format string
	// invalid is the first entry that is good JSON but makes no sense.
	invalid error
}

func (r *reader) readSections() {
	for key := range r.Fields() {
		switch key {
		case "format_version":
			r.format = r.Text()
		case "terraform_version":
			r.plan.EngineVersion = r.Value().Text()
		case "variables":
			r.readVariables()
		case "resource_changes":
			r.seen[key] = true
			r.readResourceChanges()
		case "resource_drift":
			for range r.Items() {
				if entry, _ := r.readResource(); harmRows[entry.Type] != nil {
					r.plan.drifted[entry.Address] = entry.before
				}
			}
		case "output_changes":
			for range r.Fields() {
				r.readOutput()
			}
		case "deferred_changes":
			for range r.Items() {
				r.plan.coverage.deferred++
				r.Skip()
			}
		case "action_invocations":
			for range r.Items() {
				r.readInvocation(r.Value())
			}
		case "relevant_attributes":
			r.plan.relevantAttributes = r.Value()
		case "prior_state":
			r.readPriorState()
		case "configuration":
			r.readConfiguration()
		case "checks":
			r.readChecks()
		case "errored":
			r.plan.errored = r.Bool()
		case "complete":
			r.plan.coverage.stated, r.plan.coverage.complete = true, r.Bool()
		case "planned_values", "values", "lineage", "serial", "@level", "encrypted_data":
			r.seen[key] = true
			r.Skip()
		default:
			r.seen["other"] = true
			r.Skip()
		}
	}
}

// verdict says what the document was, if not a plan. What it is matters more than where it broke.
func (r *reader) verdict() error {
	isPlan := r.seen["planned_values"] || r.seen["resource_changes"] || r.plan.errored
	major, _, _ := strings.Cut(r.format, ".")
	switch {
	case r.seen["@level"]:
		return errLog
	case !isPlan && (r.seen["values"] || r.seen["lineage"] || r.seen["serial"]):
		return errState
	case r.seen["encrypted_data"]:
		return errBinary
	case r.format != "" && major != "0" && major != "1":
		return &InputError{InputUnknownFormat, fmt.Sprintf(
			"the plan has format version %.20q, and only 0.x and 1.x are known; upgrade holdfast", r.format)}
	case r.Err() != nil:
		return explainScanError(r.Err())
	case len(r.seen) == 0 && r.format == "":
		return errEmpty
	case len(r.seen) == 0 && r.plan.config == nil && !isPlan:
		// `show -json` without a plan file prints the state, and of an empty state only this.
		return errState
	case !isPlan || r.format == "":
		return errNotAPlan
	}
	return r.invalid
}

func (r *reader) readVariables() {
	for name := range r.Fields() {
		r.plan.variables[name] = r.Value().Get("value")
	}
}

// readOutput notes a sensitive output, if it is a string. An object is marked as a whole for the
// sake of any one part, which would make a secret of every name and region in an exported module.
func (r *reader) readOutput() {
	var output resource
	r.readChange(&output)
	if output.before.IsString() || output.after.IsString() {
		r.plan.secrets.addChange(&output)
	}
}

// only runs read on one member of the next object, and skips the others.
func (r *reader) only(wanted string, read func()) {
	for key := range r.Fields() {
		if key == wanted {
			read()
		} else {
			r.Skip()
		}
	}
}

func (r *reader) readPriorState() {
	r.only("values", func() { r.only("root_module", r.readStateModule) })
}

func (r *reader) readStateModule() {
	for key := range r.Fields() {
		switch key {
		case "resources":
			for range r.Items() {
				r.readStateResource()
			}
		case "child_modules":
			for range r.Items() {
				r.readStateModule()
			}
		default:
			r.Skip()
		}
	}
}

// readStateResource is the only sight of data sources that were read during the plan.
func (r *reader) readStateResource() {
	var address, mode, kind string
	var values, sensitive value
	for key := range r.Fields() {
		switch key {
		case "address":
			address = r.Value().Text()
		case "mode":
			mode = r.Text()
		case "type":
			kind = r.Text()
		case "values":
			values = r.Value()
		case "sensitive_values":
			sensitive = r.Value()
		default:
			r.Skip()
		}
	}
	r.plan.secrets.addMarked(values, sensitive, 0)
	lookedUp := func() *resource {
		return &resource{Change: Change{Address: address, Type: kind, Action: NoOp}, data: true, before: values, beforeSensitive: marksOnly(sensitive)}
	}
	switch {
	case arm.IsAzapi(kind) && mode != "managed":
		r.plan.secrets.addKubeconfigs(values)
		r.plan.lookedUp = append(r.plan.lookedUp, lookedUp())
	case mode == "managed":
		r.plan.coverage.deployed++
		if kind == lockType || kind == arm.ResourceType && isAzapiLock(values) {
			r.plan.locks = append(r.plan.locks, deployedLock(address, values))
		}
	case aksrules.Reads(kind):
		if kind == clusterType {
			r.plan.lookedUp = append(r.plan.lookedUp, lookedUp())
		}
		r.plan.read = append(r.plan.read, aksrules.Resource{Address: address, Type: kind, Data: true, Values: values})
	}
}

func (r *reader) readInvocation(entry value) {
	if kind := entry.Get("type").Text(); kind == arm.ActionType {
		invoked := &resource{Change: Change{Address: entry.Get("address").Text(), Type: kind, Action: Create},
			after: entry.Get("config_values"), unknown: marksOnly(entry.Get("config_unknown")), afterSensitive: marksOnly(entry.Get("config_sensitive"))}
		r.plan.secrets.addChange(invoked)
		r.plan.invoked = append(r.plan.invoked, invoked)
	}
}
