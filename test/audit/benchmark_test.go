//go:build unix

package audit_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/recorded"
)

// BenchmarkRatioAudit judges 1,000 states, against `jq empty` merely parsing them. The aim is at
// most 3, in no more memory than 100 states take.
func BenchmarkRatioAudit(b *testing.B) {
	holdfast, jq, dir := clitest.Build(b), testenv.Tool(b, "jq"), b.TempDir()
	var states [][]byte
	for _, name := range recorded.Names(b) {
		states = append(states, recorded.Load(b, name).State)
	}
	paths := make([]string, 1000)
	for i := range paths {
		paths[i] = filepath.Join(dir, fmt.Sprint(i, ".json"))
		require.NoError(b, os.WriteFile(paths[i], bytes.ReplaceAll(states[i%len(states)], []byte("demo-"), fmt.Append(nil, "demo", i, "-")), 0o600))
	}
	for b.Loop() {
		ours, memory := clitest.Measure(b, 2, holdfast, append([]string{"audit", "--on", today}, paths...)...)
		_, memoryOf100 := clitest.Measure(b, 2, holdfast, append([]string{"audit", "--on", today}, paths[:100]...)...)
		theirs, _ := clitest.Measure(b, 0, jq, append([]string{"empty"}, paths...)...)
		b.ReportMetric(ours.Seconds()/theirs.Seconds(), "x-jq")
		b.ReportMetric(memory, "peak-MB")
		b.ReportMetric(memory/memoryOf100, "x-100-states-memory")
	}
}
