package live

import (
	"bytes"
	"context"
	"fmt"
	"image"
	_ "image/gif"
	_ "image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
)

func TestEveryBuiltInIsListedOpensAndIsDrawn(t *testing.T) {
	p := connect(t, Config{})
	models := ask[struct{ Models []libraryEntry }](p, "library", nil).Models
	if len(models) != len(registry.Models()) {
		t.Fatalf("the library has %d models of %d", len(models), len(registry.Models()))
	}
	for _, entry := range models {
		run := p.open(dict{"builtin": entry.Name}, nil)
		if view := p.seek(run, 2); len(view.Drawings) == 0 || view.Note != "" || view.Status.Failure != nil || entry.About == "" {
			t.Errorf("%+v: %d drawings, note %q, failure %v", entry, len(view.Drawings), view.Note, view.Status.Failure)
		}
		p.do("close", dict{"run": run})
	}
}

func TestAThumbnailIsASmallPicture(t *testing.T) {
	png := ask[struct{ PNG []byte }](connect(t, Config{}), "thumbnail", dict{"builtin": "elementary"}).PNG
	picture, _, err := image.Decode(bytes.NewReader(png))
	if err != nil {
		t.Fatal(err)
	}
	if size := picture.Bounds().Size(); max(size.X, size.Y) != thumbnailSide {
		t.Errorf("it is %v", size)
	}
}

const smallMap = "type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\nT...\n"

