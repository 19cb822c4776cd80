package provider_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
)

func newAutoglueStack(t *testing.T) (*stack, *autoglueAPI) {
	s, api := newStack(t), startAutoglue(t, newKeyPair(t))
	maps.Copy(s.env, api.env())
	return s, api
}

func (s *stack) register(keyID string, arguments ...string) {
	s.write("main.tf", fmt.Sprintf(`
resource "holdfast_autoglue_server" "node" {
  private_ip_address = "10.0.0.4"
  ssh_user           = "ubuntu"
  ssh_key_id         = %q
  %s
}
output "id" { value = holdfast_autoglue_server.node.id }`, keyID, strings.Join(arguments, "\n")))
}

func TestAServerSendsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	s, api := newAutoglueStack(t)
	keyID := api.key["id"]
	api.locked(func() { api.throttled = 2 })
	s.register(keyID, `role = " Bastion "`, `public_ip_address = "192.0.2.4"`, `status = "READY"`)
	s.apply()
	assert.Equal(t, []string{`POST {"private_ip_address":"10.0.0.4","public_ip_address":"192.0.2.4","role":"bastion",` +
		`"ssh_user":"ubuntu","ssh_key_id":"` + keyID + `","status":"ready"}`}, api.takeWrites())
	id := output[string](s, "id")

	t.Log("a role that another client stored in capitals is put right, even if the configuration spells it so")
	for _, role := range []string{"bastion", "Bastion"} {
		api.locked(func() { api.servers[id]["role"] = "Bastion" })
		s.register(keyID, `role = "`+role+`"`, `public_ip_address = "192.0.2.4"`, `status = "READY"`)
		s.apply()
		assert.Equal(t, []string{`PATCH {"role":"bastion"}`}, api.takeWrites())
	}

	t.Log("respelling the configuration plans nothing")
	s.register(strings.ToUpper(keyID), `role = "bastion"`, `public_ip_address = "192.0.2.4"`, `status = " ready"`)
	s.expectEmptyPlan()

	t.Log("an update survives the stale reply, and blanks what was removed")
	s.register(keyID, `role = "Worker"`)
	s.apply()
	assert.Equal(t, []string{`PATCH {"public_ip_address":"","role":"worker"}`}, api.takeWrites())
	api.locked(func() { api.servers[id]["status"] = "failed" })
	s.expectEmptyPlan()

	t.Log("an update that changes nothing sends nothing")
	s.register(keyID, `role = "worker"`, `hostname = ""`)
	assert.Contains(t, s.apply(), "1 changed")
	assert.Empty(t, api.takeWrites())

	t.Log("drift is put right")
	api.locked(func() { api.servers[id]["ssh_user"] = "root" })
	s.apply()
	assert.Equal(t, []string{`PATCH {"ssh_user":"ubuntu"}`}, api.takeWrites())
}

func TestAServerIsImportedAndForgotten(t *testing.T) {
	t.Parallel()
	s, api := newAutoglueStack(t)
	const id = "0b0e2c1e-6c53-4d0a-9c55-3f6f3f0a7d11"
	server := record{
		"id": id, "hostname": "", "private_ip_address": "10.0.0.4", "ssh_user": "ubuntu",
		"ssh_key_id": api.key["id"], "role": "worker", "status": "ready",
	}
	api.locked(func() { api.servers[id] = server })
	s.register(api.key["id"], `role = "worker"`)
	assert.Contains(t, s.fail("import", "holdfast_autoglue_server.node", "node-1"), "is not a UUID")
	s.succeed("import", "holdfast_autoglue_server.node", id)
	assert.Contains(t, s.apply(), "0 added, 0 changed, 0 destroyed")

	t.Log("a 404 from a wrong URL does not mean that the server is gone")
	s.env["AUTOGLUE_URL"] = api.url + "/wrong"
	assert.Contains(t, s.fail("plan"), "check that url points at an autoglue API")
	s.env["AUTOGLUE_URL"], s.env["AUTOGLUE_ORG_SECRET"] = api.url+"/api/v1/", "planted-wrong-secret"
	printed := s.fail("plan")
	assert.Contains(t, printed, "check the credential")
	assert.NotContains(t, printed, "planted")
	s.env["AUTOGLUE_ORG_SECRET"] = orgSecret

	api.locked(func() { clear(api.servers) })
	assert.Contains(t, s.succeed("plan"), "1 to add, 0 to change, 0 to destroy")
	assert.Contains(t, s.apply("-destroy", "-refresh=false"), "1 destroyed")
	assert.Equal(t, []string{"DELETE "}, api.takeWrites())
}

