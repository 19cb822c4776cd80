package approve

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/userfile"
)

func TestAReportOfTooManyFindingsIsRefusedBeforeItIsDecoded(t *testing.T) {
	_, err := ReadReport("report.json", []byte(`{"plans": [{"findings": [`+strings.Repeat("{},", 2_000_000)+"{}]}]}"))
	require.ErrorIs(t, err, userfile.ErrTooManyValues)
}

// The limit on objects does not count these, and each would take the room of a whole finding.
func TestAListOfOtherThingsIsNoReport(t *testing.T) {
	for _, text := range []string{`{"plans": [null]}`, `{"plans": [{"findings": [{}, 0]}]}`, `{"plan": {"findings": [ null ]}}`, `{"environments": [[]]}`} {
		_, err := ReadReport("report.json", []byte(text))
		require.ErrorContains(t, err, "no object", text)
	}
	_, err := ReadReport("report.json", []byte(`{"plans": [ {"findings": null}, {"findings": [ {} ]} ]}`))
	require.NoError(t, err)
}
