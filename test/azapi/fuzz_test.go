package azapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

// variable is JSON with the places of its values. Random bytes in a large document nearly always break its
// syntax, and so never reach a rule. These targets give two of its values new content instead.
type variable struct {
	text   []byte
	places [][2]int
}

// vary finds the values, at any depth, whose path the pattern matches.
func vary(t testing.TB, text []byte, pattern string) variable {
	v, decoder, paths := variable{text: text}, json.NewDecoder(bytes.NewReader(text)), regexp.MustCompile(pattern)
	next := func() json.Token {
		token, err := decoder.Token()
		require.NoError(t, err)
		return token
	}
	var walk func(path string)
	walk = func(path string) {
		start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], ":, \t\r\n"))
		if opening, nests := next().(json.Delim); nests {
			for decoder.More() {
				if opening == '{' {
					walk(fmt.Sprint(path, ".", next()))
				} else {
					walk(path)
				}
			}
			next()
		}
		if paths.MatchString(path) {
			v.places = append(v.places, [2]int{start, int(decoder.InputOffset())})
		}
	}
	walk("")
	require.NotEmpty(t, v.places)
	return v
}

// with puts each content in the place of that number: as it is if it is JSON, and otherwise as a string.
func (v variable) with(contents map[uint16]string) []byte {
	var text []byte
	byPlace := map[int]string{}
	for _, n := range slices.Sorted(maps.Keys(contents)) {
		byPlace[int(n)%len(v.places)] = contents[n]
	}
	from := 0
	for _, n := range slices.Sorted(maps.Keys(byPlace)) {
		content := []byte(byPlace[n])
		if !json.Valid(content) {
			content, _ = json.Marshal(byPlace[n])
		}
		// What holds a value comes after it, and stays if that value is replaced.
		if start, end := v.places[n][0], v.places[n][1]; start >= from {
			text, from = slices.Concat(text, v.text[from:start], content), end
		}
	}
	return append(text, v.text[from:]...)
}

var oddValues = []string{"null", "-4", "0", "0.5", "9223372036854775807", "true", "[]", "{}", "[{}]", `""`, "100%", "1.36", "10.0.0.0/8"}

func requireWholeFindings(t *testing.T, report plancheck.Report) {
	for _, f := range report.Findings {
		require.NotEmpty(t, f.Summary, f.Rule)
		require.NotEmpty(t, f.Address, f.Rule)
	}
}

// A snapshot may only add to what the plan alone shows about a replacement.
func FuzzTheFactsOfASnapshot(f *testing.F) {
	text, err := json.Marshal(crowded(f))
	require.NoError(f, err)
	snapshots := []variable{vary(f, text, `^\.(facts|workloads)\.`), vary(f, fixture(f, "samples", "snapshot"), `^\.resources\.`)}
	for i, value := range oddValues {
		f.Add(uint8(i), uint16(7*i), value, uint16(31*i), oddValues[len(oddValues)-1-i])
	}
	replacing, others := recordedPlan(f, "trigger-in-body"), []*plancheck.Plan{recordedPlan(f, "cilium"), recordedPlan(f, "everyday")}
	f.Fuzz(func(t *testing.T, which uint8, a uint16, first string, b uint16, second string) {
		snapshot, err := armsim.ParseSnapshot(snapshots[int(which)%len(snapshots)].with(map[uint16]string{a: first, b: second}))
		if err != nil {
			return
		}
		options := plancheck.Options{On: on, Azure: &snapshot}
		require.Len(t, plancheck.Check(replacing, options).ByRule(plancheck.RuleReplace), 1)
		for _, plan := range others {
			requireWholeFindings(t, plancheck.Check(plan, options))
		}
	})
}

// Terraform knows nothing of what is in a body, so it may hold anything.
func FuzzTheBodiesOfAPlan(f *testing.F) {
	var plans []variable
	for i, e := range edits {
		plans = append(plans, vary(f, fixture(f, "plans", e.name), `^\.resource_changes\.change\.(before|after)\.(body|output|type|replace_triggers_refs)\b`))
		f.Add(uint8(i), uint16(7*i), oddValues[i%len(oddValues)], uint16(31*i), "1")
	}
	snapshot := crowded(f)
	f.Fuzz(func(t *testing.T, which uint8, a uint16, first string, b uint16, second string) {
		plan, err := plancheck.Read(bytes.NewReader(plans[int(which)%len(plans)].with(map[uint16]string{a: first, b: second})))
		require.NoError(t, err)
		options := plancheck.Options{On: on, Azure: snapshot}
		report := plancheck.Check(plan, options)
		requireWholeFindings(t, report)
		require.Equal(t, report.Text(), plancheck.Check(plan, options).Text(), "the report must not depend on map order")
		require.NotContains(t, report.Text(), "\x1b")
	})
}
