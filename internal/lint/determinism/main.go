// Command determinism reports simulation code that could give different bits on different
// machines or runs. Its arguments are package patterns, ./... by default.
package main

import (
	"fmt"
	"os"

	"github.com/orrery/orrery/internal/lint"
)

func main() {
	patterns := os.Args[1:]
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	findings, checked, err := lint.Determinism(".", patterns...)
	if err != nil {
		fmt.Fprintln(os.Stderr, "determinism:", err)
		os.Exit(1)
	}
	for _, f := range findings {
		fmt.Println(f)
	}
	fmt.Printf("simulation packages checked: %d, findings: %d\n", checked, len(findings))
	if len(findings) > 0 {
		os.Exit(1)
	}
}
