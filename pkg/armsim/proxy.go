package armsim

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
)

// Blocked returns the hosts that the proxy refused, each once, in order of first attempt.
func (s *Server) Blocked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.blocked)
}

// dialSelf is the only way in which the package opens a connection.
func (s *Server) dialSelf(ctx context.Context, _, address string) (net.Conn, error) {
	own := strings.Replace(s.host, "localhost", "127.0.0.1", 1)
	if address != own && !strings.EqualFold(address, s.host) && !s.servesHost(address) {
		return nil, fmt.Errorf("the Holdfast simulator refuses to connect to %s: only %s is simulated", address, s.host)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", own)
}

// serveProxy tunnels to the simulator, for its data planes and for clients such as curl that
// proxy even localhost. It refuses everything else.
func (s *Server) serveProxy(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect {
		if azure, err := s.dialSelf(r.Context(), "tcp", r.Host); err == nil {
			tunnel(w, azure)
			return
		}
	}
	s.mu.Lock()
	if len(s.blocked) < maxLogEntries && !slices.Contains(s.blocked, r.Host) {
		s.blocked = append(s.blocked, r.Host)
	}
	s.mu.Unlock()
	http.Error(w, "The Holdfast simulator lets no request out, so it refused one to "+r.Host, http.StatusForbidden)
}

func tunnel(w http.ResponseWriter, azure net.Conn) {
	defer azure.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	if _, err := io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	// A copy ends when either side hangs up, and there is nobody left to tell.
	go func() {
		_, _ = io.Copy(azure, buffered)
		azure.Close()
	}()
	_, _ = io.Copy(client, azure)
}
