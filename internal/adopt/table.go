package adopt

import (
	"regexp"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aksargs"
)

// clusterInput maps an argument of the cluster that takes Azure's value as it is. n is any place on
// the way to the argument's property.
func (n node) clusterInput(path string) attribute { return n.input(aksargs.Cluster.Row(path)) }

// poolInput is clusterInput for an argument of a pool, which may be the default one.
func (n node) poolInput(path string) attribute { return n.input(aksargs.Pool.Row(path)) }

// notInTable matches what a row's path lacks: the step to the default pool, and list indexes.
var notInTable = regexp.MustCompile(`(?i)\.agentPoolProfiles\[\d+\]|\[\d+\]`)

func (n node) input(row aksargs.Argument) attribute {
	name := row.Input[strings.LastIndex(row.Input, ".")+1:]
	path := strings.TrimPrefix(row.ARM[len(notInTable.ReplaceAllString(n.path, "")):], ".")
	switch {
	case row.Values != nil:
		return attribute{name, n.oneOf(path, row.Values...)}
	case row.Type == aksargs.Bool:
		return attribute{name, n.flag(path) != row.Negated}
	case row.Type == aksargs.Number:
		return attribute{name, n.number(path)}
	case row.Type == aksargs.List:
		return attribute{name, n.texts(path)}
	case row.Type == aksargs.Map:
		return attribute{name, n.labels(path)}
	default:
		return attribute{name, n.text(path)}
	}
}
