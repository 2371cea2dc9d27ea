package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/orrery/orrery/internal/engine/codegen"
)

// The test binary stands in for the probe on this machine.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == probeWord {
		main()
		return
	}
	m.Run()
}

// withPin returns a workshop with one built-in pin, after an edit.
func withPin(t *testing.T, name string, edit func([]byte) []byte) *workshop {
	t.Helper()
	content, err := os.ReadFile("../../../testdata/golden/" + name + ".golden.json")
	if err != nil {
		t.Fatal(err)
	}
	w, err := newWorkshop(t.TempDir(), fstest.MapFS{name + ".golden.json": {Data: edit(content)}})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func unchanged(content []byte) []byte { return content }

func mustFailWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestAFlippedBitIsFoundAtItsStepEntityAndField(t *testing.T) {
	_, err := withPin(t, planted.pin, unchanged).hold(native, "-plant")
	mustFailWith(t, err, "at step 5, birds[7].vel.x is ")
}

func TestAStalePinIsToldApartFromAPlatformThatDiffers(t *testing.T) {
	w := withPin(t, "life", func(content []byte) []byte {
		return regexp.MustCompile(`"hash": "\w+"`).ReplaceAll(content, []byte(`"hash": "0123456789abcdef"`))
	})
	_, err := w.hold(native)
	mustFailWith(t, err, "the pin is out of date")
}

func TestRightHashesFromTheWrongKernelsDoNotPass(t *testing.T) {
	if !codegen.Available() {
		t.Skip("this CPU has no compiled back end")
	}
	w := withPin(t, "life", unchanged)
	if _, err := w.hold(native); err != nil {
		t.Fatal(err)
	}
	_, err := w.hold(platform{scalar: true})
	mustFailWith(t, err, "vectors")
	_, err = w.hold(platform{largestModule: 1})
	mustFailWith(t, err, "did not compile the kernels that it should")
}

func TestAMissingEngineFailsAndNamesItsPackage(t *testing.T) {
	_, err := withPin(t, "life", unchanged).hold(platform{build: browser, under: []string{"orrery-no-such-shell"}, debian: "some-shell"})
	mustFailWith(t, err, "apt-get install some-shell")
}

func TestEachCallToTheBrowserBuildEndsAsItIsMeantTo(t *testing.T) {
	for _, c := range calls() {
		if got := c.answer(); !strings.Contains(got, c.shows) {
			t.Errorf("%v must show %s, and answered %s", c.Request["params"], c.shows, got)
		}
	}
}
