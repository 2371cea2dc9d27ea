// Package studio serves the studio's pages, and its sessions over a WebSocket.
//
// A [Server] answers only requests that name this machine and come from its own
// pages. No request can name a file: one that is followed was given at the start.
package studio

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"syscall"
	"time"
)

// Loopback is the host that only this machine can reach.
const Loopback = "127.0.0.1"

// A Server is a bound port. Mount handlers on it, and then call Serve.
type Server struct {
	http.ServeMux
	// Fronts are the addresses at which a reverse proxy offers the server.
	Fronts []*url.URL
	// Grace is how long the requests under way may go on, once it is told to stop.
	Grace time.Duration

	host     string
	listener net.Listener
}

// Listen binds a port of host, or if port is 0, any free one. The server must be closed.
func Listen(ctx context.Context, host string, port int) (*Server, error) {
	const windowsAddressInUse = syscall.Errno(10048)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	switch {
	case errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse):
		return nil, fmt.Errorf("port %d is in use, perhaps by another studio or host: choose one with --port, or any free one with --port 0", port)
	case errors.Is(err, os.ErrPermission):
		return nil, fmt.Errorf("this user may not use port %d: choose another with --port", port)
	case err != nil:
		return nil, fmt.Errorf("cannot serve on %s: %w", host, errors.Unwrap(err))
	}
	return &Server{host: host, listener: listener}, nil
}

func (s *Server) address() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Public reports whether other machines can reach the server.
func (s *Server) Public() bool { return !s.address().IP.IsLoopback() }

// URL is where a browser on this machine finds the server.
func (s *Server) URL() string {
	host := s.host
	if s.address().IP.IsUnspecified() {
		host = Loopback
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(s.address().Port)) + "/"
}

// Serve answers requests until ctx ends, which is no error.
func (s *Server) Serve(ctx context.Context) error {
	rule := guard{next: &s.ServeMux, names: []string{"localhost", s.host}, public: s.Public()}
	if name, err := os.Hostname(); err == nil && rule.public {
		rule.names = append(rule.names, name, name+".local")
	}
	for _, front := range s.Fronts {
		rule.names, rule.origins = append(rule.names, front.Hostname()), append(rule.origins, front.Scheme+"://"+front.Host)
	}
	server := &http.Server{Handler: rule, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	stopped := make(chan struct{})
	defer context.AfterFunc(ctx, func() {
		defer close(stopped)
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.Grace)
		defer cancel()
		_ = server.Shutdown(grace) // what outlasts it is cut off
		_ = server.Close()
	})()
	if err := server.Serve(s.listener); ctx.Err() == nil {
		return fmt.Errorf("the server has stopped: %w", err)
	}
	<-stopped
	return nil
}

// Close frees the port.
func (s *Server) Close() { _ = s.listener.Close() }
