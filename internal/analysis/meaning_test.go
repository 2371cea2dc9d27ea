package analysis_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/analysis"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/interp"
)

var (
	assertion = regexp.MustCompile(`^(\s+)assert (.*)$`)
	faultMark = regexp.MustCompile("### fault `(.*)`")
)

// In these scripts `assert x` must be reached, and x must hold each time. opaque
// hides a number from the analyser, so that the plan has to work it out.
const harness = `
verdicts = state(lines = array(400, 0), hidden = 0)
def judge(ok, line):
    verdicts.lines[line] |= 1 if ok else 2
def opaque(x):
    return x + verdicts.hidden
`

func TestPlansMeanWhatTheirSourceSays(t *testing.T) {
	for name, text := range read(t, "meaning/*.star") {
		for i, chunk := range strings.Split(text, "# ---\n") {
			t.Run(fmt.Sprint(name, i), func(t *testing.T) { checkAssertions(t, chunk) })
		}
	}
}

// instrument returns a script as a model with a metric for each assertion.
func instrument(script string) (source string, claims []string) {
	var metrics string
	for line := range strings.SplitSeq(script, "\n") {
		if parts := assertion.FindStringSubmatch(line); parts != nil {
			line = fmt.Sprintf("%sjudge(%s, %d)", parts[1], parts[2], len(claims))
			metrics += fmt.Sprintf("metric('%d', lambda: verdicts.lines[%[1]d])\n", len(claims))
			claims = append(claims, parts[2])
		}
		source += line + "\n"
	}
	return source + harness + metrics, claims
}

func checkAssertions(t *testing.T, script string) {
	source, claims := instrument(script)
	program, diagnostics := analysis.Analyze(compile(t, source), registry)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	verify(t, program)
	sim, err := engine.New(t.Context(), program, engine.Config{Seed: 7, Threads: 1, Backend: interp.Backend})
	if err == nil {
		defer sim.Close()
		err = sim.Run(t.Context(), sim.Length())
	}
	if want := faultMark.FindStringSubmatch(script); want != nil {
		if err == nil || !strings.Contains(err.Error(), want[1]) || !strings.Contains(err.Error(), want[0]) {
			t.Fatalf("want a fault on the line marked %s, got %v", want[0], err)
		}
		return
	}
	if err != nil || len(claims) == 0 {
		t.Fatalf("the script has %d assertions, and ends with %v", len(claims), err)
	}
	for i, claim := range claims {
		if verdict := sim.Metric(i).Int(); verdict != 1 {
			t.Errorf("%s: %s", [...]string{"never reached", "", "false", "sometimes false"}[verdict], claim)
		}
	}
}
