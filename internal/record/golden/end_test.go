package golden_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record/golden"
)

func TestPinnedFieldsAndSavesAreKeptAndTheirMovesNamed(t *testing.T) {
	check := func(pinned, height string) golden.Verdict {
		t.Helper()
		pin, err := golden.Decode("m", []byte(pinned))
		if err != nil {
			t.Fatal(err)
		}
		folder := fstest.MapFS{"m.star": {Data: []byte("model('m')\nbodies('b', physics(gravity = 0), count = 1, pos = vec(0, " + height + ", 0))")}}
		return pin.Check(t.Context(), folder, golden.Options{Loader: load.Loader{Registry: orrery.Registry()}})
	}
	pinned := `{"orrery": "golden", "version": 1, "model": "m.star", "steps": 1, "fields": {"b": ["pos"]}, "save": true}`
	keep := func(_ string, content []byte) error { pinned = string(content); return nil }
	if err := golden.Rewrite([]golden.Verdict{check(pinned, "2")}, keep); err != nil {
		t.Fatal(err)
	}
	if v := check(pinned, "2"); !v.OK() {
		t.Errorf("the same run: %s", v)
	}
	if got := check(pinned, "3").String(); !strings.Contains(got, "b[0].pos.y: 2.0 -> 3.0") || !strings.Contains(got, "save: ") || strings.Contains(got, "pos.x") {
		t.Errorf("another run: %s", got)
	}
	if got := check(strings.Replace(pinned, `["pos"]`, `["po"]`, 1), "2").String(); !strings.Contains(got, `b has no field "po"`) {
		t.Errorf("a misspelt field: %s", got)
	}
}
