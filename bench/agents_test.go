package main

import (
	"testing"
	"time"
)

func TestBoidsEndAsPlainGoDoesUnlessTheySeeLess(t *testing.T) {
	j, _, err := boids(400, 10)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := j.side(unverified)(); err != nil {
		t.Error(err)
	}
	j.params["vision"] = 4.9
	if _, err := j.side(unverified)(); err == nil {
		t.Error("another flock passed")
	}
}

func TestAPeersReportMustHoldEveryOutcomeInItsBand(t *testing.T) {
	healthy := []band{{1, 2}, {5, 5}}
	if took, err := readReport("0.25 1.5 5\n", healthy); took != 250*time.Millisecond || err != nil {
		t.Errorf("got %v and %v", took, err)
	}
	for _, report := range []string{"", "0.25 1.5", "0.25 1.5 6", "0.25 nan 5", "soon 1.5 5"} {
		if _, err := readReport(report, healthy); err == nil {
			t.Errorf("%q passed", report)
		}
	}
}
