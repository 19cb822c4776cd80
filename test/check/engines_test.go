package check

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/engine"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/test/internal/clitest"
)

// plainStack runs the engine as a user would, on a stack that needs no Azure.
type plainStack struct {
	t            *testing.T
	program, dir string
}

func newPlainStack(t *testing.T, program, source string) plainStack {
	t.Helper()
	testenv.Slow(t)
	s := plainStack{t, testenv.Tool(t, program), filepath.Dir(writeFile(t, "main.tf", source))}
	s.mustRun("init")
	return s
}

func (s plainStack) run(args ...string) ([]byte, error) {
	command := exec.Command(s.program, args...)
	command.Dir, command.Env = s.dir, engine.List(engine.Env())
	return command.Output()
}

func (s plainStack) mustRun(args ...string) []byte {
	s.t.Helper()
	output, err := s.run(args...)
	require.NoError(s.t, err, "%v: %s", args, output)
	return output
}

// plan returns the path of a binary plan, which is written even if planning fails.
func (s plainStack) plan(args ...string) string {
	s.t.Helper()
	path := filepath.Join(s.dir, "tfplan")
	require.NoError(s.t, os.RemoveAll(path))
	_, _ = s.run(append([]string{"plan", "-out=" + path}, args...)...)
	return path
}

func TestWhatEachEngineWrites(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", "terraform-lowest", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			s := newPlainStack(t, program, readFile(t, "testdata/conditions.tf"))
			s.mustRun("apply", "-auto-approve")
			for _, c := range []struct {
				flag string
				code int
				says string
			}{
				{"-var=fault=precondition", 2, "error: terraform_data.guarded stopped the plan [condition-failed]\n  cause   The precondition failed."},
				{"-var=fault=postcondition", 2, "The postcondition failed on 1."},
				{"-var=fault=validation", 2, "error: var.fault stopped the plan"},
				{"-var=fault=sensitive", 2, "The plan omits its message"},
				{"-var=fault=expression", 1, "the plan failed, and not because of a condition"},
				{"-var=fault=check", 0, "warning: check.advice does not hold [check-failed]\n  cause   The check failed."},
				{"-var=round=2", 0, "warning: terraform_data.guarded has a condition that cannot be decided until apply"},
				{"-target=terraform_data.other", 0, "warning: the plan is incomplete"},
				{"-destroy", 0, "Safe to apply: no findings. Plan: 2 to delete."},
				{"-var=fault=none", 0, "Safe to apply: no findings. Plan: no changes."},
			} {
				got := check(t, nil, s.plan(c.flag), "--engine", s.program)
				assert.Equal(t, c.code, got.Code, c.flag)
				assert.Contains(t, got.Stdout+got.Stderr, c.says, c.flag)
				assert.LessOrEqual(t, strings.Count(got.Stdout, "\n  cause"), 1, got.Stdout)
			}

			binary := []byte(readFile(t, filepath.Join(s.dir, "tfplan")))
			assert.Equal(t, 0, check(t, binary, "-", "--engine", s.program, "--dir", s.dir).Code)
			for says, input := range map[string][]byte{
				"the binary plan is truncated": binary[:len(binary)/2],
				"is a state file":              s.mustRun("show", "-json"),
				"is a state file, not":         []byte(readFile(t, filepath.Join(s.dir, "terraform.tfstate"))),
				"is the streamed log":          s.mustRun("plan", "-json"),
				"as printed for people":        s.mustRun("plan", "-var=round=2"),
			} {
				got := check(t, input, "-")
				assert.Equal(t, 1, got.Code, says)
				assert.Empty(t, got.Stdout)
				assert.Contains(t, got.Stderr, says)
			}
		})
	}
}

func TestAnEncryptedPlanGoesThroughItsEngine(t *testing.T) {
	t.Parallel()
	s := newPlainStack(t, "tofu", `
		resource "terraform_data" "a" {}
		terraform {
		  encryption {
		    key_provider "pbkdf2" "k" { passphrase = "a passphrase for this test" }
		    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
		    plan { method = method.aes_gcm.m }
		  }
		}`)
	path := s.plan()
	assert.Equal(t, clitest.Result{Stdout: "Safe to apply: no findings. Plan: 1 to create.\n"}, check(t, nil, path, "--engine", "tofu", "--dir", s.dir))
	wrong := check(t, nil, path, "--dir", s.dir)
	assert.Equal(t, 1, wrong.Code)
	assert.Contains(t, wrong.Stderr, "it needs the engine that made the plan (--engine)")
}

func TestPlantedSecretsAreNotPrinted(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			s := newPlainStack(t, program, readFile(t, "testdata/secrets.tf"))
			s.mustRun("apply", "-auto-approve", "-var=marked=true", "-var=secret=planted-old")
			plan := s.mustRun("show", "-json", s.plan("-var=marked=false", "-var=secret=planted-new", "-replace=tls_private_key.key"))
			assertNotPrinted(t, plan, "planted-old", "planted-new", "planted-retired", "BEGIN PRIVATE KEY", "BEGIN OPENSSH")
			assert.Contains(t, check(t, plan, "-").Stdout, "5 errors, 1 warning")
			assertApprovable(t, plan)
		})
	}
}

func TestADestroyProvisionerIsAnnounced(t *testing.T) {
	t.Parallel()
	const stack = `
		variable "word" { default = "created" }
		resource "terraform_data" "setup" {
		  provisioner "local-exec" { command = "echo ${var.word}" }
		}
		resource "terraform_data" "cleanup" {
		  count = 1
		  %s
		}`
	for _, program := range []string{"terraform", "tofu"} {
		s := newPlainStack(t, program, fmt.Sprintf(stack, `provisioner "local-exec" {
		    when    = destroy
		    command = "echo ${self.id} ${count.index}"
		  }`))
		s.mustRun("apply", "-auto-approve")
		got := check(t, nil, s.plan("-destroy"), "--engine", program).Stdout
		assert.Contains(t, got, "warning: terraform_data.cleanup[0] may run a provisioner")
		assert.Contains(t, got, "Safe to apply: 1 warning.")

		require.NoError(t, os.WriteFile(filepath.Join(s.dir, "main.tf"), fmt.Appendf(nil, stack, ""), 0o600))
		assert.Contains(t, check(t, nil, s.plan("-destroy"), "--engine", program).Stdout, "no findings")
	}
}

func TestABinaryPlanIsFoundFromAFolderThatIsALink(t *testing.T) {
	s := newPlainStack(t, "terraform", `resource "terraform_data" "a" {}`)
	s.plan()
	inside, link := filepath.Join(s.dir, "inside"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, errors.Join(os.Mkdir(inside, 0o700), os.Symlink(inside, link)))
	t.Chdir(link)
	result := check(t, nil, "../tfplan", "--engine", s.program)
	assert.Contains(t, result.Stdout, "1 to create", result.Stderr)
}
