package live

import (
	"bytes"
	"context"
	"io"
	"math"
	"path"
	"strings"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
)

type downloadArgs struct {
	onRun
	What string
}

type downloaded struct {
	fileData
	Type string `json:"type"`
}

func (w *worker) download(_ context.Context, args downloadArgs) (any, error) {
	r, err := w.find(args.Run)
	if err != nil {
		return nil, err
	}
	name := baseName(r.Sim().Model.Name, "run")
	file := func(extension, mediaType string, write func(io.Writer) error) (any, error) {
		var content bytes.Buffer
		err := write(&content)
		return downloaded{fileData{strings.TrimSuffix(name, path.Ext(name)) + extension, content.Bytes()}, mediaType}, err
	}
	// These take as long as the run did, so they are made from a copy while it goes on.
	again := func(extension, mediaType string, write func(context.Context, io.Writer, *record.Run) error) (any, error) {
		copied, release, err := w.lend(r)
		return errand(func(ctx context.Context) (any, error) {
			defer release()
			return file(extension, mediaType, func(out io.Writer) error { return write(ctx, out, copied) })
		}), err
	}
	switch args.What {
	case "png":
		return file(".png", "image/png", r.writePNG)
	case "gif":
		return again(".gif", "image/gif", writeGIF)
	case "metrics":
		return file(".csv", "text/csv", r.writeMetrics)
	case "log":
		return again(".log", "application/jsonl", record.WriteLog)
	case "save":
		return file(".save", "application/octet-stream", func(out io.Writer) error { return record.WriteSave(out, r.Sim()) })
	case "ir":
		return file(".json", "application/json", r.writeIR)
	}
	return nil, refuse("bad-command", "what to download is png, gif, metrics, log, save or ir, not %.40q", args.What)
}

func (r *run) writePNG(out io.Writer) error {
	if !r.lens.focus() {
		return r.lens.err
	}
	r.lens.camera.Resolution = 0
	return r.lens.camera.WritePNG(out)
}

func (r *run) writeIR(out io.Writer) error {
	encoded, err := ir.Encode(r.Sim().Model.Bound())
	if err == nil {
		_, err = out.Write(encoded)
	}
	return err
}

// writeGIF films a run again, from its start to its present.
func writeGIF(ctx context.Context, out io.Writer, original *record.Run) error {
	again, err := record.Start(ctx, original.Origin())
	if err != nil {
		return err
	}
	defer again.Close()
	entries, applied := original.Entries()
	again.Follow(entries[:applied])
	end := original.Moment().Step
	l := &lens{run: again, steps: end - again.Moment().Step}
	again.Watch(l)
	if err := again.Advance(ctx, engine.Limit{Steps: end, Until: math.Inf(1)}); err != nil {
		return err
	}
	if err := again.Settle(ctx); err != nil {
		return err
	}
	if !l.focus() {
		return l.err
	}
	return l.camera.WriteGIF(out)
}

// writeMetrics writes the rows of the charts, up to the present.
func (r *run) writeMetrics(out io.Writer) error {
	columns := []table.Column{{Name: "step", Type: ir.IntType}, {Name: "time", Type: ir.FloatType}}
	rows := r.series.Rows()
	for i, name := range r.series.Names() {
		column := table.Column{Name: name, Type: ir.FloatType}
		for _, row := range rows {
			if i < len(row.Values) && row.Values[i].Type() != ir.NoneType {
				column.Type = row.Values[i].Type()
			}
		}
		columns = append(columns, column)
	}
	return table.WriteAll(out, table.CSV, columns, func(yield func([]ir.Value, error) bool) {
		for _, row := range rows {
			values := make([]ir.Value, len(columns))
			values[0], values[1] = ir.Int(row.Step), ir.Float(row.Time)
			if copy(values[2:], row.Values); !yield(values, nil) {
				return
			}
		}
	})
}
