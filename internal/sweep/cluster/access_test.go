//go:build !js

package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/orrery/orrery/internal/load"
)

func mute(string) {}

func file(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

// dials checks that access gives an error with some words and no secret, or for "", none.
func dials(t *testing.T, access Access, want string) {
	t.Helper()
	link, err := Dial(t.Context(), access, mute)
	if err == nil {
		link.Close()
	}
	if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush")) {
		t.Errorf("%+v: got %v, want %q", access, err, want)
	}
}

func TestAWrongTokenIsRefusedAndNeverShown(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		dials(t, Access{URL: r.host(), Token: token}, "")
		dials(t, Access{URL: token + "@" + r.host()}, "")
		dials(t, Access{URL: r.host()}, "refused the credentials")
		dials(t, Access{URL: "nats://hush@" + r.host()}, "refused the credentials")
		dials(t, Access{URL: "nats://me:hush@" + r.host()}, "refused the credentials")
		dials(t, Access{URL: r.host(), Creds: "hush"}, "cannot read the file of --creds")
		dials(t, Access{URL: r.host(), NKey: file(t, []byte("hush"))}, "no user's seed")
		dials(t, Access{URL: r.host(), Cert: "cert.pem"}, "give both")
		r.stop()
		dials(t, Access{URL: "nats://hush@" + r.host()}, "no NATS server answers at nats://"+r.host())
	})
}

func TestAURLIsShownWithoutItsSecretsOrNotAtAll(t *testing.T) {
	for url, want := range map[string]string{
		"lab":                                  "nats://lab",
		"tls://me:hush@lab:1":                  "tls://lab:1",
		"nats://me:hu%2Fsh@a, nats://hush@b:2": "nats://a,nats://b:2",
		"nats://me:hu@sh@[::1]:3":              "nats://[::1]:3",
		"nats://me:hu/sh@lab":                  "",
		"nats://hu/sh@lab":                     "",
		"nats://me@hu#sh@lab":                  "",
		"nats://hu,sh@lab":                     "",
		"nats://me:hu%sh@lab":                  "",
		"http://lab":                           "",
		"":                                     "",
	} {
		if got, err := (Access{URL: url}).address(); got != want || errors.Is(err, errURL) != (want == "") {
			t.Errorf("%q: got %q and %v, want %q", url, got, err, want)
		}
	}
}

func TestTheEnvironmentFillsOnlyGaps(t *testing.T) {
	for _, name := range strings.Fields("URL USER PASSWORD TOKEN CREDS NKEY CA CERT KEY") {
		t.Setenv("NATS_"+name, name)
	}
	for given, want := range map[Access]Access{
		{}:                      {"URL", "USER", "PASSWORD", "TOKEN", "CREDS", "NKEY", "CA", "CERT", "KEY"},
		{URL: "a@b", CA: "own"}: {URL: "a@b", CA: "own", Cert: "CERT", Key: "KEY"},
		{NKey: "own"}:           {URL: "URL", NKey: "own", CA: "CA", Cert: "CERT", Key: "KEY"},
	} {
		if got := given.OrEnvironment(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func serving(t *testing.T, options *server.Options) (url string) {
	options.Host, options.Port, options.StoreDir = "127.0.0.1", server.RANDOM_PORT, t.TempDir()
	s, err := start(options)
	must(t, err)
	t.Cleanup(s.Shutdown)
	return s.ClientURL()
}

func keys(t *testing.T, kind nkeys.PrefixByte) (pair nkeys.KeyPair, public string, seed []byte) {
	pair, err := nkeys.CreatePair(kind)
	must(t, err)
	public, publicErr := pair.PublicKey()
	seed, seedErr := pair.Seed()
	must(t, publicErr, seedErr)
	return pair, public, seed
}

func TestPasswordsSeedsAndCredentialsLetAClientIn(t *testing.T) {
	t.Parallel()
	_, user, seed := keys(t, nkeys.PrefixByteUser)
	url := serving(t, &server.Options{Users: []*server.User{{Username: "me", Password: "hush"}}, Nkeys: []*server.NkeyUser{{Nkey: user}}})
	dials(t, Access{URL: url, User: "me", Password: "hush"}, "")
	dials(t, Access{URL: strings.Replace(url, "//", "//me:hush@", 1)}, "")
	dials(t, Access{URL: url, NKey: file(t, seed)}, "")

	operatorPair, operator, _ := keys(t, nkeys.PrefixByteOperator)
	resolver := &server.MemAccResolver{}
	account := func(limits jwt.JetStreamLimits) (public string, creds string) {
		pair, public, _ := keys(t, nkeys.PrefixByteAccount)
		claims := jwt.NewAccountClaims(public)
		claims.Limits.JetStreamLimits = limits
		signed, accountErr := claims.Encode(operatorPair)
		pass, userErr := jwt.NewUserClaims(user).Encode(pair)
		text, err := jwt.FormatUserConfig(pass, seed)
		must(t, accountErr, userErr, err, resolver.Store(public, signed))
		return public, file(t, text)
	}
	system, _ := account(jwt.JetStreamLimits{})
	_, without := account(jwt.JetStreamLimits{})
	_, with := account(jwt.JetStreamLimits{DiskStorage: -1, Streams: -1, Consumer: -1})
	url = serving(t, &server.Options{TrustedKeys: []string{operator}, AccountResolver: resolver, SystemAccount: system})
	dials(t, Access{URL: url, Creds: with}, "")
	dials(t, Access{URL: url, Creds: without}, "no JetStream")
	dials(t, Access{URL: url}, "refused the credentials")
}

// selfSigned returns a certificate for 127.0.0.1 that is its own authority.
func selfSigned(t *testing.T) Access {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	form := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}},
		IsCA: true, BasicConstraintsValid: true,
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, form, form, public, private)
	key, keyErr := x509.MarshalPKCS8PrivateKey(private)
	must(t, certificateErr, keyErr)
	path := file(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	return Access{CA: path, Cert: path, Key: file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))}
}

func TestTheEmbeddedServerCarriesASweepOverTLSAndLeavesNoFiles(t *testing.T) {
	t.Parallel()
	access := selfSigned(t)
	s, err := Serve("0", access)
	must(t, err)
	access.URL, access.Token = s.URL, s.Token
	if !strings.HasPrefix(s.URL, "tls://127.0.0.1:") || len(s.Token) < 26 {
		t.Fatalf("it serves at %s with a token of %d letters", s.URL, len(s.Token))
	}
	dials(t, Access{URL: s.URL, Token: s.Token}, "--tlsca")
	dials(t, Access{URL: s.URL, Token: s.Token, CA: access.CA}, "--tlscert")
	dials(t, Access{URL: s.URL, Token: "hush", CA: access.CA, Cert: access.Cert, Key: access.Key}, "refused the credentials")
	if _, err := Serve(strings.TrimPrefix(s.URL, "tls://"), Access{}); err == nil || !strings.Contains(err.Error(), "cannot serve at") {
		t.Errorf("a port in use gave %v", err)
	}

	outside, outsideErr := Dial(t.Context(), access, mute)
	inside, insideErr := s.Dial(t.Context(), mute)
	must(t, outsideErr, insideErr)
	stop, plan := hire(t, outside, Worker{}), walks(t, 2)
	sameRows(t, gather(t, Source(inside, plan, load.Setting{}, Options{}), 0)(), local(t, plan))
	stop()
	outside.Close()
	inside.Close()
	must(t, s.Close())
	if _, err := os.Stat(s.folder); err == nil {
		t.Errorf("%s is left", s.folder)
	}
}
