//go:build !js

package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// A Server is a NATS server inside this process.
type Server struct {
	// URL is where workers find it. It does not hold the token.
	URL   string
	Token string

	nats   *server.Server
	folder string
}

// Serve starts a server at host:port, or at a lone port of 127.0.0.1. Port 0 is
// any free one. It asks for the Token of access, or else a random one. With a Cert
// and Key it speaks TLS, and with a CA too it asks for clients' certificates.
func Serve(address string, access Access) (*Server, error) {
	options, err := listening(address, access)
	if err != nil {
		return nil, err
	}
	s := &Server{Token: cmp.Or(access.Token, rand.Text())}
	if s.folder, err = os.MkdirTemp("", "orrery-nats-"); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the server: %w", err)
	}
	options.Authorization, options.StoreDir = s.Token, s.folder
	host, scheme := options.Host, "nats://"
	if s.nats, err = start(options); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot serve at %s: %w", address, err), os.RemoveAll(s.folder))
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	if options.TLSConfig != nil {
		scheme = "tls://"
	}
	_, port, _ := net.SplitHostPort(s.nats.Addr().String())
	s.URL = scheme + net.JoinHostPort(host, port)
	return s, nil
}

func listening(address string, access Access) (*server.Options, error) {
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	host, digits, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil || strings.ContainsAny(host, "@/") {
		return nil, errors.New("write the address to serve as host:port, such as 0.0.0.0:4222 for every network, or a lone port for this machine")
	}
	options := &server.Options{Host: host, Port: cmp.Or(int(port), server.RANDOM_PORT)}
	if access.CA+access.Cert+access.Key == "" {
		return options, nil
	}
	if access.Cert == "" || access.Key == "" {
		return nil, errHalfPair
	}
	options.TLSVerify = access.CA != ""
	options.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{
		CertFile: access.Cert, KeyFile: access.Key, CaFile: access.CA, Verify: options.TLSVerify,
	})
	if err != nil {
		return nil, fmt.Errorf("cannot use the server's certificate: %w", err)
	}
	return options, nil
}

func start(options *server.Options) (*server.Server, error) {
	options.JetStream, options.NoSigs = true, true
	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	failure := make(fatalLog, 1)
	s.SetLogger(failure, false, false)
	s.Start()
	select {
	case err = <-failure:
	default:
		if s.ReadyForConnections(patience) {
			return s, nil
		}
		err = errors.New("the server did not start")
	}
	s.Shutdown()
	return nil, err
}

// Dial connects to the server without the network.
func (s *Server) Dial(ctx context.Context, note func(string)) (*Link, error) {
	return dial(ctx, "", s.URL, note, nats.InProcessServer(s.nats), nats.Token(s.Token))
}

// Close stops the server, and removes what it stored.
func (s *Server) Close() error {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
	return os.RemoveAll(s.folder)
}

// fatalLog keeps the first fatal error, which a server reports only to its log.
type fatalLog chan error

func (f fatalLog) Fatalf(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	for _, arg := range args {
		if op, ok := arg.(*net.OpError); ok {
			err = op.Err
		}
	}
	select {
	case f <- err:
	default:
	}
}

func (fatalLog) Noticef(string, ...any) {}
func (fatalLog) Warnf(string, ...any)   {}
func (fatalLog) Errorf(string, ...any)  {}
func (fatalLog) Debugf(string, ...any)  {}
func (fatalLog) Tracef(string, ...any)  {}
