package plancheck

import (
	"fmt"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/wording"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/amend"
)

func (f Finding) approvable() bool { return f.Digest != "" && f.Severity != SeverityApproved }

// ApprovalEntry returns the entry that approves this finding once it is given a reason, or "" if
// the finding needs no approval or can have none.
func (f Finding) ApprovalEntry() string {
	if !f.approvable() {
		return ""
	}
	return f.entry("")
}

// ApprovalFor returns the entry that approves this finding for a reason, and that entry as it is read
// back. If the finding is a part of a module call's removal, the entry covers all of that.
func (f Finding) ApprovalFor(reason string) (entry string, approval Approval, err error) {
	if entry = f.entry(reason); f.Removal != nil {
		entry = f.Removal.asFinding().entry(reason)
	}
	// A finding may have been read from a report, whose values are somebody else's text.
	read, err := ParseApprovals("the new entry", []byte(entry+"\n"))
	if err != nil || len(read) != 1 || !read[0].covers(f) {
		return "", approval, fmt.Errorf("no entry can be written for %s; make its plan or report again", wording.Printable(f.Address))
	}
	return entry, read[0], nil
}

func (f Finding) entry(reason string) string {
	var entry strings.Builder
	entry.WriteString("approve {\n  address = " + amend.Quote(f.Address) + "\n  rule    = " + amend.Quote(string(f.Rule)) +
		"\n  digest  = " + amend.Quote(f.Digest) + "\n  reason  = " + amend.Quote(reason) + "\n")
	if f.NodesLost != nil {
		fmt.Fprintf(&entry, "\n  nodes_lost = %d\n", *f.NodesLost)
	}
	for _, change := range f.Changes {
		entry.WriteString("\n  change {\n    field  = " + amend.Quote(change.Field) +
			"\n    before = " + asHCLString(change.Before) + "\n    after  = " + asHCLString(change.After) + "\n  }\n")
	}
	return entry.String() + "}"
}

// asHCLString relies on a displayed string being an HCL literal already.
func asHCLString(displayed string) string {
	if strings.HasPrefix(displayed, `"`) {
		return displayed
	}
	return amend.Quote(displayed)
}
