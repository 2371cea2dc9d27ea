//go:build !js

package cluster

import (
	"encoding/json"
	"slices"
	"time"
)

const (
	// A job aims to take jobTime and give jobBytes of rows. A worker that has
	// spent four times either hands the rest back.
	jobTime  = 250 * time.Millisecond
	jobBytes = 128 << 10
	mostRuns = 2048
	// mostHeld bounds the bytes of rows that wait for an earlier one.
	mostHeld = 32 << 20
)

// A span is a stretch of runs: queued as a job, finished, or else neither yet.
type span struct {
	first, count int64
	job          int64 // 0 unless it is queued
	finished     bool
	rows         []json.RawMessage // nil in a finished span whose job was exhausted
}

// A window cuts a plan into jobs, and puts their results back in order. Its size
// follows the number of cores, never the number of runs.
type window struct {
	spans  []*span // in order, and without gaps, from the next row to the last run
	queued map[int64]*span
	end    int64
	jobs   int64 // how many have been made
	batch  int64 // runs in the next job
	held   int   // bytes of rows
}

func newWindow(from, end int64) *window {
	w := &window{queued: map[int64]*span{}, end: end, batch: 1}
	if from < end {
		w.spans = []*span{{first: from, count: end - from}}
	}
	return w
}

func (w *window) done() bool { return len(w.spans) == 0 }

// fill returns the jobs to queue now, so that each core has one waiting.
func (w *window) fill(cores int) (jobs []job) {
	most := 2*cores + 2
	// The first span is always queued: all that is held waits for it.
	for i := 0; i < len(w.spans) && (i == 0 || len(w.queued) < most && w.held < mostHeld); i++ {
		s := w.spans[i]
		if s.finished || s.job != 0 {
			continue
		}
		// Jobs shrink towards the end, so that the cores finish together.
		w.cut(i, min(w.batch, 1+(w.end-s.first)/int64(most)))
		w.jobs++
		s.job, w.queued[w.jobs] = w.jobs, s
		jobs = append(jobs, job{Number: s.job, First: s.first, Count: s.count})
	}
	return jobs
}

// cut leaves at most count runs in a span, and puts the rest in a new one.
func (w *window) cut(i int, count int64) {
	if s := w.spans[i]; count < s.count {
		w.spans = slices.Insert(w.spans, i+1, &span{first: s.first + count, count: s.count - count})
		s.count = count
	}
}

// accept takes the first result of a job, and ignores any other.
func (w *window) accept(r result) {
	s := w.queued[r.Job]
	if s == nil {
		return
	}
	delete(w.queued, r.Job)
	s.job, s.finished = 0, r.Exhausted
	count := min(int64(len(r.Rows)), s.count)
	if r.Exhausted || count == 0 {
		return
	}
	w.cut(slices.Index(w.spans, s), count)
	s.finished, s.rows = true, r.Rows[:count]
	size := s.size()
	w.held += size
	// Growth is gradual, because a few quick runs say little of the next.
	w.batch = max(1, min(mostRuns, 4*w.batch, count*int64(jobTime)/int64(max(r.Took, 1)), count*jobBytes/int64(max(size, 1))))
}

// next removes and returns the first span, if it is finished.
func (w *window) next() *span {
	if w.done() || !w.spans[0].finished {
		return nil
	}
	s := w.spans[0]
	w.spans[0], w.spans = nil, w.spans[1:]
	w.held -= s.size()
	return s
}

// forget has every job that is out queued again, under a new number.
func (w *window) forget() {
	for _, s := range w.spans {
		s.job = 0
	}
	clear(w.queued)
}

func (s *span) size() (bytes int) {
	for _, row := range s.rows {
		bytes += len(row)
	}
	return bytes
}
