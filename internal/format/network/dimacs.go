package network

import (
	"errors"
	"fmt"
	"strings"

	"github.com/orrery/orrery/plugin"
)

const problemLine = `"p sp NODES ARCS"`

func isDIMACS(head string) bool {
	for line := range strings.Lines(strings.ToLower(head)) {
		if fields := strings.Fields(line); len(fields) > 0 && !isDIMACSComment(fields[0]) {
			return len(fields) > 1 && fields[0] == "p" && fields[1] == "sp"
		}
	}
	return false
}

func isDIMACSComment(line string) bool { return strings.ContainsAny(line[:1], "cC#") }

func readDIMACS(s string) (*plugin.Graph, error) {
	c := newCounted(s)
	last, err := eachLine(s, func(_ int, line string) error {
		if isDIMACSComment(line) {
			return nil
		}
		switch fields := strings.Fields(line); {
		case strings.EqualFold(fields[0], "p"):
			return c.readProblem(fields)
		case c.nodes < 0:
			return errors.New("a DIMACS graph begins with " + problemLine)
		case !strings.EqualFold(fields[0], "a") || len(fields) != 4:
			return fmt.Errorf(`an arc is "a FROM TO WEIGHT", not %.40q`, line)
		default:
			return c.add(fields[1], fields[2], fields[3])
		}
	})
	if err != nil {
		return nil, err
	}
	if c.nodes < 0 {
		return nil, fmt.Errorf("line %d: the file ends with no line %s", last, problemLine)
	}
	return c.graph(last)
}

func (c *counted) readProblem(fields []string) (err error) {
	if c.nodes >= 0 {
		return errors.New(`this is a second "p" line: keep one graph to a file`)
	}
	if len(fields) != 4 || !strings.EqualFold(fields[1], "sp") {
		return fmt.Errorf("the problem must be %s, not %.40q", problemLine, strings.Join(fields, " "))
	}
	if c.links, err = parseCount("arcs", fields[3]); err != nil {
		return err
	}
	return c.claimNodes(fields[2])
}
