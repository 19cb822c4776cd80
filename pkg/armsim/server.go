// Package armsim simulates Azure Resource Manager on loopback, so that the real azurerm provider
// and the Azure SDK run without an account.
//
// Call [Start], and give [Server.Env] to a child process or [Server.Credential] and
// [Server.ClientOptions] to an SDK client. Between steps, change Azure with [Server.Update] and
// the drift methods, make it misbehave with [Server.Inject], and see what clients did with
// [Server.Requests]. Servers share nothing, and every method is safe for concurrent use.
//
// docs/simulator-behaviour.md lists what is simulated and what each behaviour rests on.
package armsim

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// The account that a server has unless Options or a snapshot name another.
const (
	DefaultSubscriptionID = "00000000-0000-0000-0000-000000000001"
	DefaultTenantID       = "22222222-2222-2222-2222-222222222222"
	DefaultClientID       = "33333333-3333-3333-3333-333333333333"
	DefaultObjectID       = "55555555-5555-5555-5555-555555555555"
)

// Options configures a server. The zero value is an empty subscription.
type Options struct {
	// SubscriptionID and TenantID default to those in the first snapshot that is loaded.
	SubscriptionID string
	TenantID       string
	// ClientID and ObjectID say who signs in, as azurerm_client_config reports it.
	ClientID string
	ObjectID string
	// PageSize is the most entries in one page of a list. The default is 100.
	PageSize int
	// KubernetesVersion is the full version that a cluster gets if it names none, and the patch
	// that its minor version stands for. The default is Azure's on the day On, or else 1.33.5.
	KubernetesVersion string
	// On is the day whose Kubernetes versions, VM sizes and retirements apply. The zero value keeps
	// no calendar, so that nothing is refused for its age.
	On time.Time
	// NewSubscription starts with only the resource providers that Azure registers by itself.
	// Otherwise a resource provider is taken to be registered unless a snapshot says that it is not.
	NewSubscription bool
	// VCPUQuota is the most vCPUs that pools and machines may have in one region. 0 is no limit.
	VCPUQuota int
	// Types adds resource types, or replaces built-in ones of the same name.
	Types []Type
	// StoreUnknownTypes stores a type that is not modelled as it is sent, with the behaviour that
	// all of Resource Manager's types share. Without it, such a type gets CodeNotSimulated.
	// Server.StoredOnly lists these resources, and Request.Echoed marks the requests for them.
	StoreUnknownTypes bool
}

// Server is one simulated Azure. Close it when done.
type Server struct {
	options     Options
	host        string
	proxyURL    string
	authority   *authority
	secret      string
	signingKey  []byte
	httpServers []*http.Server
	client      *http.Client

	mu             sync.Mutex
	store          *Store
	subscriptionID string
	loaded         bool
	operations     map[string]*operation
	faults         []*Injection
	requests       []Request
	blocked        []string
}

// Start serves on two free loopback ports: one for Azure, and one for the proxy.
func Start(options Options) (*Server, error) {
	store, err := newStore(options)
	if err != nil {
		return nil, err
	}
	options.PageSize = cmp.Or(options.PageSize, defaultPageSize)
	options.ClientID = cmp.Or(options.ClientID, DefaultClientID)
	options.ObjectID = cmp.Or(options.ObjectID, DefaultObjectID)
	s := &Server{
		options:        options,
		secret:         rand.Text(),
		signingKey:     []byte(rand.Text()),
		store:          store,
		subscriptionID: cmp.Or(options.SubscriptionID, DefaultSubscriptionID),
		operations:     map[string]*operation{},
	}
	if s.authority, err = newAuthority(); err != nil {
		return nil, fmt.Errorf("make the simulator's certificate: %w", err)
	}
	s.client = &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: s.authority.pool},
		DialContext:     s.dialSelf,
	}}
	if err := s.listen(); err != nil {
		return nil, errors.Join(fmt.Errorf("start the simulator on loopback: %w", err), s.Close())
	}
	return s, nil
}

func newStore(options Options) (*Store, error) {
	if options.PageSize < 0 {
		return nil, fmt.Errorf("armsim: PageSize is %d; give a positive number, or 0 for the default", options.PageSize)
	}
	if options.VCPUQuota < 0 {
		return nil, fmt.Errorf("armsim: VCPUQuota is %d; give a positive number, or 0 for no limit", options.VCPUQuota)
	}
	versions, err := newVersionCatalog(options.KubernetesVersion, options.On)
	if err != nil {
		return nil, err
	}
	store := &Store{
		nodes: map[string]*node{}, byType: index{}, byName: index{}, listings: map[string][]*node{}, types: map[string]*Type{},
		tenantID: cmp.Or(options.TenantID, DefaultTenantID), versions: versions,
		newSubscription: options.NewSubscription, vCPUQuota: options.VCPUQuota, storesUnknown: options.StoreUnknownTypes,
		history: history{deletedSizes: map[string]bool{}, upgrades: map[string]upgrade{}},
	}
	for _, t := range slices.Concat(builtinTypes, options.Types) {
		if !strings.Contains(strings.Trim(t.Name, "/"), "/") {
			return nil, fmt.Errorf("armsim: the type name %q is not of the form Microsoft.Namespace/things", t.Name)
		}
		store.types[strings.ToLower(t.Name)] = &t
	}
	return store, nil
}

func (s *Server) listen() error {
	azure, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return errors.Join(err, azure.Close())
	}
	s.host = strings.Replace(azure.Addr().String(), "127.0.0.1", "localhost", 1)
	s.proxyURL = "http://" + proxy.Addr().String()

	// Only HTTP/1.1 is offered, so that a dropped connection is one request's.
	s.serve(tls.NewListener(azure, &tls.Config{Certificates: []tls.Certificate{s.authority.leaf}}), s.serveAzure)
	s.serve(proxy, s.serveProxy)
	return nil
}

func (s *Server) serve(listener net.Listener, handler http.HandlerFunc) {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: time.Minute,
		// Terraform ends providers in mid-handshake, which is not worth a line on the user's screen.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	s.httpServers = append(s.httpServers, server)
	// Serve ends only when Close is called.
	go func() { _ = server.Serve(listener) }()
}

// Close stops the server and removes its certificate file. The resources can still be read.
func (s *Server) Close() error {
	var errs []error
	for _, server := range s.httpServers {
		errs = append(errs, server.Close())
	}
	s.client.CloseIdleConnections()
	return errors.Join(append(errs, os.RemoveAll(s.authority.dir))...)
}

// URL returns the address of Resource Manager and of sign-in, as https://localhost:PORT.
func (s *Server) URL() string { return "https://" + s.host }

// SubscriptionID returns the subscription that Env names. Clients may use any other as well.
func (s *Server) SubscriptionID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.subscriptionID
}

// TenantID returns the directory that Env names.
func (s *Server) TenantID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.store.tenantID
}

// GroupID returns the id of a resource group in the server's subscription.
func (s *Server) GroupID(name string) string {
	return "/subscriptions/" + s.SubscriptionID() + "/resourceGroups/" + name
}
