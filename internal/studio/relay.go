package studio

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path"
)

// Relay passes requests on to the gallery at base. Its answers arrive under the studio's
// origin, which can reach the followed file, so they are never more than JSON or a PNG.
func Relay(base *url.URL) http.Handler {
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(base)
			r.Out.Header = only(r.In.Header, "Authorization", "Content-Type", "If-None-Match")
		},
		ModifyResponse: func(answer *http.Response) error {
			if moved := answer.StatusCode/100 == 3 && answer.StatusCode != http.StatusNotModified; moved || answer.StatusCode < http.StatusOK {
				return fmt.Errorf("it answered with status %d: give --gallery its present address", answer.StatusCode)
			}
			answer.Header = only(answer.Header, "Content-Type", "Content-Length", "Etag", "Retry-After")
			answer.Header.Set("Cache-Control", "no-cache") // tomorrow this address may stand for another gallery
			if answer.Header.Get("Content-Type") != "image/png" {
				answer.Header.Set("Content-Type", "application/json")
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			refuse(w, http.StatusBadGateway, fmt.Sprintf("cannot reach the gallery at %s: %v", base, err))
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path.Clean(r.URL.Path) { // dots that were escaped
			refuse(w, http.StatusNotFound, "there is no such path")
			return
		}
		proxy.ServeHTTP(w, r)
	})
}

func only(header http.Header, names ...string) http.Header {
	kept := http.Header{}
	for _, name := range names {
		if value := header.Get(name); value != "" {
			kept.Set(name, value)
		}
	}
	return kept
}
