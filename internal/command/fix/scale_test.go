package fix

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
)

// BenchmarkFleet edits one entry for each cluster of a variable file.
func BenchmarkFleet(b *testing.B) {
	for _, clusters := range []int{100, 400, 1600} {
		b.Run(fmt.Sprint(clusters), func(b *testing.B) {
			var facts, entries strings.Builder
			for i := range clusters {
				fmt.Fprintf(&facts, "replace module.m[\"c%d\"].x.main size \"D2\" \"D4\"\n", i)
				fmt.Fprintf(&entries, "  c%d = { size = \"D4\" }\n", i)
			}
			l := readLayout(b, txtar.Parse([]byte(facts.String()+`-- main.tf --
variable "clusters" { type = map(object({ size = string })) }
module "m" {
  source   = "./m"
  for_each = { for name, cluster in var.clusters : name => cluster }
  size     = each.value.size
}
-- m/main.tf --
variable "size" {}
resource "x" "main" { size = var.size }
-- terraform.tfvars --
clusters = {
`+entries.String()+"}\n")))
			dir := l.save(b, asItIs)
			for b.Loop() {
				require.Len(b, l.run(b, dir).Edits, clusters)
			}
		})
	}
}

// Allocations stand in for time, which depends on the machine.
func TestWorkGrowsLinearlyWithTheEdits(t *testing.T) {
	testenv.Slow(t)
	const resource = "resource \"x\" \"%s\" {\n  size = %s\n}\n"
	for name, shape := range map[string]struct{ fact, local, block, opening, rest string }{
		"each shares a local with one that stays": {
			fact: "replace x.aN size \"D2\" \"D4\"\nkeep x.bN\n", opening: "locals {\n", local: "  sizeN = \"D4\"\n", rest: "}\n",
			block: fmt.Sprintf(resource+resource, "aN", "local.sizeN", "bN", "local.sizeN"),
		},
		"all share a local, and need two values": {
			fact: "replace x.aN size \"D2\" \"D4\"\nreplace x.bN size \"D8\" \"D4\"\n", rest: "locals {\n  size = \"D4\"\n}\n",
			block: fmt.Sprintf(resource+resource, "aN", "local.size", "bN", "local.size"),
		},
		"all share a local, and each needs its own value": {
			fact: "replace x.aN size \"EN\" \"D4\"\n", rest: "locals {\n  size = \"D4\"\n}\n", block: fmt.Sprintf(resource, "aN", "local.size"),
		},
		"each has an entry in one expression": {
			fact: "replace x.a[\"kN\"] size \"D2\" \"D4\"\n", opening: "locals {\n  sizes = merge({}, {\n", local: "    kN = { size = \"D4\" }\n",
			rest: "  })\n}\nresource \"x\" \"a\" {\n  for_each = local.sizes\n  size = each.value.size\n}\n",
		},
	} {
		work := func(count int) float64 {
			numbered := func(text string) (all string) {
				for i := range count {
					all += strings.ReplaceAll(text, "N", fmt.Sprint(i))
				}
				return all
			}
			facts := numbered(shape.fact)
			l := readLayout(t, txtar.Parse([]byte(facts+"-- main.tf --\n"+shape.opening+numbered(shape.local)+shape.rest+numbered(shape.block))))
			dir := l.save(t, asItIs)
			return testing.AllocsPerRun(1, func() { require.Len(t, l.run(t, dir).Edits, strings.Count(facts, "replace")) })
		}
		assert.Less(t, work(50)/work(10), 6.0, name)
	}
}