func TestAnotherOrganisationsCredentialLosesNoServer(t *testing.T) {
	t.Parallel()
	s, api := newAutoglueStack(t)
	s.register(api.key["id"], `role = "worker"`)
	s.apply()
	id := output[string](s, "id")

	s.env["AUTOGLUE_ORG_KEY"] = otherOrgKey
	assert.Contains(t, s.fail("plan"), "nothing shows that the credential belongs to that organisation")
	api.locked(func() { api.otherKeys = []record{{"id": "other-key", "organization_id": "other-org"}} })
	for _, args := range [][]string{{"apply"}, {"destroy"}, {"destroy", "-refresh=false"}} {
		assert.Contains(t, s.fail(append(args, "-auto-approve")...), "the credential is for organisation other-org", args)
	}
	assert.Contains(t, s.succeed("state", "list"), "holdfast_autoglue_server.node")

	t.Log("with its own credential, a server that is gone is made again")
	s.env["AUTOGLUE_ORG_KEY"] = orgKey
	api.locked(func() { delete(api.servers, id) })
	assert.Contains(t, s.apply(), "1 added")

	t.Log("the other way out")
	s.env["AUTOGLUE_ORG_KEY"] = otherOrgKey
	s.succeed("state", "rm", "holdfast_autoglue_server.node")
	assert.Contains(t, s.succeed("plan"), "1 to add")
}

func TestAutoglueArgumentsAreCheckedAtPlanTime(t *testing.T) {
	t.Parallel()
	s, api := newAutoglueStack(t)
	s.register("fleet", `role = " BASTION"`, `status = "up"`)
	s.write("more.tf", `
resource "holdfast_autoglue_server" "other" {
  private_ip_address = "10.0.0.0/24"
  public_ip_address  = "bastion.example.test"
  role               = "worker"
  ssh_user           = " "
  ssh_key_id         = "00000000-0000-0000-0000-000000000000"
}
data "holdfast_autoglue_ssh_key" "neither" {}`)
	printed := s.fail("plan")
	for _, want := range []string{
		"A bastion needs a public address", `"fleet" is not a UUID`, `"up" is not a status`, "Invalid ssh_user",
		`"10.0.0.0/24" is not an IP address`, "Invalid public_ip_address", "No attribute specified",
	} {
		assert.Contains(t, printed, want)
	}

	s.register(api.key["id"], `role = "worker"`)
	s.write("more.tf", fmt.Sprintf(`
data "holdfast_autoglue_ssh_key" "by_id" { id = %q }
data "holdfast_autoglue_ssh_key" "missing" { name = "not-${data.holdfast_autoglue_ssh_key.by_id.name}" }`, api.key["id"]))
	assert.Contains(t, s.fail("plan"), `has 0 keys named "not-fleet"`)

	s.write("more.tf", "")
	s.env["AUTOGLUE_TOKEN"] = "second"
	assert.Contains(t, s.fail("plan"), "give exactly one credential")
	s.write("more.tf", fmt.Sprintf(`provider "holdfast" { autoglue = { org_key = %q, org_secret = %q, org_id = "x" } }`, orgKey, orgSecret))
	assert.Contains(t, s.fail("plan"), "org_id cannot apply")
	s.env["AUTOGLUE_URL"] = "autoglue.example.test"
	assert.Contains(t, s.fail("plan"), "url must look like")
	assert.Empty(t, api.takeWrites())
}

func TestTheBastionExampleOnOpenTofu(t *testing.T) {
	t.Parallel()
	host, fleetKey := startSSHHost(t), newKeyPair(t)
	s, api := newStackOn(t, "tofu"), startAutoglue(t, fleetKey)
	for _, name := range []string{"main.tf", "outputs.tf", "variables.tf", "versions.tf"} {
		content, err := os.ReadFile(testenv.Path("examples", "autoglue-bastion", name))
		require.NoError(t, err)
		s.write(name, string(content))
	}
	maps.Copy(s.env, api.env())
	for name, value := range map[string]string{
		"autoglue_key_name": "fleet", "ssh_address": "admin@" + host.hostPort, "host_key": "throwaway " + host.hostKey.public,
		"login_private_key": host.loginKey.private, "private_ip_address": "10.0.0.4", "public_ip_address": "192.0.2.4",
	} {
		s.env["TF_VAR_"+name] = value
	}

	s.apply()
	s.expectEmptyPlan()
	host.expectAccepted("autoglue", fleetKey)
	assert.Equal(t, fleetKey.fingerprint(), output[string](s, "key_fingerprint"))
	id := output[string](s, "server_id")
	api.locked(func() {
		assert.Subset(t, api.servers[id], record{"hostname": "throwaway", "role": "bastion", "ssh_user": "autoglue"})
	})

	s.apply("-destroy")
	host.expectRefused("autoglue", fleetKey)
	api.locked(func() { assert.Empty(t, api.servers) })
}
