package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A page sends a command to a studio, and returns the result, or the error's message.
type page func(op string, args map[string]any) (result map[string]any, failure string)

var givenModel = map[string]any{"model": map[string]any{"given": true}}

// visit starts a studio, which must stop without a fault when the test ends.
func visit(t *testing.T, line string) page {
	t.Helper()
	ctx, url := t.Context(), serving(t, "studio --assets . "+line)
	conn, _, err := websocket.Dial(ctx, url+"live", nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		t.Fatal(err)
	}
	conn.SetReadLimit(-1)
	return func(op string, args map[string]any) (map[string]any, string) {
		t.Helper()
		err := wsjson.Write(ctx, conn, map[string]any{"id": 1, "op": op, "args": args})
		for err == nil {
			var kind websocket.MessageType
			var data []byte
			var reply struct {
				ID     int
				Result map[string]any
				Error  struct{ Message string }
			}
			if kind, data, err = conn.Read(ctx); kind == websocket.MessageText && json.Unmarshal(data, &reply) == nil && reply.ID == 1 {
				return reply.Result, reply.Error.Message
			}
		}
		t.Fatal(err)
		return nil, ""
	}
}

func (ask page) write(t *testing.T, source string) {
	t.Helper()
	hello, _ := ask("hello", nil)
	if _, failure := ask("write", map[string]any{"source": source, "revision": hello["file"].(map[string]any)["revision"]}); failure != "" {
		t.Fatal(failure)
	}
}

func TestTheStudioOpensTheModelThatItsFlagsDescribe(t *testing.T) {
	enter(t, "index.html", "")
	answered(t, 0, "run counter.star --steps 2 --seed 7 --save at.save")
	for _, line := range []string{"life --set size=16", "glider.rle", "terrain.star --input heights=hill.asc", "at.save"} {
		if run, failure := visit(t, line+" --seed 7")("open", givenModel); run["seed"] != 7.0 {
			t.Errorf("%s: %v %s", line, run, failure)
		}
	}
}

func TestAFileWithAMistakeCanBeMendedInTheStudio(t *testing.T) {
	enter(t, "index.html", "", "broken.star", "model(")
	ask := visit(t, "broken.star --input heights=hill.asc")
	if _, failure := ask("open", givenModel); failure == "" {
		t.Error("it opened")
	}
	ask.write(t, terrain)
	if _, failure := ask("open", givenModel); failure != "" || content(t, "broken.star") != terrain {
		t.Errorf("after the mend: %s", failure)
	}
}

func TestAPageCannotReadAFileByWritingItsNameIntoTheModel(t *testing.T) {
	reading := func(path string) string {
		return strings.Replace(terrain, `input("heights")`, `input("heights", "`+path+`")`, 1)
	}
	enter(t, "index.html", "", "m.star", reading("hill.asc"), "other.asc", hill)
	ask := visit(t, "m.star")
	ask.write(t, reading("hill.asc")+"# edited\n")
	if _, failure := ask("open", givenModel); failure != "" {
		t.Error(failure)
	}
	ask.write(t, reading("other.asc"))
	if _, failure := ask("open", givenModel); !strings.Contains(failure, "not started with other.asc") {
		t.Errorf("another file: %q", failure)
	}
}

func TestTheStudioRefusesWhatCannotBeMendedInIt(t *testing.T) {
	enter(t)
	for line, want := range map[string]string{
		"absent.star":               "absent.star",
		"lief":                      "life",
		"counter.star --set fail=1": "fails",
		"terrain.star":              "--input heights=FILE",
		"--seed 2":                  "need a MODEL",
		"life":                      "holds no index.html",
	} {
		if got := typed(t.Context(), "studio --no-open --port 0 --assets . "+line); got.code == exitOK || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", line, got)
		}
	}
}
