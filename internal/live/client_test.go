package live

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/load"
)

var registry = orrery.Registry()

type dict = map[string]any

// A peer is a client that knows only what docs/protocol.md says.
type peer struct {
	t       testing.TB
	session *Session
	handle  func([]byte)
	detach  func()
	lastID  int

	mu      sync.Mutex
	news    chan struct{}
	replies map[int]answer
	events  []answer
	frames  int
	biggest int
	// idle keeps it from asking for frames.
	idle   bool
	views  map[int]*seen
	series map[int]*seenSeries
}

type answer struct {
	ID     int
	Result json.RawMessage
	Error  *Failure
	Event  string
	Data   json.RawMessage
}

type seenSeries struct {
	Keep   int
	Names  []string
	Steps  []int64
	Values [][]*float64
}

type seen struct {
	Status struct {
		Run                  int
		Step, First, Reached int64
		Time                 float64
		Hash, Stopped        string
		Playing              bool
		Goal                 *bool
		Failure              *Failure
		Metrics              dict
		Intents              []int64
		Followed             dict
		World                json.RawMessage
		Series               *seenSeries
		Cost                 struct{ Engine, View float64 }
	}
	Drawings []drawing
	Note     string
	body     []byte
}

func (s *seen) bytes(at span) []byte { return s.body[at.Offset:][:at.Length] }

func connect(t testing.TB, config Config) *peer {
	config.Loader = load.Loader{Registry: registry}
	session := NewSession(config)
	t.Cleanup(session.Close)
	return attach(t, session)
}

func attach(t testing.TB, session *Session) *peer {
	p := &peer{t: t, session: session, handle: session.Handle, news: make(chan struct{}, 1), replies: map[int]answer{}, views: map[int]*seen{}, series: map[int]*seenSeries{}}
	p.detach = session.Attach(p.receive)
	return p
}

func (p *peer) receive(message []byte, isFrame bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer signal(p.news)
	if isFrame {
		p.receiveFrame(message)
		return
	}
	var a answer
	if err := json.Unmarshal(message, &a); err != nil {
		a.Event = "unreadable"
	}
	if a.Event != "" {
		p.events = append(p.events, a)
	} else {
		p.replies[a.ID] = a
	}
}

func (p *peer) receiveFrame(message []byte) {
	p.frames, p.biggest = p.frames+1, max(p.biggest, len(message))
	length := binary.LittleEndian.Uint32(message)
	var header struct{ Runs []*seen }
	if err := json.Unmarshal(message[4:4+length], &header); err != nil || length%4 != 0 {
		panic(fmt.Sprintf("a header of %d bytes cannot be read: %v", length, err))
	}
	for _, view := range header.Runs {
		view.body, p.views[view.Status.Run] = message[4+length:], view
		update, held := view.Status.Series, p.series[view.Status.Run]
		if update == nil {
			continue
		}
		if update.Keep > 0 {
			update.Steps = slices.Concat(held.Steps[:update.Keep], update.Steps)
			for i := range update.Values {
				update.Values[i] = slices.Concat(held.Values[i][:update.Keep], update.Values[i])
			}
		}
		p.series[view.Status.Run] = update
	}
	if !p.idle {
		p.session.Handle([]byte(`{"id": -1, "op": "drawn"}`))
	}
}

// await waits until something holds of what has been received.
func (p *peer) await(what string, holds func() bool) {
	p.t.Helper()
	for limit := time.After(time.Minute); ; {
		p.mu.Lock()
		done := holds()
		p.mu.Unlock()
		if done {
			return
		}
		select {
		case <-p.news:
		case <-limit:
			p.t.Fatalf("still waiting for %s", what)
		}
	}
}

func (p *peer) send(op string, args any) (id int) {
	p.lastID++
	command, err := json.Marshal(dict{"id": p.lastID, "op": op, "args": args})
	if err != nil {
		p.t.Fatal(err)
	}
	p.handle(command)
	return p.lastID
}

func (p *peer) reply(id int) (a answer) {
	p.t.Helper()
	p.await(fmt.Sprint("reply ", id), func() (ok bool) { a, ok = p.replies[id]; return ok })
	return a
}

func ask[R any](p *peer, op string, args any) (result R) {
	p.t.Helper()
	a := p.reply(p.send(op, args))
	if a.Error != nil {
		p.t.Fatalf("%s: %+v", op, *a.Error)
	}
	if err := json.Unmarshal(a.Result, &result); err != nil {
		p.t.Fatal(err)
	}
	return result
}

func (p *peer) do(op string, args any) dict {
	p.t.Helper()
	return ask[dict](p, op, args)
}

func (p *peer) refused(op string, args any) Failure {
	p.t.Helper()
	a := p.reply(p.send(op, args))
	if a.Error == nil {
		p.t.Fatalf("%s was not refused: %.200s", op, a.Result)
	}
	return *a.Error
}

func (p *peer) open(model dict, params dict) int {
	p.t.Helper()
	return ask[struct{ Run int }](p, "open", dict{"model": model, "params": params}).Run
}

func (p *peer) openSource(source string) int {
	p.t.Helper()
	return p.open(dict{"source": source, "name": "test.star"}, nil)
}

// look returns a frame that is later than every reply so far.
func (p *peer) look(run int) *seen {
	p.t.Helper()
	p.mu.Lock()
	delete(p.views, run)
	p.mu.Unlock()
	p.do("view", dict{"run": run, "resolution": 4096})
	return p.until(run, func(*seen) bool { return true })
}

func (p *peer) until(run int, holds func(*seen) bool) (view *seen) {
	p.t.Helper()
	p.await("a frame", func() bool { view = p.views[run]; return view != nil && holds(view) })
	return view
}

func (p *peer) seek(run int, step int64) *seen {
	p.t.Helper()
	p.do("seek", dict{"runs": []int{run}, "step": step})
	return p.look(run)
}

func (p *peer) submit(run int, proposal dict) verdict {
	p.t.Helper()
	return ask[verdict](p, "submit", dict{"run": run, "proposal": proposal})
}

func (p *peer) download(run int, what string) fileData {
	p.t.Helper()
	return ask[fileData](p, "download", dict{"run": run, "what": what})
}

func (p *peer) chart(run int) seenSeries {
	p.mu.Lock()
	defer p.mu.Unlock()
	return *p.series[run]
}
