package audit

import (
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// hide masks whatever the state marks as sensitive, wherever the result has a copy of it.
func (r *Result) hide(secrets []tfstate.Secret) {
	var known secret.Set
	// A Set passes over a short secret, which can still be a whole name.
	whole := map[string]bool{}
	for _, marked := range secrets {
		known.Add(marked.Value)
		whole[marked.Value] = true
	}
	hide := func(texts ...*string) {
		for _, text := range texts {
			if *text = known.Redact(*text); whole[*text] {
				*text = secret.Mask
			}
		}
	}
	hideAll := func(texts []string) {
		for i := range texts {
			hide(&texts[i])
		}
	}
	hideAll(r.Report.NotChecked)
	for i := range r.Report.Findings {
		f := &r.Report.Findings[i]
		hide(&f.Summary, &f.Cause, &f.Remedy, &f.Snippet)
		for j := range f.Changes {
			hide(&f.Changes[j].Before, &f.Changes[j].After)
		}
	}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		hide(&c.Name, &c.Version, &c.What)
		for j := range c.Pools {
			hide(&c.Pools[j].Name, &c.Pools[j].Version)
		}
	}
	for i := range r.Routes {
		route := &r.Routes[i]
		hide(&route.From)
		for j := range route.Steps {
			step := &route.Steps[j]
			hide(&step.Summary, &step.Command)
			hideAll(step.Reimages)
			for k := range step.Blockers {
				hide(&step.Blockers[k].Summary)
			}
			for k := range step.Edits {
				hide(&step.Edits[k].Name, &step.Edits[k].Value)
			}
		}
	}
}
