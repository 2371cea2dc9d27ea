package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"io"
	"slices"
	"strings"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine/codegen"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/record/golden"
)

// A report is what a probe found on its platform.
type report struct {
	Pins   int
	Broken []broken
	// Compiled says that there is a compiler, and Vectors that some kernel used them.
	Compiled, Vectors bool
	Trace             string
}

type broken struct{ Name, Verdict string }

// probe checks the pins of a zip archive, as some platforms have no files, and
// writes a report on one line.
func probe(args []string, in io.Reader, out io.Writer) error {
	flags := flag.NewFlagSet(probeWord, flag.ExitOnError)
	only := flags.String("pin", "", "check only the pin of this `name`")
	traced := flags.Bool("trace", false, "trace its run")
	plant := flags.Bool("plant", false, "flip a bit in its run")
	_ = flags.Parse(args) // it exits on an error
	archive, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	folder, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	pins, err := golden.Read(folder)
	if err != nil {
		return err
	}
	if pins = slices.DeleteFunc(pins, func(p *golden.Pin) bool { return *only != "" && p.Name != *only }); len(pins) == 0 {
		return golden.ErrNoPins
	}

	found := report{Pins: len(pins), Compiled: codegen.Available()}
	var trace strings.Builder
	var tracer *record.Tracer
	options := golden.Options{Loader: load.Loader{Registry: orrery.Registry()}, Started: func(_ *golden.Pin, run *record.Run) {
		found.Vectors = found.Vectors || slices.ContainsFunc(codegen.Inspect(run.Sim().Sim), func(r codegen.Report) bool { return r.Style != "scalar" })
		if *plant {
			run.Watch(saboteur{run: run})
		}
		if *traced {
			tracer = record.Trace(run, &trace)
		}
	}}
	for _, pin := range pins {
		if verdict := pin.Check(context.Background(), folder, options); !verdict.OK() {
			found.Broken = append(found.Broken, broken{pin.Name, verdict.String()})
		}
	}
	if tracer != nil {
		if err := tracer.Finish(nil); err != nil {
			return err
		}
	}
	found.Trace = trace.String()
	return json.NewEncoder(out).Encode(found)
}
