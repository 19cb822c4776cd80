package armsim

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"
)

const (
	deleting   = "Deleting"
	inProgress = "InProgress"
)

// operation is a long-running write. It has no clock: it ends when a client first asks after it,
// so that no test waits and none depends on timing.
type operation struct {
	name   string
	target ID
	// state is the resource's provisioning state meanwhile.
	state  string
	status string
	// failure is how the operation ends, if not well.
	failure *Error
	// heldBy keeps the operation running until the fault is cleared.
	heldBy *Injection
}

// begin starts an operation on a stored resource, and returns the headers that lead to it.
func (s *Server) begin(x *exchange, id ID, state string) http.Header {
	n := s.store.place(id)
	n.running.preempt()
	op := &operation{name: uuid.NewString(), target: n.id, state: state, status: inProgress}
	x.fault.affect(op)
	s.operations[op.name], n.running = op, op
	n.body.Set(provisioningState, state)

	header := s.leadTo(x, op, cmp.Or(n.body.String("location"), s.store.Get(id.Parent()).String("location"), "global"))
	if s.store.typeOf(id.Type).endsAtOnce(x) {
		s.advance(op)
	}
	return header
}

// ended returns the headers that lead to an action's operation, which has succeeded already.
func (s *Server) ended(x *exchange, id ID) http.Header {
	op := &operation{name: uuid.NewString(), target: id, status: "Succeeded"}
	s.operations[op.name] = op
	return s.leadTo(x, op, "global")
}

func (s *Server) leadTo(x *exchange, op *operation, location string) http.Header {
	address := func(collection string) string {
		return s.URL() + "/subscriptions/" + url.PathEscape(cmp.Or(op.target.subscription().Name, s.subscriptionID)) +
			"/providers/" + url.PathEscape(namespace(op.target.Type)) + "/locations/" + url.PathEscape(location) + "/" + collection + "/" + op.name +
			"?api-version=" + url.QueryEscape(x.query.Get("api-version"))
	}
	header := http.Header{}
	header.Set("Azure-AsyncOperation", address("operations"))
	header.Set("Retry-After", "0")
	if op.state == deleting {
		header.Set("Location", address("operationresults"))
	}
	return header
}

// endsAtOnce is false under a fault, whose operation the client is meant to poll.
func (t *Type) endsAtOnce(x *exchange) bool { return t.instant && x.fault == nil }

// advance ends the operation, unless a fault holds it.
func (s *Server) advance(op *operation) {
	if op == nil || op.status != inProgress || op.heldBy != nil && !op.heldBy.cleared {
		return
	}
	op.status = "Succeeded"
	if op.failure != nil {
		op.status = "Failed"
	}
	n := s.store.place(op.target)
	n.running = nil
	n.body.Set(provisioningState, op.status)
	if op.state == deleting && op.failure == nil {
		s.store.Remove(op.target)
	}
}

// preempt cancels an operation that a deletion or an operator's change has displaced.
func (op *operation) preempt() {
	if op == nil || op.status != inProgress {
		return
	}
	code := "OperationPreempted"
	if namespace(op.target.Type) == namespace(clusterType) {
		code = "AKSOperationPreempted"
	}
	op.status = "Canceled"
	op.failure = Refuse(http.StatusConflict, code, "This operation has been preempted by another operation.")
}

// poll answers the Azure-AsyncOperation address with a status, and the Location address with a result.
func (s *Server) poll(op *operation, address ID) reply {
	s.advance(op)
	answer := ok(Object{"name": op.name, "status": op.status})
	wantsResult := strings.EqualFold(lastSegment(address.Type), "operationresults")
	switch {
	case op.status == inProgress:
		answer.header = http.Header{"Retry-After": {"1"}}
		if wantsResult {
			answer.status, answer.body = http.StatusAccepted, nil
		}
	case op.failure != nil && wantsResult:
		return refused(op.failure)
	case op.failure != nil:
		answer.body["error"], answer.code = op.failure.envelope()["error"], op.failure.Code
	case wantsResult:
		return reply{status: http.StatusNoContent}
	}
	return answer
}

// checkIdle refuses a write while an operation runs on the resource. A cluster and its pools
// also exclude each other, though two pools do not, and deleting the cluster displaces them all.
func (s *Server) checkIdle(x *exchange, t *Type, id ID) error {
	if x.method == http.MethodDelete && (id.is(clusterType) || id.is(groupType)) {
		return nil
	}
	related := []*node{s.store.nodes[id.key()]}
	switch {
	case id.is(clusterType):
		related = append(related, s.store.children(id, poolType)...)
	case id.is(poolType):
		related = append(related, s.store.nodes[id.Parent().key()])
	}
	busy := slices.IndexFunc(related, func(n *node) bool { return n != nil && n.running != nil })
	if busy < 0 {
		return nil
	}
	op := related[busy].running
	// Time passes for the refused client too, or an operation that nobody polls would never end.
	s.advance(op)
	code := "OperationNotAllowed"
	if namespace(t.Name) == "Microsoft.Network" {
		code = "AnotherOperationInProgress"
	}
	return Refuse(http.StatusConflict, code, "Operation is not allowed because there's an in progress operation (%s %s, operation ID: %s). "+
		"Please wait for it to finish before starting a new operation.", op.state, op.target.Name, op.name)
}
