// Package lint holds the project's own rules: simulation code gives the same bits on every
// machine, and imports point down the list of layers.
//
// A use that cannot reach a run's state is excused by a comment with a reason, at the end of its
// line or alone on the line above:
//
//	//determinism:allow the clock only decides when the log is synced
//
// Nothing excuses a fused multiply-add.
package lint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// simulation lists the folders whose code, with all below them, decides what a run does.
var simulation = []string{
	"exact", "ir", "plugin", "models",
	"internal/analysis", "internal/engine", "internal/format", "internal/lang", "internal/load",
	"internal/physics", "internal/plan", "internal/record", "internal/space", "internal/world",
}

// A Finding is one broken rule.
type Finding struct {
	File    string // from the module's root, with forward slashes
	Line    int
	Message string
}

func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

// Determinism checks the simulation packages that match the patterns, in the module at dir.
// It returns its findings in file order, and how many packages it checked. Tests are exempt.
func Determinism(dir string, patterns ...string) (findings []Finding, checked int, err error) {
	matched, err := list(dir, nil, append([]string{"-find"}, patterns...)...)
	if err != nil {
		return nil, 0, err
	}
	var paths []string
	for _, p := range matched {
		if len(p.GoFiles) > 0 && slices.ContainsFunc(simulation, func(top string) bool { return within(p.folder(), top) }) {
			paths = append(paths, p.ImportPath)
		}
	}
	if len(paths) == 0 {
		return nil, 0, nil
	}
	banned, err := bannedUses(dir, paths)
	if err != nil {
		return nil, 0, err
	}
	fused, err := fusedProducts(dir, paths)
	if err != nil {
		return nil, 0, err
	}
	findings = slices.Concat(banned, fused)
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings), len(paths), nil
}

// A listed is a package as `go list` describes it.
type listed struct {
	ImportPath string
	Dir        string
	Export     string // the compiled archive
	GoFiles    []string
	DepOnly    bool
	Module     struct{ Path string }
}

// folder is the package's place in its module.
func (p listed) folder() string {
	return strings.TrimPrefix(strings.TrimPrefix(p.ImportPath, p.Module.Path), "/")
}

// file is the path, from the module's root, of one of the package's files.
func (p listed) file(name string) string { return filepath.ToSlash(filepath.Join(p.folder(), name)) }

func within(folder, top string) bool { return folder == top || strings.HasPrefix(folder, top+"/") }

func list(dir string, env []string, args ...string) ([]listed, error) {
	out, err := goCommand(dir, env, append([]string{"list", "-json=ImportPath,Dir,Export,GoFiles,DepOnly,Module"}, args...)...)
	if err != nil {
		return nil, err
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

func goCommand(dir string, env []string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}