func TestADroppedFileOpensAsWhatItIs(t *testing.T) {
	jobs, err := os.ReadFile("../../models/scheduling/jobs.csv")
	if err != nil {
		t.Fatal(err)
	}
	p := connect(t, Config{})
	for _, c := range []struct {
		name, content, metric string
		want                  float64
	}{
		{"glider.rle", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", "population", 5},
		{"room.map", smallMap, "flooded", 9},
		{"hill.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 6\n", "mean", 3},
		{"roads.csv", "source,target\na,b\nb,c\nd,e\n", "reached", 3},
		{`C:\work\counter.txt`, counter, "total", 4 * 8},
		{"mine.csv", string(jobs), "", 0},
	} {
		run := p.open(dict{"file": fileData{c.name, []byte(c.content)}}, nil)
		view := p.seek(run, 8)
		if got := view.Status.Metrics[c.metric]; c.metric != "" && got != c.want || len(view.Drawings) == 0 || view.Status.Step == 0 {
			t.Errorf("%s: %s is %v, not %v, in %+v", c.name, c.metric, got, c.want, view.Status)
		}
		p.do("close", dict{"run": run})
	}
	if f := p.refused("open", dict{"model": dict{"file": fileData{"notes.bin", []byte{0, 1, 2}}}}); !strings.Contains(f.Message, "notes.bin") {
		t.Errorf("the refusal does not name the file: %s", f.Message)
	}
}

func readsMap(path string) string {
	return fmt.Sprintf("model('m')\nchart = input('map', default = %q)\ncells('tiles', grid(chart), lit = False)\n", path)
}

func TestAClientCannotNameAFileOfTheHost(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for name, content := range map[string]string{"private.map": smallMap, "private.star": counter} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	p := connect(t, Config{})
	for _, path := range []string{"private.map", filepath.Join(folder, "private.map")} {
		for _, model := range []dict{
			{"source": readsMap(path), "name": filepath.Join(folder, "m.star")},
			{"source": readsMap(path), "name": "m.star", "like": "grid-path"},
			{"file": fileData{"m.star", []byte(readsMap(path))}},
		} {
			if f := p.refused("open", dict{"model": model}); f.Code != "needs-input" || f.Input == "" {
				t.Errorf("%v: %+v", model, f)
			}
		}
	}
	p.refused("open", dict{"model": dict{"builtin": "private.star"}})
	p.refused("open", dict{"model": dict{"source": "load('private.star', 'dots')\nmodel('m')"}})
	p.refused("source", dict{"builtin": "private"})
	p.refused("thumbnail", dict{"builtin": "private.star"})

	p.open(dict{"source": readsMap("keep.map"), "like": "grid-path"}, nil)
	p.do("open", dict{"model": dict{"source": readsMap("private.map")}, "inputs": dict{"map": fileData{"sent.map", []byte(smallMap)}}})
}

func TestADraftOfTheGivenModelKeepsItsInputs(t *testing.T) {
	given := func(ctx context.Context) (o record.Origin, err error) {
		if o.Model, err = (load.Loader{Registry: registry}).Source(ctx, "m.star", []byte(readsMap("own.map"))); err == nil {
			o.Setting = load.Setting{Seed: 7, Inputs: map[string]*load.File{}}
			o.Setting.Inputs["map"], err = load.ParseFile(registry, "own.map", []byte(smallMap))
		}
		return o, err
	}
	p := connect(t, Config{Given: given})
	if info := p.do("open", dict{"model": dict{"given": true}}); info["seed"] != 7.0 {
		t.Errorf("the seed is %v", info["seed"])
	}
	if image := p.look(p.openSource(readsMap("own.map"))).Drawings[0].Layers[0].Image; image.Columns != 4 || image.Rows != 3 {
		t.Errorf("the map is %+v", image)
	}
}

func TestAMistakeInSourceComesWithItsPlace(t *testing.T) {
	f := connect(t, Config{}).refused("open", dict{"model": dict{"source": strings.Replace(counter, "me.n +=", "me.m +=", 1), "name": "draft.star"}})
	if len(f.Diagnostics) == 0 || f.Diagnostics[0].Line != 7 || f.Diagnostics[0].File != "draft.star" {
		t.Errorf("%+v", f)
	}
}

func TestEveryDownloadIsWhatItClaims(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(counter)
	hash := p.seek(run, 3).Status.Hash
	for _, what := range []string{"png", "gif"} {
		if _, format, err := image.Decode(bytes.NewReader(p.download(run, what).Content)); format != what {
			t.Errorf("the %s is a %q: %v", what, format, err)
		}
	}
	if got := p.download(run, "metrics"); got.Name != "test.csv" || strings.ReplaceAll(string(got.Content), ".0", "") != "step,time,total\n0,0,0\n1,1,4\n2,2,8\n3,3,12\n" {
		t.Errorf("%s holds %q", got.Name, got.Content)
	}
	if saved := p.look(p.open(dict{"file": p.download(run, "save")}, nil)).Status; saved.Hash != hash || saved.First != 3 {
		t.Errorf("the save opens as %+v", saved)
	}
	if again := p.seek(p.open(dict{"ir": string(p.download(run, "ir").Content)}, nil), 3).Status; again.Hash != hash {
		t.Errorf("the IR runs to %+v", again)
	}
}

type memoryFile struct{ Followed }

func (f *memoryFile) Read() (Followed, error) { return f.Followed, nil }

func (f *memoryFile) Write(source, revision string) (Followed, error) {
	if revision != f.Revision {
		return Followed{}, ErrConflict
	}
	f.Source, f.Revision = source, revision+"+"
	return f.Followed, nil
}

func TestAStaleWriteIsAConflict(t *testing.T) {
	p := connect(t, Config{File: &memoryFile{Followed{"m.star", "old", "r"}}})
	revision := ask[greeting](p, "hello", nil).File.Revision
	p.do("write", dict{"source": "new", "revision": revision})
	if f := p.refused("write", dict{"source": "newer", "revision": revision}); f.Code != "conflict" {
		t.Errorf("%+v", f)
	}
	if file := ask[greeting](p, "hello", nil).File; file.Source != "new" {
		t.Errorf("the file is %+v", file)
	}
}

func TestTheSourceOfADroppedFileRunsAsADraft(t *testing.T) {
	p := connect(t, Config{})
	for _, file := range []fileData{{"room.map", []byte(smallMap)}, {"glider.rle", []byte("x = 3, y = 3\nbo$2bo$3o!")}} {
		info := ask[struct {
			Run    int
			Source string
		}](p, "open", dict{"model": dict{"file": file}})
		if draft := p.openSource(info.Source); p.seek(draft, 2).Status.Hash != p.seek(info.Run, 2).Status.Hash {
			t.Errorf("the draft of %s runs differently", file.Name)
		}
	}
}
