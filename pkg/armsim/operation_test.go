package armsim_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

const state = "properties.provisioningState"

func (a azure) poll(started response) object {
	a.t.Helper()
	return a.get(started.header.Get("Azure-AsyncOperation")).body
}

func TestLongOperation(t *testing.T) {
	a := start(t)
	hold := a.Inject(armsim.Fault{Kind: armsim.HoldOperation})
	created := a.send(http.MethodPut, cluster, clusterBody(nil))
	assert.Equal(t, http.StatusCreated, created.status)
	assert.Equal(t, "InProgress", a.poll(created).String("status"))
	assert.Equal(t, "Creating", a.get(cluster).body.String(state))
	hold.Clear()
	assert.Equal(t, "Succeeded", a.poll(created).String("status"))

	hold = a.Inject(armsim.Fault{Kind: armsim.HoldOperation})
	deleted := a.send(http.MethodDelete, cluster, nil)
	assert.Equal(t, http.StatusAccepted, deleted.status)
	assert.Equal(t, http.StatusAccepted, a.get(deleted.header.Get("Location")).status)
	assert.Equal(t, "Deleting", a.get(cluster).body.String(state))
	hold.Clear()
	assert.Equal(t, http.StatusNoContent, a.get(deleted.header.Get("Location")).status)
	assert.Nil(t, a.Get(cluster))
	assert.Equal(t, http.StatusNoContent, a.send(http.MethodDelete, cluster, nil).status)
}

func TestASecondOperationWhileOneRuns(t *testing.T) {
	a := start(t)
	a.put(cluster, clusterBody(nil))
	a.Inject(armsim.Fault{Kind: armsim.HoldOperation, Path: "/agentPools/work"})
	started := a.send(http.MethodPut, workPool, poolBody(nil))

	for id, body := range map[string]object{workPool: poolBody(nil), cluster: clusterBody(nil)} {
		a.requireRefused(id, body, http.StatusConflict, notAllowed, "in progress")
	}
	a.put(cluster+"/agentPools/other", poolBody(nil))

	a.remove(cluster)
	requireFields(t, a.poll(started), object{"status": "Canceled", "error.code": "AKSOperationPreempted"})
}

func TestAnOperationThatNobodyPollsDoesNotBlockForEver(t *testing.T) {
	a := start(t)
	a.send(http.MethodPut, cluster, clusterBody(nil))
	assert.Equal(t, http.StatusConflict, a.send(http.MethodPut, workPool, poolBody(nil)).status)
	assert.Equal(t, http.StatusCreated, a.send(http.MethodPut, workPool, poolBody(nil)).status)
}

func TestFaults(t *testing.T) {
	for name, test := range map[string]struct {
		fault  armsim.Fault
		status int
		code   string
		stored bool
	}{
		"throttle":           {armsim.Fault{Kind: armsim.Throttle, RetryAfter: 6500 * time.Millisecond}, 429, "Throttled", false},
		"server error":       {armsim.Fault{Kind: armsim.ServerError}, 500, "InternalServerError", false},
		"rejection":          {armsim.Fault{Kind: armsim.Reject}, 400, "QuotaExceeded", false},
		"a part of the path": {armsim.Fault{Kind: armsim.Reject, Within: "/WORKSPACES/lo"}, 400, "QuotaExceeded", false},
		"own error":          {armsim.Fault{Kind: armsim.Reject, Error: &armsim.Error{Status: 403, Code: "AuthorizationFailed"}}, 403, "AuthorizationFailed", false},
		"lost request":       {armsim.Fault{Kind: armsim.DropRequest}, 0, "", false},
		"lost response":      {armsim.Fault{Kind: armsim.DropResponse}, 0, "", true},
	} {
		t.Run(name, func(t *testing.T) {
			a := start(t)
			if test.fault.Method, test.fault.Times = "put", 1; test.fault.Within == "" {
				test.fault.Path = "/WORKSPACES/logs"
			}
			injection := a.Inject(test.fault)
			a.put(vnet, located(nil))

			r, err := a.try(http.MethodPut, workspace, a.bearer(), encode(t, located(nil)))
			assert.Equal(t, test.status == 0, err != nil, "%v", err)
			assert.Equal(t, test.status, r.status)
			assert.Equal(t, test.code, r.code())
			assert.Equal(t, test.status == 429, r.header.Get("Retry-After") == "7")
			assert.Equal(t, test.stored, a.get(workspace).status == http.StatusOK)

			a.put(workspace, located(nil))
			assert.Equal(t, 1, injection.Hits())
		})
	}
}

func TestAFailedOperationLeavesTheResourceFailed(t *testing.T) {
	a := start(t)
	a.Inject(armsim.Fault{Kind: armsim.FailOperation, Skip: 1, Times: 2})
	a.put(cluster, clusterBody(nil))

	updated := a.send(http.MethodPut, cluster, clusterBody(object{"tags.new": "yes"}))
	requireFields(t, a.poll(updated), object{"status": "Failed", "error.code": "InternalOperationError"})
	requireFields(t, a.Get(cluster), object{state: "Failed", "tags.new": "yes"})

	deleted := a.send(http.MethodDelete, cluster, nil)
	assert.Equal(t, http.StatusInternalServerError, a.get(deleted.header.Get("Location")).status)
	assert.Equal(t, "Succeeded", a.put(cluster, clusterBody(nil)).String(state), "the next write repairs it")
}

func TestRequestLog(t *testing.T) {
	a := start(t)
	a.ClearRequests()
	a.put(cluster, clusterBody(nil))
	a.send(http.MethodPost, cluster+"/listClusterUserCredential", nil)
	a.send(http.MethodDelete, systemPool, nil)
	require.NoError(t, a.AddTags(cluster, map[string]string{"not": "logged"}))

	var writes []string
	for _, write := range a.Writes() {
		writes = append(writes, fmt.Sprint(write, " ", write.Status, " ", write.Code))
	}
	assert.Equal(t, []string{"PUT " + cluster + " 201 ", "DELETE " + systemPool + " 400 OperationNotAllowed"}, writes)
	assert.Len(t, a.Requests(), 4)
	assert.Equal(t, clusterBody(nil), a.Writes()[0].Body, "the body as it was sent")
}

func TestListsPage(t *testing.T) {
	a := start(t, armsim.Options{PageSize: 2})
	for _, name := range []string{"e", "d", "c", "b", "a"} {
		a.put(workspace+name, located(nil))
	}
	for _, list := range []string{
		inGroup + "OperationalInsights/workspaces",
		subscription + "/providers/microsoft.operationalinsights/workspaces",
		subscription + "/resources?api-version=2021-04-01&$filter=resourceType+eq+'Microsoft.OperationalInsights/workspaces'",
	} {
		var pages [][]string
		for link := list; link != ""; {
			page := a.get(link).body
			pages, link = append(pages, names(page.Objects("value"))), page.String("nextLink")
		}
		assert.Equal(t, [][]string{{"logsa", "logsb"}, {"logsc", "logsd"}, {"logse"}}, pages, list)
	}

	first := a.get(group + "/resources").body
	a.remove(workspace + "a")
	assert.Equal(t, []string{"logsc", "logsd"}, names(a.get(first.String("nextLink")).body.Objects("value")), "a deletion hides no other entry")
	a.put(workspace+"bb", located(nil))
	assert.Equal(t, []string{"logsbb", "logsc"}, names(a.get(first.String("nextLink")).body.Objects("value")))
}
