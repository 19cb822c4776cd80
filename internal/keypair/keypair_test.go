package keypair

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/keypair/ecstest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/keycorpus"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/sshkey"
)

const describe, importPair = "DescribeKeyPairs", "ImportKeyPair"

func corpusKey(t *testing.T, name string) sshkey.Key {
	key, err := sshkey.Parse(keycorpus.Read(t, "ok-plain-"+name+".pub"))
	require.NoError(t, err)
	return key
}

func environment(changes map[string]string) func(string) string {
	env := map[string]string{
		"ALIBABA_CLOUD_ACCESS_KEY_ID": ecstest.AccessKeyID, "ALIBABA_CLOUD_ACCESS_KEY_SECRET": ecstest.AccessKeySecret,
		"ALIBABA_CLOUD_REGION_ID": ecstest.Region,
	}
	maps.Copy(env, changes)
	return func(name string) string { return env[name] }
}

func connect(t *testing.T, endpoint string, env map[string]string) *Client {
	client, err := NewClient(Config{Endpoint: endpoint, Getenv: environment(env)})
	require.NoError(t, err)
	client.backoff = 0
	return client
}

func otherPairs(count int) []ecstest.Pair {
	var pairs []ecstest.Pair
	for i := range count {
		pairs = append(pairs, ecstest.Pair{KeyPairName: fmt.Sprint("fleet-", i), KeyPairFingerPrint: "00"})
	}
	return pairs
}

func TestExistingPairsAreJudgedAndNeverChanged(t *testing.T) {
	key, other := corpusKey(t, "rsa3072"), corpusKey(t, "rsa2048")
	ours, theirs := key.AlibabaFingerprint, other.AlibabaFingerprint
	fleet := func(fingerprint, text string) []ecstest.Pair {
		return []ecstest.Pair{{KeyPairName: "fleet", KeyPairFingerPrint: fingerprint, PublicKey: text}}
	}
	for name, c := range map[string]struct {
		pairs    []ecstest.Pair
		status   Status
		deployed []string
	}{
		"another spelling":          {fleet("unrelated", string(keycorpus.Read(t, "ok-azure-wrap64-comment.pub"))), Same, []string{ours}},
		"bare fingerprint":          {fleet(ours, ""), Same, []string{ours}},
		"fingerprint with colons":   {fleet(strings.ToUpper(key.MD5[4:]), "unreadable"), Same, []string{ours}},
		"on the third page":         {append(otherPairs(120), fleet(ours, "")...), Same, []string{ours}},
		"another fingerprint":       {fleet(other.MD5, ""), Different, []string{theirs}},
		"key outranks fingerprint":  {fleet(ours, other.Canonical), Different, []string{theirs}},
		"nothing to compare":        {fleet("", ""), Different, []string{"unknown"}},
		"several, on several pages": {append(append(fleet(ours, ""), otherPairs(60)...), fleet(theirs, "")...), Several, []string{ours, theirs}},
	} {
		t.Run(name, func(t *testing.T) {
			server := ecstest.Start(t, ecstest.Account{Pairs: c.pairs, IgnoreFilter: true})
			result, err := connect(t, server.URL, nil).Ensure(t.Context(), "fleet", key)
			require.NoError(t, err)
			assert.Equal(t, Result{"fleet", ecstest.Region, c.status, ours, c.deployed}, result)
			actions, _ := server.Seen()
			assert.NotContains(t, actions, importPair)
		})
	}
}

func TestOnlyEnsureImportsAndOnlyOnce(t *testing.T) {
	key := corpusKey(t, "rsa3072")
	server := ecstest.Start(t, ecstest.Account{Pairs: []ecstest.Pair{{KeyPairName: "FLEET:生产"}}, IgnoreFilter: true})
	client := connect(t, server.URL, map[string]string{"ALIBABA_CLOUD_SECURITY_TOKEN": "token"})
	var statuses []Status
	for _, step := range []func(context.Context, string, sshkey.Key) (Result, error){client.Check, client.Ensure, client.Ensure} {
		result, err := step(t.Context(), "fleet:生产", key)
		require.NoError(t, err)
		statuses = append(statuses, result.Status)
	}
	assert.Equal(t, []Status{Absent, Imported, Same}, statuses)
	actions, pairs := server.Seen()
	assert.Equal(t, []string{describe, describe, importPair, describe}, actions)
	assert.Equal(t, key.Canonical, pairs[1].PublicKey)
}

func TestEnsureReadsAgainAfterLosingARace(t *testing.T) {
	key := corpusKey(t, "rsa3072")
	for want, winner := range map[Status]sshkey.Key{Same: key, Different: corpusKey(t, "rsa2048")} {
		server := ecstest.Start(t, ecstest.Account{Before: func(account *ecstest.Account, action string) *ecstest.Fault {
			if action == importPair {
				account.Pairs = []ecstest.Pair{{KeyPairName: "fleet", PublicKey: winner.Canonical}}
			}
			return nil
		}})
		result, err := connect(t, server.URL, nil).Ensure(t.Context(), "fleet", key)
		require.NoError(t, err)
		assert.Equal(t, want, result.Status)
	}
}

