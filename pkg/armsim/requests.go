package armsim

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// maxLogEntries bounds the memory of a server that runs for days. Past it, the older half goes.
const maxLogEntries = 200_000

// Request is one entry in the log of what clients asked of Azure. Sign-in and changes
// made through the Go API are not logged.
type Request struct {
	Method string
	// Path is as the client spelled it, decoded and without doubled slashes. For a data plane
	// it starts with the host, as in https://NAME.vault.azure.net/secrets/NAME.
	Path  string
	Query url.Values
	// Body is as it was sent, with any secret in it.
	Body Object
	// Status is 0 if the connection was dropped.
	Status int
	// Code is the error code of a refusal or of a failed operation, such as CodeNotSimulated.
	Code string
	// Echoed is set if the type is not modelled, so that the simulator stores what is sent
	// without Azure's defaults or refusals.
	Echoed bool
	// Duration is the time from reading the request to having the response encoded.
	Duration time.Duration
}

// IsWrite reports whether the request is a PUT, PATCH or DELETE. A POST is counted only on a
// data plane, since azurerm reads keys and credentials from Resource Manager with it.
func (r Request) IsWrite() bool {
	return r.Method == http.MethodPut || r.Method == http.MethodPatch || r.Method == http.MethodDelete ||
		r.Method == http.MethodPost && strings.HasPrefix(r.Path, "https://")
}

// String returns the method and the path.
func (r Request) String() string { return r.Method + " " + r.Path }

// Requests returns the log, in the order in which the requests took effect.
func (s *Server) Requests() []Request { return s.logged(func(Request) bool { return true }) }

// Writes returns the log's writes, refused ones included.
func (s *Server) Writes() []Request { return s.logged(Request.IsWrite) }

// Unsimulated returns the routes that clients asked for and the simulator lacks, each once, as
// "METHOD path".
func (s *Server) Unsimulated() []string {
	var routes []string
	for _, request := range s.logged(func(r Request) bool { return r.Code == CodeNotSimulated }) {
		routes = append(routes, request.String())
	}
	slices.Sort(routes)
	return slices.Compact(routes)
}

// ClearRequests empties the log, so that a test sees one step alone.
func (s *Server) ClearRequests() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = nil
}

func (s *Server) logged(keep func(Request) bool) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	var kept []Request
	for _, request := range s.requests {
		if keep(request) {
			request.Body = request.Body.Clone()
			kept = append(kept, request)
		}
	}
	return kept
}

func (s *Server) record(x *exchange, answer reply) {
	if len(s.requests) >= maxLogEntries {
		s.requests = slices.Delete(s.requests, 0, maxLogEntries/2)
	}
	s.requests = append(s.requests, Request{
		Method: x.method, Path: x.path, Query: x.query, Body: x.body,
		Status: answer.status, Code: answer.code, Echoed: x.echoed, Duration: time.Since(x.start),
	})
}
