//go:build !js

package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/sweep"
)

const token = "open-sesame"

// quick shortens the wait for a lost worker.
var quick = Options{AckWait: 400 * time.Millisecond}

// A rig is a server on loopback that a test can stop, and start again at the same port.
type rig struct {
	t      *testing.T
	launch func(*rig)
	folder string
	port   int // -1 until the server has chosen one
	stop   func()

	mutex sync.Mutex
	notes []string
}

func newRig(t *testing.T, launch func(*rig)) *rig {
	t.Helper()
	r := &rig{t: t, launch: launch, folder: t.TempDir(), port: -1}
	launch(r)
	t.Cleanup(func() { r.stop() })
	return r
}

func embedded(r *rig) {
	s, err := start(&server.Options{Host: "127.0.0.1", Port: r.port, Authorization: token, StoreDir: r.folder})
	must(r.t, err)
	r.port, r.stop = s.Addr().(*net.TCPAddr).Port, func() { s.Shutdown(); s.WaitForShutdown() }
}

// installed runs the system's server, and stops it with a kill.
func installed(r *rig) {
	program, err := exec.LookPath("nats-server")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/nats-server"); err != nil {
			r.t.Skip("nats-server is not installed")
		}
	}
	ports := r.t.TempDir()
	command := exec.CommandContext(context.WithoutCancel(r.t.Context()), program, "-a", "127.0.0.1", "-p", strconv.Itoa(r.port),
		"--auth", token, "-js", "-sd", r.folder, "--ports_file_dir", ports)
	must(r.t, command.Start())
	r.stop = func() { _, _ = command.Process.Kill(), command.Wait() }
	var listening struct{ NATS []string }
	eventually(r.t, "the server listens", func() bool {
		text, _ := os.ReadFile(filepath.Join(ports, "nats-server_"+strconv.Itoa(command.Process.Pid)+".ports"))
		return json.Unmarshal(text, &listening) == nil && len(listening.NATS) > 0
	})
	r.port, err = strconv.Atoi(strings.TrimPrefix(listening.NATS[0], "nats://127.0.0.1:"))
	must(r.t, err)
}

func onBothServers(t *testing.T, test func(*testing.T, *rig)) {
	t.Parallel()
	for name, launch := range map[string]func(*rig){"embedded": embedded, "installed": installed} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newRig(t, launch))
		})
	}
}

func (r *rig) host() string { return "127.0.0.1:" + strconv.Itoa(r.port) }

func (r *rig) note(line string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.notes = append(r.notes, line)
}

func (r *rig) awaitNote(parts ...string) {
	r.t.Helper()
	eventually(r.t, "a note says "+strings.Join(parts, " and "), func() bool {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		return slices.ContainsFunc(r.notes, func(line string) bool {
			if strings.Contains(line, token) {
				r.t.Errorf("a note holds the token: %s", line)
			}
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
		})
	})
}

func (r *rig) dial() *Link {
	r.t.Helper()
	link, err := Dial(r.t.Context(), Access{URL: "nats://" + token + "@" + r.host()}, r.note)
	must(r.t, err)
	r.t.Cleanup(link.Close)
	return link
}

// streams lists what the server holds.
func (r *rig) streams() (names []string) {
	lister := r.dial().js.StreamNames(r.t.Context())
	for name := range lister.Name() {
		names = append(names, name)
	}
	must(r.t, lister.Err())
	return names
}

// hire starts a worker of one core. Its stop is a Ctrl-C, and returns the runs that it made.
func hire(t *testing.T, link *Link, w Worker) (stop func() int64) {
	w.Registry, w.Setting.Threads = cmp.Or(w.Registry, orrery.Registry()), 1
	ctx, cancel := context.WithCancel(t.Context())
	runs := make(chan int64, 1)
	go func() {
		n, _ := w.Work(ctx, link)
		runs <- n
	}()
	stop = sync.OnceValue(func() int64 { cancel(); return <-runs })
	t.Cleanup(func() { stop() })
	return stop
}

// hireDoomed starts a worker that vanishes without a word at the first run that is fatal.
func (r *rig) hireDoomed(fatal func(run int64) bool) {
	link := r.dial()
	hire(r.t, link, Worker{before: func(ctx context.Context, run int64) {
		if fatal(run) {
			link.Close()
			<-ctx.Done()
		}
	}})
}

// walk fails in some runs, and has a param that builds it again.
const walk = `model("Walk", steps = 20)
stride = param("stride", 1.0)
legs = param("legs", 1, fixed = True)
w = state(x = 0.0, share = 0)
def move():
    w.x += stride * random()
    w.share = 1 // int(stride - 3)
for _ in range(legs):
    rule(move)
metric("x", lambda: w.x)
`

func newPlan(t *testing.T, source string, spec sweep.Spec) *sweep.Plan {
	t.Helper()
	model, err := load.Loader{Registry: orrery.Registry()}.Source(t.Context(), "test.star", []byte(source))
	must(t, err)
	plan, err := sweep.NewPlan(t.Context(), model, spec)
	must(t, err)
	return plan
}

func walks(t *testing.T, replicates int) *sweep.Plan {
	return newPlan(t, walk, sweep.Spec{Vary: []string{"legs=1,2", "stride=0.5,3,7"}, Replicates: replicates, Seed: 5})
}

// gather starts a source, and returns what waits for its rows.
func gather(t *testing.T, source sweep.Source, from int64) func() []sweep.Row {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var rows []sweep.Row
	done := make(chan error, 1)
	go func() {
		done <- source(ctx, from, func(row sweep.Row) error { rows = append(rows, row); return nil })
	}()
	return func() []sweep.Row {
		t.Helper()
		defer cancel()
		must(t, <-done)
		return rows
	}
}

func local(t *testing.T, plan *sweep.Plan) []sweep.Row {
	t.Helper()
	return gather(t, sweep.Local(plan, load.Setting{}, 1), 0)()
}

func sameRows(t *testing.T, got, want []sweep.Row) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range want {
		if a, b := encode(got[i]), encode(want[i]); string(a) != string(b) {
			t.Fatalf("row %d is\n%.400s\nwant\n%.400s", i, a, b)
		}
	}
}

func eventually(t *testing.T, claim string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			t.Fatal("it never came true that " + claim)
		}
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}
