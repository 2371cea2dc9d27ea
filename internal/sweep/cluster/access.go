//go:build !js

package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/nats-io/nats.go"
)

// Access says where a server is, and how to be let in.
type Access struct {
	// URL lists servers with commas between. Each may hold user:password@ or token@.
	URL                   string
	User, Password, Token string
	// The rest are paths of files.
	Creds, NKey   string
	CA, Cert, Key string
}

// OrEnvironment fills the gaps from the variables that the nats command reads.
// Credentials that were given shut out all of those in the environment.
func (a Access) OrEnvironment() Access {
	a.URL = cmp.Or(a.URL, os.Getenv("NATS_URL"))
	if a.User+a.Token+a.Creds+a.NKey == "" && !strings.Contains(a.URL, "@") {
		a.User, a.Password, a.Token = os.Getenv("NATS_USER"), os.Getenv("NATS_PASSWORD"), os.Getenv("NATS_TOKEN")
		a.Creds, a.NKey = os.Getenv("NATS_CREDS"), os.Getenv("NATS_NKEY")
	}
	a.CA = cmp.Or(a.CA, os.Getenv("NATS_CA"))
	a.Cert, a.Key = cmp.Or(a.Cert, os.Getenv("NATS_CERT")), cmp.Or(a.Key, os.Getenv("NATS_KEY"))
	return a
}

// errURL cannot quote the URL: in one that does not parse, any part may be a secret.
var errURL = errors.New("the NATS URL is not valid: write it as nats://host:4222, nats://token@host or nats://user:password@host, " +
	"with any of , / ? # % @ in a secret percent-encoded")

// address returns the URL without its secrets.
func (a Access) address() (string, error) {
	servers := strings.Split(a.URL, ",")
	for i, server := range servers {
		server = strings.TrimSpace(server)
		if !strings.Contains(server, "://") {
			if len(servers) > 1 && strings.Contains(a.URL, "@") {
				return "", errURL // the comma may be inside a secret
			}
			server = "nats://" + server
		}
		u, err := url.Parse(server)
		if err != nil || u.Hostname() == "" || u.User == nil && strings.Contains(server, "@") ||
			strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return "", errURL
		}
		switch u.Scheme {
		case "nats", "tls", "ws", "wss":
		default:
			return "", errURL
		}
		servers[i] = u.Scheme + "://" + u.Host
	}
	return strings.Join(servers, ","), nil
}

var errHalfPair = errors.New("--tlscert and --tlskey go together: give both")

func (a Access) options() ([]nats.Option, error) {
	if (a.Cert == "") != (a.Key == "") {
		return nil, errHalfPair
	}
	// The errors leave out the path, where people paste the secret itself.
	for _, file := range [][2]string{{"creds", a.Creds}, {"nkey", a.NKey}, {"tlskey", a.Key}} {
		if _, err := os.ReadFile(file[1]); file[1] != "" && err != nil {
			return nil, fmt.Errorf("cannot read the file of --%s: %w", file[0], errors.Unwrap(err))
		}
	}
	var options []nats.Option
	switch {
	case a.Creds != "":
		options = append(options, nats.UserCredentials(a.Creds))
	case a.NKey != "":
		option, err := nats.NkeyOptionFromSeed(a.NKey)
		if err != nil {
			return nil, fmt.Errorf("the file of --nkey holds no user's seed: %w", err)
		}
		options = append(options, option)
	case a.User != "" && a.Password != "":
		options = append(options, nats.UserInfo(a.User, a.Password))
	case a.Token != "" || a.User != "": // the nats command takes a lone user for a token
		options = append(options, nats.Token(cmp.Or(a.Token, a.User)))
	}
	if a.CA != "" {
		options = append(options, nats.RootCAs(a.CA))
	}
	if a.Cert != "" {
		options = append(options, nats.ClientCert(a.Cert, a.Key))
	}
	return options, nil
}
