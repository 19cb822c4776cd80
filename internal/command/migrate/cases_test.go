package migrate

import (
	"cmp"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/scratch"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

var update = flag.Bool("update", false, "rewrite the expected output")

// testCase is an archive in testdata: a stack's files, an optional "state" with one resource a line
// (its address, then its attributes), and in "want" what the command prints. A section named as
// "env NAME,VAR-FILE..." holds an environment's state, and an empty one "azurerm 5" is that flag. "source" holds --source.
type testCase struct {
	files            map[string]string
	state            *tfstate.State
	snapshots        []*armsim.Snapshot
	want             string
	environments     []Environment
	azurerm          int
	source, resource string
}

func loadCase(t testing.TB, path string) testCase {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	c := testCase{files: map[string]string{}}
	for _, file := range archive.Files {
		switch file.Name {
		case "state":
			c.state = parseState(t, string(file.Data))
		case "want":
			c.want = string(file.Data)
		case "source":
			c.source = strings.TrimSpace(string(file.Data))
		case "azurerm 5":
			c.azurerm = 5
		default:
			if paths, isEnvironment := strings.CutPrefix(file.Name, "env "); isEnvironment {
				names := strings.Split(paths, ",")
				c.environments = append(c.environments, Environment{Name: names[0], State: parseState(t, string(file.Data)), VarFiles: names[1:]})
				continue
			}
			c.files[file.Name] = string(file.Data)
		}
	}
	return c
}

var stateLine = regexp.MustCompile(`^(?:(module\..*?)\.)?(data\.)?((?:azurerm|null|tls|azapi|time)_\w+)\.(\w+)(\[.*?\])? (\{.*)`)

func parseState(t testing.TB, lines string) *tfstate.State {
	t.Helper()
	state := &tfstate.State{}
	for line := range strings.Lines(lines) {
		match := stateLine.FindStringSubmatch(line)
		require.NotNil(t, match, line)
		resource := tfstate.Resource{Module: match[1], Data: match[2] != "", Type: match[3], Name: match[4], Index: match[5]}
		resource.Address, _, _ = strings.Cut(line, " {")
		require.NoError(t, json.Unmarshal([]byte(match[6]), &resource.Attributes), line)
		state.Resources = append(state.Resources, resource)
	}
	return state
}

const (
	testSource  = "example.test/holdfast/aks/azurerm"
	journalName = ".holdfast-migrate.json"
)

func (c testCase) options(dir string) Options {
	options := Options{Dir: dir, Source: cmp.Or(c.source, testSource), State: c.state, Snapshots: c.snapshots, Azurerm: c.azurerm, Resource: c.resource}
	for _, env := range c.environments {
		var paths []string
		for _, name := range env.VarFiles {
			paths = append(paths, filepath.Join(dir, name))
		}
		options.Environments = append(options.Environments, Environment{Name: env.Name, State: env.State, VarFiles: paths})
	}
	return options
}

func (c testCase) plan(t testing.TB, dir string) *Migration {
	t.Helper()
	m, err := Plan(c.options(dir))
	require.NoError(t, err)
	return m
}

// rendered returns the files as a migration would leave them.
func (c testCase) rendered(t testing.TB) map[string]string {
	t.Helper()
	files := maps.Clone(c.files)
	m := c.plan(t, scratch.Dir(t, c.files))
	for _, batch := range m.Batches {
		for _, change := range batch.Changes {
			files[change.File.Name] = string(change.Content)
		}
	}
	return files
}

func eachCase(t *testing.T, test func(t *testing.T, path string, c testCase)) {
	paths, err := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			test(t, path, loadCase(t, path))
		})
	}
}

// routineNote matches the notes that nearly every call gets. TestRoutineNotes covers them.
var routineNote = regexp.MustCompile(`(?m)^.*: (The default pool keeps the size|msi_auth_for_monitoring_enabled stays off\.) .*\n`)

