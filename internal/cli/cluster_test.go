//go:build !js

package cli

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/sweep/cluster"
)

// enterWithoutNATS keeps the tests from a server that the environment names.
func enterWithoutNATS(t *testing.T) {
	t.Helper()
	enter(t)
	for _, name := range strings.Fields("URL USER PASSWORD TOKEN CREDS NKEY CA CERT KEY") {
		t.Setenv("NATS_"+name, "")
	}
}

// working starts a worker, and returns what stops it.
func working(t *testing.T, flags string) func() outcome {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan outcome, 1)
	go func() { done <- typed(ctx, "worker --json "+flags) }()
	return func() outcome { cancel(); return <-done }
}

const counters = "sweep counter.star --vary fails=2,9 --replicates 3 --steps 5 --every 0.2 "

func TestASweepOverNATSWritesTheLocalFilesAndNoSecret(t *testing.T) {
	enterWithoutNATS(t)
	server, err := cluster.Serve("127.0.0.1:0", cluster.Access{Token: "hush"})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	url := strings.Replace(server.URL, "//", "//hush@", 1)
	stop := working(t, "--nats "+url)
	answered(t, exitOK, counters+"--out here.csv")
	swept := typed(t.Context(), counters+"--out there.csv --resume --nats "+url)
	wrong := typed(t.Context(), counters+"--out there.csv --token hush2 --nats "+server.URL)
	worked := stop()
	if swept.code != exitOK || worked.code != exitOK || !strings.Contains(worked.stdout, `"runs":6`) {
		t.Fatalf("the sweep gave %+v, and the worker %+v", swept, worked)
	}
	if wrong.code != exitRefused || !strings.Contains(wrong.stderr, "refused the credentials") {
		t.Errorf("a wrong token gave %+v", wrong)
	}
	if here, there := content(t, "here.csv"), content(t, "there.csv"); here != there {
		t.Errorf("here:\n%s\nthere:\n%s", here, there)
	}
	all := swept.stdout + swept.stderr + wrong.stdout + wrong.stderr + worked.stderr
	files, _ := os.ReadDir(".")
	for _, file := range files {
		all += content(t, file.Name())
	}
	if strings.Contains(all, "hush") {
		t.Errorf("the token shows in:\n%s", all)
	}
}

// A writer that hands each line of standard error to a function.
type lineHearer func(string)

func (hear lineHearer) Write(line []byte) (int, error) {
	hear(string(line))
	return len(line), nil
}

func TestTheCommandThatServePrintsStartsAWorker(t *testing.T) {
	enterWithoutNATS(t)
	stop := func() outcome { return outcome{} }
	stderr := lineHearer(func(line string) {
		if found := regexp.MustCompile(`NATS_TOKEN=(\w+) orrery worker (--nats nats://127.0.0.1:\d+)`).FindStringSubmatch(line); found != nil {
			t.Setenv("NATS_TOKEN", found[1])
			stop = working(t, found[2])
		}
	})
	code := Main(t.Context(), orrery.Registry(), strings.Fields(counters+"--serve 0"), &strings.Builder{}, stderr)
	left, _ := os.ReadDir(os.TempDir())
	if worked := stop(); code != exitOK || !strings.Contains(worked.stdout, `"runs":6`) || len(left) > 0 {
		t.Errorf("exit %d, with %v left, and the worker gave %+v", code, left, worked)
	}
}

func TestFlagsForManyMachinesMustAgree(t *testing.T) {
	enterWithoutNATS(t)
	for line, want := range map[string]string{
		"worker":                              "--nats URL",
		counters + "--nats=":                  "needs a URL",
		counters + "--tlsca ca.pem":           "need --nats or --serve",
		counters + "--serve 0 --nkey k":       "by a token",
		counters + "--serve 0 --nats http://": "not both",
	} {
		if got := answered(t, exitUsage, line)["error"].(string); !strings.Contains(got, want) {
			t.Errorf("orrery %s: got %q, want %q", line, got, want)
		}
	}
}
