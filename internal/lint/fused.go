package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// Go may round a*b+c once instead of twice, and on arm64 it does so wherever it can. So if the
// arm64 machine code has no fused instruction, the source leaves no compiler that choice.
var (
	arm64 = []string{"GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0"}

	// A line of objdump is the source's place, an address, the encoding and the instruction.
	fusedLine = regexp.MustCompile(`(?m)^\s+(\S+):(\d+)\s+\S+\s+\S+\s+FN?M(?:ADD|SUB)[DS]\s`)
)

func fusedProducts(dir string, paths []string) ([]Finding, error) {
	packages, err := list(dir, arm64, append([]string{"-export"}, paths...)...)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	for _, p := range packages {
		listing, err := goCommand(dir, nil, "tool", "objdump", p.Export)
		if err != nil {
			return nil, fmt.Errorf("disassembling %s: %w", p.ImportPath, err)
		}
		for _, match := range fusedLine.FindAllSubmatch(listing, -1) {
			f := Finding{File: string(match[1]), Message: "some CPUs fuse this sum with a product: wrap the product in float64(...)"}
			if f.Line, err = strconv.Atoi(string(match[2])); err != nil {
				return nil, err
			}
			// objdump gives only a file's base name.
			if slices.Contains(p.GoFiles, f.File) {
				f.File = p.file(f.File)
			} else {
				f.Message += " (inlined into " + p.folder() + ")"
			}
			findings = append(findings, f)
		}
	}
	return findings, nil
}
