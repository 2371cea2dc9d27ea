package live

import (
	"context"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
)

const misspelt = `model("M")
size = param("size", 8)
world = state(total = 0)
towns = cells("towns", graph(lattice(size, size), toll = 0), people = 0)
print("hello")
def grow(me):
    me.peple += 1
rule(towns, grow)
`

func TestAnOutlineHasEachFieldOfABodyOnce(t *testing.T) {
	const source = "model(\"M\")\ncrates = bodies(\"crates\", physics(), bumps = 0, density = 2)\n"
	fields := ask[checked](connect(t, Config{}), "check", dict{"source": source}).Outline.Kinds[0].Fields
	if got := strings.Join(fields, " "); !strings.HasPrefix(got, "bumps density pos rot vel spin") || strings.Count(got, "density") != 1 {
		t.Errorf("the fields are %s", got)
	}
}

func TestACheckPlacesAMistakeAndStillOutlinesTheModel(t *testing.T) {
	p := connect(t, Config{})
	got := ask[checked](p, "check", dict{"source": misspelt, "name": "../m.star"})
	if len(got.Diagnostics) != 1 {
		t.Fatalf("%+v", got.Diagnostics)
	}
	if d := got.Diagnostics[0]; d.Code != "unknown-name" || d.File != "m.star" || d.Line != 7 || !strings.Contains(d.Fix, "people") {
		t.Errorf("%+v", d)
	}
	want := &outline{
		Params: []string{"size"}, Kinds: []outlineGroup{{"towns", []string{"people"}}},
		States: []outlineGroup{{"world", []string{"total"}}}, Edges: []outlineGroup{{"towns_space", []string{"toll"}}},
	}
	if !reflect.DeepEqual(got.Outline, want) || !slices.Equal(got.Printed, []string{"hello"}) {
		t.Errorf("the outline is %+v, and it printed %q", got.Outline, got.Printed)
	}
	mended := p.do("check", dict{"source": strings.Replace(misspelt, "peple", "people", 1)})
	if list, ok := mended["diagnostics"].([]any); !ok || len(list) > 0 {
		t.Errorf("the mended model has the diagnostics %v", mended["diagnostics"])
	}
	if broken := ask[checked](p, "check", dict{"source": "model("}); broken.Outline != nil || !broken.Diagnostics.Failed() {
		t.Errorf("%+v", broken)
	}
}

func TestACheckKeepsLittleOfWhatIsPrinted(t *testing.T) {
	got := ask[checked](connect(t, Config{}), "check", dict{"source": `[print("é" * 9999) for _ in range(999)]`})
	if len(got.Printed) != mostPrinted || got.Printed[0] != strings.Repeat("é", longestPrinted) {
		t.Errorf("it kept %d lines", len(got.Printed))
	}
}

func TestACheckInterruptsTheOneBeforeIt(t *testing.T) {
	began := make(chan struct{})
	compile := func(ctx context.Context, name string, source []byte, options lang.Options) (*ir.Model, ir.Diagnostics, error) {
		if string(source) == "endless" {
			close(began)
			<-ctx.Done()
			return nil, nil, ctx.Err()
		}
		model, diagnostics := lang.Compile(name, source, options)
		return model, diagnostics, nil
	}
	session := NewSession(Config{Loader: load.Loader{Registry: registry, Compile: compile}})
	t.Cleanup(session.Close)
	p := attach(t, session)
	first := p.send("check", dict{"source": "endless"})
	<-began
	if got := ask[checked](p, "check", dict{"source": misspelt}); got.Outline == nil {
		t.Errorf("%+v", got)
	}
	if failure := p.reply(first).Error; failure == nil || failure.Code != "interrupted" {
		t.Errorf("the first check ended with %+v", failure)
	}
}

func referenceByName(t *testing.T) map[string]referenceEntry {
	t.Helper()
	byName := map[string]referenceEntry{}
	for _, entry := range ask[struct{ Entries []referenceEntry }](connect(t, Config{}), "reference", nil).Entries {
		if entry.Scope == "member" {
			entry.Name = "." + entry.Name
		}
		if _, twice := byName[entry.Name]; twice {
			t.Errorf("%s is there twice", entry.Name)
		}
		byName[entry.Name] = entry
	}
	return byName
}

func TestEveryNameInTheReferenceHasASignatureAndASentence(t *testing.T) {
	byName := referenceByName(t)
	for name, entry := range byName {
		if !strings.Contains(entry.Signature, name) || !strings.HasSuffix(entry.Doc, ".") {
			t.Errorf("%+v", entry)
		}
	}
	scopes := map[string]string{"cells": "top", "chance": "rule", "sqrt": "both", "seek": "rule", ".neighbors": "member", ".queued": "member"}
	for name, want := range scopes {
		if got := byName[name].Scope; got != want {
			t.Errorf("the scope of %s is %q, want %q", name, got, want)
		}
	}
	if seek := byName["seek"]; seek.Library != "movement" || seek.Signature != "seek(me, target, strength=1.0)" {
		t.Errorf("%+v", seek)
	}
}

func TestTheReferenceHasEveryCallInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	byName := referenceByName(t)
	calls, _, _ := strings.Cut(string(manual), "\n## Errors")
	found := regexp.MustCompile("(?m)(?:^\\| |, )`\\w*?(\\.?\\b\\w+)\\(").FindAllStringSubmatch(calls, -1)
	for _, call := range found {
		if _, ok := byName[call[1]]; !ok {
			t.Errorf("%s is missing", call[1])
		}
	}
	if len(found) < 60 {
		t.Errorf("only %d calls were found in the manual", len(found))
	}
}
