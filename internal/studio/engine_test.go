//go:build unix

package studio

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
)

// workingGo downloads into $HOME/downloaded, and builds an engine that tells what it was built from.
const workingGo = `case $1 in
env) mkdir -p "$HOME/lib/wasm"; echo loader > "$HOME/lib/wasm/wasm_exec.js"; echo "$HOME";;
mod) mkdir -p "$HOME/downloaded/$4"; echo "{\"Dir\": \"$HOME/downloaded/$4\"}";;
build) mkdir -p "$(dirname "$6")"; echo "$GOOS/$GOARCH $7 in $PWD" > "$6";;
esac`

func checkoutOf(t *testing.T, module string) string {
	root := must(filepath.EvalSymlinks(t.TempDir()))
	put(t, filepath.Join(root, "go.mod"), "// ours\r\nmodule "+module+"\r\n")
	return root
}

func TestTheEngineIsBuiltOnceFromTheProgramsOwnSource(t *testing.T) {
	emptyCache(t)
	fakeTool(t, "go", workingGo)
	checkout, other := checkoutOf(t, "example.com/ring"), checkoutOf(t, "example.com/ringing")
	near := []string{"example.com/ring/trimmed", other, filepath.Join(checkout, "bin")}
	for key, c := range map[string]struct {
		version, sum string
		near         []string
		from         string
	}{
		"checkout":      {"v1.2.3+dirty", "", near, checkout},
		"installed":     {"v1.2.3", "h1:x", near, "downloaded/example.com/ring@v1.2.3"},
		"lost checkout": {"v1.2.4", "", near[:2], "downloaded/example.com/ring@v1.2.4"},
	} {
		p := program{key, "example.com/ring/cmd", debug.Module{Path: "example.com/ring", Version: c.version, Sum: c.sum}, c.near}
		notes := 0
		for range 2 {
			files := must(p.engine(t.Context(), func(string) { notes++ }))
			built := string(must(fs.ReadFile(files, engineFile)))
			if !strings.HasPrefix(built, "js/wasm example.com/ring/cmd in ") || !strings.HasSuffix(built, c.from+"\n") {
				t.Errorf("%s: built %q", key, built)
			}
			if !isFile(files, loaderFile) || !isFile(files, workerScript) || notes != 1 {
				t.Errorf("%s: files %v after %d notes", key, must(fs.Glob(files, "*")), notes)
			}
		}
	}
}

func TestAnEngineThatCannotBeBuiltSaysWhyAndLeavesNothing(t *testing.T) {
	cache := filepath.Join(filepath.Dir(emptyCache(t)), "engine")
	for _, c := range []struct{ script, version, want string }{
		{"", "v1.0.0", "install Go"},
		{workingGo, "(devel)", "from inside that checkout"},
		{workingGo, "v1.0.0+dirty", "from inside that checkout"},
		{`echo '{"Error": "no such version"}'; exit 1`, "v1.0.0", "no such version"},
		{workingGo + `; test $1 != build || { echo the disk is full >&2; exit 1; }`, "v1.0.0", "the disk is full"},
	} {
		if t.Setenv("PATH", t.TempDir()); c.script != "" {
			fakeTool(t, "go", c.script)
		}
		p := program{key: "key", module: debug.Module{Path: "example.com/ring", Version: c.version}}
		if _, err := p.engine(t.Context(), func(string) {}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
		if left, _ := os.ReadDir(cache); len(left) > 0 {
			t.Errorf("%s: left %v", c.want, left)
		}
	}
}

func TestThisProgramBuildsItsEngineAsTheMakefileDoes(t *testing.T) {
	emptyCache(t)
	fakeTool(t, "go", workingGo+`; test $1 != build || echo "$2 $3 $4" >> "$6"`)
	built := strings.Split(string(must(fs.ReadFile(must(Engine(t.Context(), func(string) {})), engineFile))), "\n")
	_, root, _ := strings.Cut(built[0], "/cmd/orrery-wasm in ")
	makefile := strings.ReplaceAll(string(must(os.ReadFile(filepath.Join(root, "Makefile")))), "'", "")
	if !strings.Contains(makefile, "go build "+built[1]+" -o bin/orrery.wasm") {
		t.Errorf("built %q", built)
	}
}
