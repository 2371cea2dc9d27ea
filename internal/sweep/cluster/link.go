//go:build !js

package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/orrery/orrery/internal/abandon"
)

const (
	retryPause  = 100 * time.Millisecond
	requestTime = 5 * time.Second
	// transferTime bounds the passage of one object, which may hold a GiB of inputs.
	transferTime = 30 * time.Minute
	// A server that is there, and has failed a request for this long, is given up.
	patience = 30 * time.Second
)

// ErrUnreachable says that no server answered at an address.
var ErrUnreachable = errors.New("no NATS server answers")

// A Link is a connection to a server, which mends itself for as long as it is open.
type Link struct {
	// Address is the server's URL, without secrets.
	Address string

	conn *nats.Conn
	js   jetstream.JetStream
	note func(string)
	// life ends with the link, and its cause says why.
	life context.Context

	mutex sync.Mutex
	// spell ends when the connection next drops, so that no request waits on a dead one.
	spell    context.Context
	endSpell context.CancelFunc
}

// Dial connects to a server. Note hears what a person should know, a line at a
// time, from any goroutine.
func Dial(ctx context.Context, access Access, note func(string)) (*Link, error) {
	address, err := access.address()
	if err != nil {
		return nil, err
	}
	options, err := access.options()
	if err != nil {
		return nil, err
	}
	return dial(ctx, access.URL, address, note, options...)
}

func dial(ctx context.Context, url, address string, note func(string), options ...nats.Option) (*Link, error) {
	life, end := context.WithCancelCause(context.Background())
	l := &Link{Address: address, note: note, life: life}
	l.spell, l.endSpell = context.WithCancel(life)
	options = append(options,
		nats.Name("orrery"), nats.Timeout(requestTime), nats.PingInterval(10*time.Second),
		nats.MaxReconnects(-1), nats.ReconnectWait(2*retryPause), nats.ReconnectJitter(retryPause, retryPause),
		nats.ReconnectBufSize(-1), // a request that is sent late would take a job that nobody awaits
		nats.DisconnectErrHandler(l.dropped),
		nats.ReconnectHandler(func(*nats.Conn) { note("the server is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				end(l.explain(err))
			}
		}),
		nats.ClosedHandler(func(conn *nats.Conn) { end(l.explain(cmp.Or(conn.LastError(), nats.ErrConnectionClosed))) }),
	)
	conn, err := abandon.Await(ctx, func() (*nats.Conn, error) { return nats.Connect(url, options...) }, (*nats.Conn).Close)
	if err != nil {
		end(err)
		return nil, cmp.Or(ctx.Err(), l.explain(err))
	}
	l.conn = conn
	if l.js, err = jetstream.New(conn); err == nil {
		err = l.retry(ctx, requestTime, func(ctx context.Context) error {
			_, err := l.js.AccountInfo(ctx)
			return err
		})
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close ends the link.
func (l *Link) Close() { l.conn.Close() }

func (l *Link) dropped(conn *nats.Conn, _ error) {
	l.mutex.Lock()
	l.endSpell()
	l.spell, l.endSpell = context.WithCancel(l.life)
	l.mutex.Unlock()
	if !conn.IsClosed() {
		l.note("lost the server at " + l.Address + "; waiting for it")
	}
}

// explain says what to do about an error of the client.
func (l *Link) explain(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	op, _ := errors.AsType[*net.OpError](err)
	_, unnamed := errors.AsType[*net.DNSError](err)
	switch {
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked):
		return fmt.Errorf("the server at %s refused the credentials: check the token or password, --creds or --nkey", l.Address)
	case untrusted:
		return fmt.Errorf("the server at %s is not trusted: name its authority with --tlsca (%w)", l.Address, err)
	case errors.Is(err, nats.ErrTLS), op != nil && op.Op == "remote error":
		return fmt.Errorf("the server at %s broke off TLS: it may want a certificate, from --tlscert and --tlskey (%w)", l.Address, err)
	case unnamed:
		return fmt.Errorf("cannot find the host of %s: check its name", l.Address)
	case errors.Is(err, nats.ErrNoServers), op != nil && op.Op == "dial":
		return fmt.Errorf("%w at %s", ErrUnreachable, l.Address)
	case lacksJetStream(err):
		return fmt.Errorf("the server at %s has no JetStream for this account: start it with -js", l.Address)
	}
	return fmt.Errorf("the server at %s: %w", l.Address, err)
}

func lacksJetStream(err error) bool {
	return errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount)
}

// attempt makes one request, which ends early if the connection drops.
func (l *Link) attempt(ctx context.Context, limit time.Duration, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	l.mutex.Lock()
	stop := context.AfterFunc(l.spell, cancel)
	l.mutex.Unlock()
	defer stop()
	return request(ctx)
}

// retry repeats a request until the server grants or refuses it. It waits for
// ever for a server that is away.
func (l *Link) retry(ctx context.Context, limit time.Duration, request func(context.Context) error) error {
	for since := time.Now(); ; {
		err := l.attempt(ctx, limit, request)
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case l.life.Err() != nil:
			return context.Cause(l.life)
		case !l.conn.IsConnected():
			since = time.Now()
		case refused && refusal.Code != 503, gone(err), lacksJetStream(err), time.Since(since) > patience:
			return l.explain(err)
		}
		pause(ctx, retryPause)
	}
}

// gone reports whether the server lacks something that a sweep put there.
func gone(err error) bool {
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound) ||
		errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, jetstream.ErrObjectNotFound)
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// room is the most that one message can carry, less its headers.
func (l *Link) room() int { return int(l.conn.MaxPayload()) - 512 }

func (l *Link) put(ctx context.Context, sweep id, name string, data []byte) error {
	meta := jetstream.ObjectMeta{Name: name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(l.room(), 128<<10))}}
	return l.retry(ctx, transferTime, func(ctx context.Context) error {
		store, err := l.js.ObjectStore(ctx, sweep.store())
		if err == nil {
			_, err = store.Put(ctx, meta, bytes.NewReader(data))
		}
		return err
	})
}

func (l *Link) get(ctx context.Context, sweep id, name string) (data []byte, err error) {
	err = l.retry(ctx, transferTime, func(ctx context.Context) error {
		store, err := l.js.ObjectStore(ctx, sweep.store())
		if err == nil {
			// The client's read heeds a deadline, but not a cancellation.
			data, err = abandon.Await(ctx, func() ([]byte, error) { return store.GetBytes(ctx, name) }, nil)
		}
		return err
	})
	return data, err
}
