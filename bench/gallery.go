//go:build !js

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/gallery"
	"github.com/orrery/orrery/internal/gallery/api"
	"github.com/orrery/orrery/ir"
)

const galleryEntries, galleryReads = 100_000, 2000

func galleryRows(w *workshop) []row {
	stock := sync.OnceValues(func() ([]string, error) { return stockGallery(w.path("gallery.db")) })
	served := func(measure func(api.Client, []string) (figures, error)) func() (figures, error) {
		return func() (figures, error) {
			ids, err := stock()
			if err != nil {
				return figures{}, err
			}
			g, err := gallery.Open(w.path("gallery.db"), gallery.Options{})
			if err != nil {
				return figures{}, err
			}
			defer g.Close()
			server := httptest.NewServer(g.Handler())
			defer server.Close()
			return measure(api.Client{Base: server.URL, HTTP: server.Client()}, ids)
		}
	}
	return []row{
		{"gallery-reads", "2,000 entries fetched over loopback, of 100,000", "", under(1000, "ms"), served(timeGalleryReads)},
		{"gallery-search", "The slowest of 9 searches of 100,000 entries", "", under(50, "ms"), served(timeGallerySearch)},
	}
}

// stockGallery gives each entry words of its own, words that all have, and one of two that never meet.
// Every 50th has a real model, and those are the ones that are fetched.
func stockGallery(path string) (withModel []string, err error) {
	life, err := orrery.Load("life")
	if err != nil {
		return nil, err
	}
	compiled, err := ir.Encode(life.IR())
	if err != nil {
		return nil, err
	}
	g, err := gallery.Open(path, gallery.Options{})
	if err != nil {
		return nil, err
	}
	defer g.Close()
	const every = galleryEntries / galleryReads
	random := rand.New(rand.NewPCG(1, 2))
	drafts := make([]api.Draft, galleryEntries)
	for i := range drafts {
		drafts[i] = api.Draft{
			Title:       fmt.Sprintf("Model %06d of %s", i, []string{"wolves", "sheep"}[i%2]),
			Description: fmt.Sprintf("The 生命游戏 with rule %x on map %x", random.IntN(1<<20), random.IntN(1<<12)),
			Tags:        []string{fmt.Sprint("class ", i%100)},
			Content:     api.Content{IR: "{}"},
		}
		if i%every == 0 {
			drafts[i].Content.IR = string(compiled)
		}
	}
	ids, err := g.Add(api.NewToken(), drafts...)
	for i := 0; i < len(ids); i += every {
		withModel = append(withModel, ids[i])
	}
	return withModel, err
}

// timeGalleryReads asks for one entry at a time, with client and server sharing a thread.
func timeGalleryReads(client api.Client, ids []string) (figures, error) {
	best, size := math.Inf(1), 0
	for range minRounds {
		began := time.Now()
		for _, id := range ids {
			entry, err := client.Get(context.Background(), api.Ref{ID: id})
			if err != nil || entry.ID != id || !strings.Contains(entry.Content.IR, "alive") {
				return figures{}, errors.Join(fmt.Errorf("entry %s did not come back", id), err)
			}
			size = entry.Content.Size()
		}
		best = min(best, milliseconds(time.Since(began)))
	}
	return figures{ours: best, note: fmt.Sprintf("%.0f a second, %.1f KiB each", galleryReads/best*1000, float64(size)/1024)}, nil
}

func timeGallerySearch(client api.Client, _ []string) (slowest figures, err error) {
	const page = 24
	for _, search := range []struct {
		words, tag string
		want       int
	}{
		{"the", "", page}, {"m", "", page}, {"the model of wolves with rule", "", page}, {"生命", "", page}, {"model 000007", "", 1},
		{"nowhere", "", 0}, {"wolves sheep", "", 0}, {"sheep", "class 7", page}, {"wolves", "class 7", 0},
	} {
		best := math.Inf(1)
		for range minRounds {
			began := time.Now()
			found, err := client.List(context.Background(), api.Query{Words: search.words, Tag: search.tag, Limit: page})
			if err != nil || len(found.Entries) != search.want {
				return figures{}, errors.Join(fmt.Errorf("%q found %d entries, not %d", search.words, len(found.Entries), search.want), err)
			}
			best = min(best, milliseconds(time.Since(began)))
		}
		if best > slowest.ours {
			slowest = figures{ours: best, note: search.words}
		}
	}
	return slowest, nil
}
