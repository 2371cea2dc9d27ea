package studio

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// policy lets a page reach its own server and nothing else. The editors set styles inline.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; " +
	"style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; font-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// A guard keeps other sites out. Origin stops their pages from calling here, and
// Host stops them from pointing a name of their own at this machine.
type guard struct {
	next  http.Handler
	names []string
	// public accepts any numeric address, since no site can pass for one.
	public bool
	// origins are those under which a reverse proxy shows the pages.
	origins []string
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	switch origin := r.Header.Get("Origin"); {
	case !g.knows(r.Host):
		http.Error(w, "this server does not answer to that host name: use the address that it printed", http.StatusForbidden)
	case origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && !slices.Contains(g.origins, origin):
		http.Error(w, "this server answers only its own pages", http.StatusForbidden)
	default:
		g.next.ServeHTTP(w, r)
	}
}

// knows ignores the port, which a tunnel may change.
func (g guard) knows(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if address, err := netip.ParseAddr(name); err == nil {
		return g.public || address.IsLoopback()
	}
	return name != "" && slices.ContainsFunc(g.names, func(known string) bool { return strings.EqualFold(known, name) })
}