func TestRoutineNotes(t *testing.T) {
	for input, notes := range map[string]int{
		"": 2, `agents_size = "Standard_D2s_v3"`: 2, `agents_size = "Standard_D2s_v5"`: 1,
		"msi_auth_for_monitoring_enabled = true": 1, "oms_agent_enabled = false": 1, "log_analytics_workspace_enabled = false": 1,
	} {
		var output strings.Builder
		dir := scratch.Dir(t, map[string]string{"main.tf": callOf("Azure/aks/azurerm", `version = "9.4.1"`, input)})
		require.NoError(t, testCase{}.plan(t, dir).Report().WriteText(&output))
		assert.Len(t, routineNote.FindAllString(output.String(), -1), notes, input)
	}
}

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, path string, c testCase) {
		dir := scratch.Dir(t, c.files)
		before := scratch.Read(t, dir)
		var output strings.Builder
		require.NoError(t, c.plan(t, dir).Report().WriteText(&output))
		got := routineNote.ReplaceAllString(output.String(), "")
		assert.Equal(t, before, scratch.Read(t, dir), "a plan alone must change nothing")
		if *update {
			archive, err := os.ReadFile(path)
			require.NoError(t, err)
			given, _, _ := strings.Cut(string(archive), "-- want --\n")
			require.NoError(t, os.WriteFile(path, []byte(given+"-- want --\n"+got), 0o644))
			return
		}
		assert.Equal(t, c.want, got)
		assert.NotContains(t, got, "hunter2")
	})
}

func TestASecondRunChangesNothingAndRemembersTheTodos(t *testing.T) {
	eachCase(t, func(t *testing.T, _ string, c testCase) {
		dir := scratch.Dir(t, c.files)
		first := c.plan(t, dir)
		require.NoError(t, first.Write(t.Context()))
		written := scratch.Read(t, dir)
		assert.NotContains(t, written, journalName)

		second := c.plan(t, dir).Report()
		assert.Empty(t, second.Files)
		assert.Empty(t, second.Calls)
		var open strings.Builder
		for _, todo := range second.Todo {
			open.WriteString(todo.Message)
		}
		for _, todo := range first.Report().Todo {
			if strings.Contains(todo.Message, "Terragrunt will") {
				continue
			}
			assert.Contains(t, open.String(), todo.Message)
			// After --write, the line is the one in the new file, below the to-do's comment.
			lines := strings.Split(written[todo.File], "\n")
			if strings.Contains(written[todo.File], todo.Message) {
				above := strings.Join(lines[max(0, todo.Line-6):todo.Line], "\n")
				assert.Contains(t, above, todo.Message, todo.File+":"+strconv.Itoa(todo.Line))
			}
		}
	})
}

func TestNoCommentIsLost(t *testing.T) {
	eachCase(t, func(t *testing.T, _ string, c testCase) {
		after := c.rendered(t)
		for name, before := range c.files {
			for _, comment := range tfsource.CommentsIn(before) {
				if strings.HasSuffix(name, ".tf") {
					assert.Contains(t, after[name], comment, name)
				}
			}
		}
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	withMark := func(text string) string { return "\xef\xbb\xbf" + text }
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
		return encoded
	}
	eachCase(t, func(t *testing.T, _ string, c testCase) {
		clean := c.rendered(t)
		for name, spelling := range map[string]struct{ saved, written func(string) string }{
			"CRLF": {crlf, crlf}, "byte order mark": {withMark, withMark}, "UTF-16": {utf16, crlf},
		} {
			respelled := c
			respelled.files = map[string]string{}
			for file, content := range c.files {
				respelled.files[file] = spelling.saved(content)
			}
			got := respelled.rendered(t)
			for file, content := range c.files {
				if clean[file] == content {
					assert.Equal(t, spelling.saved(content), got[file], "%s in %s", file, name)
				} else {
					assert.Equal(t, spelling.written(clean[file]), got[file], "%s in %s", file, name)
				}
			}
		}
	})
}
