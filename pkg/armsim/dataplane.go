package armsim

import (
	"net/http"
	"strings"
	"time"
)

// dataPlane is a service at a host that bears a resource's name. Clients reach it through the
// proxy, which leads the host back to this server.
type dataPlane struct {
	// suffix follows the resource's name in the host.
	suffix    string
	ownerType string
	// read signs the client in and reads the request's body.
	read  func(s *Server, r *http.Request, x *exchange) error
	route func(s *Store, owner *node, x *exchange) (reply, error)
}

// dataPlanes is filled while the package initialises.
var dataPlanes []*dataPlane

// dataRequest is what a request to a data plane has beyond one to Resource Manager.
type dataRequest struct {
	plane *dataPlane
	// owner is the name of the vault or the account.
	owner    string
	segments []string
	header   http.Header
}

// dataPlaneAt returns the service at a host, if there is one, and the resource's name in it.
func dataPlaneAt(host string) (*dataPlane, string) {
	name, suffix, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(host), ":443"), ".")
	for _, plane := range dataPlanes {
		if plane.suffix == suffix {
			return plane, name
		}
	}
	return nil, ""
}

// servesHost reports whether a host belongs to a resource that the simulator holds. Any other,
// such as the account of a remote state, is refused.
func (s *Server) servesHost(host string) bool {
	plane, name := dataPlaneAt(host)
	s.mu.Lock()
	defer s.mu.Unlock()
	return plane != nil && s.store.named(plane.ownerType, name) != nil
}

func newDataExchange(r *http.Request, plane *dataPlane, owner string) *exchange {
	path := cleanPath(r.URL.Path)
	return &exchange{
		method: r.Method, path: "https://" + owner + "." + plane.suffix + path, query: r.URL.Query(), start: time.Now(),
		data: &dataRequest{plane: plane, owner: owner, segments: strings.Split(path[1:], "/"), header: r.Header},
	}
}

func (s *Server) routeData(x *exchange) (reply, error) {
	owner := s.store.named(x.data.plane.ownerType, x.data.owner)
	if owner == nil {
		return reply{}, Refuse(http.StatusNotFound, "ResourceNotFound", "The resource '%s' has been deleted.", x.data.owner)
	}
	return x.data.plane.route(s.store, owner, x)
}

// segment returns a part of the path, or "" if it is shorter.
func (d *dataRequest) segment(index int) string {
	if index < len(d.segments) {
		return d.segments[index]
	}
	return ""
}

func noDataRoute(x *exchange) *Error {
	return notSimulated(x.method, x.path, "This part of the data plane is not simulated.")
}
