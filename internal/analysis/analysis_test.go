package analysis_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/analysis"
	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/space/continuous"
	"github.com/orrery/orrery/internal/space/graph"
	"github.com/orrery/orrery/internal/space/grid"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

var update = flag.Bool("update", false, "rewrite the plans of the example models")

var registry = plugin.NewRegistry(grid.Plugin(), continuous.Plugin(), graph.Plugin())

func compile(t *testing.T, source string) *ir.Model {
	t.Helper()
	model, diagnostics := lang.Compile("test.star", []byte(source), lang.Options{})
	if diagnostics.Failed() {
		t.Fatalf("%v\nin\n%s", diagnostics, source)
	}
	return model
}

// analyze returns the plan of a model that must draw no diagnostics.
func analyze(t *testing.T, source string) *plan.Program {
	t.Helper()
	program, diagnostics := analysis.Analyze(compile(t, source), registry)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	verify(t, program)
	return program
}

func read(t *testing.T, pattern string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	files := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[strings.TrimSuffix(filepath.Base(path), ".star")] = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	return files
}

// A mark is `### code "words"`, with "warning " before the code of a warning.
// The words are in the message or the fix.
var mark = regexp.MustCompile("### (warning )?([a-z-]+)(?: `(.*)`)?")

func TestEachMistakeIsReportedOnceOnItsLine(t *testing.T) {
	for name, text := range read(t, "mistakes/*.star") {
		prelude, cases, _ := strings.Cut(text, "# ---\n")
		for i, chunk := range strings.Split(cases, "# ---\n") {
			t.Run(fmt.Sprint(name, i), func(t *testing.T) { checkMarks(t, prelude+chunk) })
		}
	}
}

func checkMarks(t *testing.T, source string) {
	program, diagnostics := analysis.Analyze(compile(t, source), registry)
	if (program == nil) != diagnostics.Failed() {
		t.Errorf("there must be a program exactly when there is no error")
	}
	if program != nil {
		verify(t, program)
	}
	for i, line := range strings.Split(source, "\n") {
		want := mark.FindStringSubmatch(line)
		if want == nil {
			continue
		}
		at := slices.IndexFunc(diagnostics, func(d ir.Diagnostic) bool {
			return d.Line == i+1 && d.Code == want[2] && (d.Severity == ir.Warning) == (want[1] != "") &&
				d.Fix != "" && strings.Contains(d.Message+"\n"+d.Fix, want[3])
		})
		if at < 0 {
			t.Errorf("not reported: %s", line)
			continue
		}
		diagnostics = slices.Delete(diagnostics, at, at+1)
	}
	if len(diagnostics) > 0 {
		t.Errorf("not expected:\n%v", diagnostics)
	}
}

func TestPlansOfTheExampleModelsStayPlain(t *testing.T) {
	for name, source := range read(t, "models/*.star") {
		t.Run(name, func(t *testing.T) {
			var got strings.Builder
			for _, fn := range analyze(t, source).Funcs {
				fmt.Fprintf(&got, "== %s (sync: %t)\n%s", fn.Name, fn.Sync, fn)
			}
			path := filepath.Join("testdata", "models", name+".plan")
			if *update {
				if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want := read(t, "models/"+name+".plan")[name+".plan"]; got.String() != want {
				t.Errorf("the plan differs from %s (-update rewrites it):\n%s", path, &got)
			}
		})
	}
}
