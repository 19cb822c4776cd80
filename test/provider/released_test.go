package provider_test

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatTheReleaseStoredStillOpens(t *testing.T) {
	t.Parallel()
	host, next := startSSHHost(t), newKeyPair(t)
	s, api := newMachineStack(t, host), startAutoglue(t, next)
	maps.Copy(s.env, api.env())

	// Every run has a host of its own, so only its address and its key are put in.
	stored, err := os.ReadFile("testdata/released.txtar")
	require.NoError(t, err)
	stored = regexp.MustCompile(`127\.0\.0\.1:\d+`).ReplaceAll(stored, []byte(host.hostPort))
	stored = regexp.MustCompile(`(host_key"?[ =:]+")[^"]+`).ReplaceAll(stored, []byte("${1}"+host.hostKey.public))
	host.administer("useradd -m -p '*' deploy && mkdir -m 700 /var/lib/holdfast /home/deploy/.ssh")
	var key record
	for _, file := range txtar.Parse(stored).Files {
		switch {
		case strings.HasPrefix(file.Name, "/"):
			host.administer("umask 077 && printf %%s '%s' >%s", file.Data, file.Name)
		case file.Name == "autoglue.json":
			var records struct {
				Key     record
				Servers map[string]record
			}
			require.NoError(t, json.Unmarshal(file.Data, &records))
			key = records.Key
			api.locked(func() { api.key, api.servers = records.Key, records.Servers })
		default:
			s.write(file.Name, string(file.Data))
		}
	}
	host.administer("chown -R deploy: /home/deploy && chmod 440 /etc/sudoers.d/*")
	s.expectEmptyPlan()

	t.Log("the lines that the release wrote are still known as ours")
	api.locked(func() { key["public_key"], key["fingerprint"] = next.public, next.fingerprint() })
	assert.Contains(t, s.apply(), "0 added, 1 changed, 0 destroyed")
	host.expectAccepted("deploy", next)
	assert.Equal(t, "1\n", host.administer("grep -c . %s", deployKeys))
	assert.Empty(t, api.takeWrites())
}
