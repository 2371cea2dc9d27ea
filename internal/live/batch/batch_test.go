package batch_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/cli"
	"github.com/orrery/orrery/internal/lang/sandbox"
	"github.com/orrery/orrery/internal/live/batch"
)

func TestMain(m *testing.M) {
	sandbox.Serve()
	m.Run()
}

const counter = `model("Counter", dt = 0.1)
fails = param("fails", -1)
w = state(n = 0, share = 0)
def count():
    w.n += 1
    w.share = 1 // (w.n - fails)
rule(count)
metric("n", lambda: w.n)
metric("far", lambda: inf)
`

const glider = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"

func command(t *testing.T, line string) []byte {
	var output bytes.Buffer
	cli.Main(t.Context(), orrery.Registry(), strings.Fields(line), &output, io.Discard)
	return output.Bytes()
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func timeless(t *testing.T, text []byte) (answer map[string]any) {
	t.Helper()
	if err := json.Unmarshal(text, &answer); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	delete(answer, "seconds")
	return answer
}

func TestRunAnswersAsTheCommandDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	write(t, "model.star", counter)
	write(t, "glider.rle", glider)
	ir := string(command(t, "compile model.star"))
	write(t, "model.json", ir)
	source := `{"source": ` + quoted(counter)
	for _, c := range []struct{ line, request, member string }{
		{"life --set size=20 --seed 9 --steps 7", `{"model": "life", "params": {"size": 20}, "seed": 9, "steps": 7}`, "hash"},
		{"queue --until 30 --backend reference", `{"model": "queue", "until": 30, "backend": "reference"}`, "hash"},
		{"queue --steps 11", `{"model": "queue", "steps": 11}`, "hash"},
		{"bfs", `{"model": "bfs"}`, "hash"},
		{"model.star", source + `}`, "hash"},
		{"model.star --until 0.3", source + `, "until": 0.3}`, "hash"},
		{"model.star --set fails=4", source + `, "params": {"fails": "4"}}`, "diagnostics"},
		{"model.json --steps 0", `{"ir": ` + ir + `, "steps": 0}`, "hash"},
		{"model.json", `{"ir": ` + quoted(ir) + `}`, "hash"},
		{"glider.rle --steps 8", `{"model": "glider.rle", "files": {"glider.rle": ` + quoted(glider) + `}, "steps": 8}`, "hash"},
		{"lief", `{"model": "lief"}`, "error"},
		{"life --set sise=3", `{"model": "life", "params": {"sise": 3}}`, "error"},
	} {
		got, want := timeless(t, batch.Run(t.Context(), orrery.Registry(), []byte(c.request))), timeless(t, command(t, "run --json "+c.line))
		// A request leaves no bundle behind.
		delete(want, "bundle")
		if message, ok := want["error"].(string); ok {
			want["error"], _, _ = strings.Cut(message, "\nto see it again")
		}
		if got[c.member] == nil || !reflect.DeepEqual(got, want) {
			t.Errorf("run %s:\n got %v\nwant %v", c.line, got, want)
		}
	}
}

func TestATraceHasALineAStepAndEndsWithItsFault(t *testing.T) {
	trace := batch.Trace(t.Context(), orrery.Registry(), []byte(`{"source": `+quoted(counter)+`, "params": {"fails": 3}}`))
	lines := bytes.Split(bytes.TrimSpace(trace), []byte("\n"))
	if len(lines) != 5 || timeless(t, lines[0])["orrery"] != "trace" || timeless(t, lines[3])["step"] != 2.0 || timeless(t, lines[4])["fault"] == nil {
		t.Errorf("want a header, steps 0 to 2 and a fault, got\n%s", trace)
	}
}

func TestABadRequestIsRefusedWithItsCause(t *testing.T) {
	for request, want := range map[string]string{
		``:                                     "send an object",
		`life`:                                 "send an object",
		`{}`:                                   "exactly one of",
		`{"model": "life", "source": "x"}`:     "exactly one of",
		`{"model": "life", "stpes": 3}`:        `unknown field "stpes"`,
		`{"model": "life", "steps": 1.5}`:      `"steps" cannot be this number 1.5`,
		`{"model": "life", "steps": -1}`:       "cannot be negative",
		`{"model": "life", "backend": "fast"}`: `no back end "fast"`,
		`{"model": "../life.star"}`:            "life.star",
	} {
		for _, answer := range [][]byte{
			batch.Run(t.Context(), orrery.Registry(), []byte(request)),
			batch.Trace(t.Context(), orrery.Registry(), []byte(request)),
		} {
			if message, _ := timeless(t, answer)["error"].(string); !strings.Contains(message, want) {
				t.Errorf("%s: got %s, want an error with %q", request, answer, want)
			}
		}
	}
}