func failing(action string, times, status int, code string) ecstest.Account {
	return ecstest.Account{Before: func(_ *ecstest.Account, called string) *ecstest.Fault {
		if called != action || times == 0 {
			return nil
		}
		times--
		return &ecstest.Fault{Status: status, Code: code}
	}}
}

func TestPassingFaultsAreRetried(t *testing.T) {
	for _, account := range []ecstest.Account{failing(importPair, 2, 500, "InternalError"), failing(describe, 2, 400, "Throttling.User")} {
		result, err := connect(t, ecstest.Start(t, account).URL, nil).Ensure(t.Context(), "fleet", corpusKey(t, "rsa2048"))
		require.NoError(t, err)
		assert.Equal(t, Imported, result.Status)
	}
}

func TestRefusalsGiveTheWayOutAndNoSecret(t *testing.T) {
	for want, c := range map[string]struct {
		account ecstest.Account
		env     map[string]string
	}{
		"SignatureDoesNotMatch.*check ALIBABA_CLOUD_ACCESS_KEY_SECRET": {env: map[string]string{
			"ALIBABA_CLOUD_ACCESS_KEY_SECRET": "hidden-secret", "ALIBABA_CLOUD_SECURITY_TOKEN": "hidden-token",
		}},
		"InvalidAccessKeyId.NotFound.*request-1":     {env: map[string]string{"ALIBABA_CLOUD_ACCESS_KEY_ID": "other"}},
		"404 InvalidRegionId.NotFound.*--region":     {env: map[string]string{"ALIBABA_CLOUD_REGION_ID": "cn-nowhere"}},
		"403 QuotaExceed.KeyPair.*delete a key pair": {account: ecstest.Account{Pairs: otherPairs(500)}},
		"InvalidPublicKeyBody.Malformed.*RSA":        {account: failing(importPair, 1, 400, "InvalidPublicKeyBody.Malformed")},
		"InvalidKeyPairName.Malformed.*ASCII":        {account: failing(importPair, 1, 400, "InvalidKeyPairName.Malformed")},
		"500 InternalError.*again later":             {account: failing(describe, attempts, 500, "InternalError")},
		"exists in cn-hangzhou, but does not list":   {account: failing(importPair, 1, 400, "KeyPair.AlreadyExist")},
	} {
		_, err := connect(t, ecstest.Start(t, c.account).URL, c.env).Ensure(t.Context(), "fleet", corpusKey(t, "rsa2048"))
		require.Error(t, err, want)
		assert.Regexp(t, want, err.Error())
		assert.NotContains(t, err.Error(), "hidden")
	}
}

func TestAReplyThatIsNoFullListNeverMeansAbsent(t *testing.T) {
	for body, want := range map[string]string{
		"<html>": "not a list of key pairs", "{}": "not a list of key pairs", `{"TotalCount": 3}`: "incomplete",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
		_, err := connect(t, server.URL, nil).Ensure(t.Context(), "fleet", corpusKey(t, "rsa2048"))
		server.Close()
		require.ErrorContains(t, err, want)
	}
}

func TestALostConnectionNamesTheEndpoint(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	_, err := connect(t, server.URL, nil).Check(t.Context(), "fleet", corpusKey(t, "rsa2048"))
	require.ErrorContains(t, err, "cannot reach "+server.Listener.Addr().String())
}

func TestABadNameSendsNothing(t *testing.T) {
	server := ecstest.Start(t, ecstest.Account{})
	for _, name := range []string{"", "a", "1st", "fleet*", "my key", "https://fleet", `a"${b}`, "fleet\n", strings.Repeat("a", 129)} {
		_, err := connect(t, server.URL, nil).Ensure(t.Context(), name, corpusKey(t, "rsa2048"))
		require.ErrorContains(t, err, "is not valid", name)
	}
	actions, _ := server.Seen()
	assert.Empty(t, actions)
	require.NoError(t, ValidateName(strings.Repeat("钥", 128)))
}

// NewClient sends nothing, so these hosts are never called.
func TestSettings(t *testing.T) {
	client, err := NewClient(Config{Region: "EU-Central-1", Getenv: environment(map[string]string{
		"ALIBABA_CLOUD_ACCESS_KEY_ID": "", "ALIBABA_CLOUD_ACCESS_KEY_SECRET": "", "ALICLOUD_ACCESS_KEY": "id", "ALICLOUD_SECRET_KEY": "secret",
	})})
	require.NoError(t, err)
	assert.Equal(t, "https://ecs.eu-central-1.aliyuncs.com", *client.api.Protocol+"://"+*client.api.Endpoint)

	for want, config := range map[string]Config{
		"no region":       {Getenv: environment(map[string]string{"ALIBABA_CLOUD_REGION_ID": ""})},
		"no credentials":  {Getenv: environment(map[string]string{"ALIBABA_CLOUD_ACCESS_KEY_SECRET": ""})},
		"not a region id": {Getenv: environment(nil), Region: "ecs.example/"},
		"unencrypted":     {Getenv: environment(nil), Endpoint: "http://ecs.example"},
		"without a path":  {Getenv: environment(nil), Endpoint: "ecs.example/api"},
		"a user name":     {Getenv: environment(nil), Endpoint: "id:secret@ecs.example"},
	} {
		_, err := NewClient(config)
		require.ErrorContains(t, err, want)
	}
}
