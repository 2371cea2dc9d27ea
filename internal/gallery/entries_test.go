//go:build !js

package gallery

import (
	"fmt"
	"sync"
	"testing"

	"github.com/orrery/orrery/internal/gallery/api"
)

func fullDraft() api.Draft {
	return api.Draft{Title: "Café 生命", Description: "Two\nlines", Tags: []string{"life", "2d"}, Thumbnail: picture(4, 3), Content: api.Content{
		IR: `{ "dangling": 1e999 }`, Source: "fail('<b>')\r\n", Params: map[string]string{"size": "8"}, Seed: maxSeed,
		Inputs: map[string]api.File{"map": {Name: "a.rle", Content: []byte{0, 255}}}, Log: []byte{1, 2},
	}}
}

func TestEveryVersionComesBackAsItWasSent(t *testing.T) {
	s, ctx, first := newSite(t, Options{}), t.Context(), fullDraft()
	id := s.publish(first)
	must(s.author.Update(ctx, id, replacing(1, draft("second", " 2D ", "2d", ""))))
	old, latest := s.get(id, 1), s.get(id, 0)
	same(t, "content", old.Content, first.Content)
	same(t, "first", []any{old.Version, old.Title, old.Description, old.HasLog, old.HasThumbnail}, []any{1, first.Title, first.Description, true, true})
	same(t, "latest", []any{latest.Version, latest.Tags, latest.HasLog, latest.HasThumbnail}, []any{2, []string{"2d"}, false, false})
	same(t, "thumbnail", must(s.anyone.Thumbnail(ctx, api.Ref{ID: id, Version: 1})), first.Thumbnail)
	same(t, "versions", must(s.anyone.Versions(ctx, id)), []api.Version{{Version: 2, Title: "second", Created: latest.Updated}, {Version: 1, Title: first.Title, Created: old.Created}})
	same(t, "tags", must(s.anyone.Tags(ctx)), []api.Tag{{Name: "2d", Count: 1}})
	same(t, "the old title's matches", s.titles(s.anyone, api.Query{Words: "cafe"}), nil)
	refused(t, failure(s.anyone.Thumbnail(ctx, api.Ref{ID: id})), 404, "no thumbnail")
	refused(t, failure(s.anyone.Get(ctx, api.Ref{ID: id, Version: 3})), 404, "no version 3")
}

func TestOnlyTheOwnerUpdatesOrDeletes(t *testing.T) {
	s, ctx := newSite(t, Options{}), t.Context()
	id := s.publish(draft("ours", "tag"))
	refused(t, failure(s.stranger.Update(ctx, id, replacing(1, draft("taken")))), 403, "someone else")
	refused(t, s.stranger.Delete(ctx, id), 403, "someone else")
	refused(t, s.anyone.Delete(ctx, id), 401, "Bearer")
	for client, mine := range map[api.Client]bool{s.author: true, s.stranger: false, s.anyone: false} {
		e := must(client.Get(ctx, api.Ref{ID: id}))
		same(t, "entry", []any{e.Title, e.Mine}, []any{"ours", mine})
		same(t, "listed as mine", len(s.titles(client, api.Query{Mine: true})) == 1, mine)
	}
	same(t, "delete", s.author.Delete(ctx, id), nil)
	for _, err := range []error{s.author.Delete(ctx, id), s.Remove(id), failure(s.author.Update(ctx, id, replacing(1, draft("back")))),
		failure(s.anyone.Get(ctx, api.Ref{ID: id, Version: 1})), failure(s.anyone.Versions(ctx, id)), failure(s.anyone.Lineage(ctx, id))} {
		refused(t, err, 404, id)
	}
	same(t, "entries", s.titles(s.anyone, api.Query{}), nil)
	same(t, "tags", must(s.anyone.Tags(ctx)), []api.Tag{})
}

func TestAForkIsTheForkersAndItsLineageOutlivesItsParent(t *testing.T) {
	s, ctx := newSite(t, Options{}), t.Context()
	root := s.publish(draft("root"))
	must(s.author.Update(ctx, root, replacing(1, draft("root, renamed"))))
	child := must(s.stranger.Create(ctx, forking(root, 1, draft("child")))).ID
	refused(t, s.author.Delete(ctx, child), 403, "someone else")
	must(s.stranger.Update(ctx, child, replacing(1, draft("child, changed"))))
	leaf := s.publish(forking(child, 0, draft("leaf")))
	same(t, "forks", s.get(root, 0).Forks, 1)
	same(t, "listed forks", s.titles(s.anyone, api.Query{ForkOf: root}), []string{"child, changed"})
	refused(t, failure(s.author.Create(ctx, forking(root, 3, draft("early")))), 400, "versions 1 to 2")

	same(t, "remove", s.Remove(child), nil)
	same(t, "lineage", must(s.anyone.Lineage(ctx, leaf)), []api.Ancestor{
		{Ref: api.Ref{ID: child, Version: 2}, Deleted: true}, {Ref: api.Ref{ID: root, Version: 1}, Title: "root"}})
	same(t, "forks left", s.get(root, 0).Forks, 0)
	refused(t, failure(s.author.Create(ctx, forking(child, 1, draft("late")))), 400, "no entry")
}

func TestOfUpdatesAtOnceOneWinsAndTheRestAreTold(t *testing.T) {
	s := newSite(t, Options{WritesPerMinute: -1})
	other := siteAt(t, s.path, Options{WritesPerMinute: -1}) // a second server on the same file
	other.author.Token = s.author.Token
	id := s.publish(draft("first"))
	for version := 1; version <= 10; version++ {
		var racers sync.WaitGroup
		winners := make(chan string, 4)
		for i, client := range []api.Client{s.author, s.author, other.author, other.author} {
			racers.Go(func() {
				if saved, err := client.Update(t.Context(), id, replacing(version, draft(fmt.Sprint(i)))); err == nil {
					winners <- saved.Title
				} else {
					refused(t, err, 409, fmt.Sprint("is at version ", version+1))
				}
			})
		}
		racers.Wait()
		if len(winners) != 1 {
			t.Fatalf("%d updates won", len(winners))
		}
		same(t, "title", s.get(id, 0).Title, <-winners)
	}
}

func TestPagesNeitherSkipNorRepeatWhileEntriesChange(t *testing.T) {
	for _, q := range []api.Query{{Limit: 3}, {Limit: 3, Words: "ant", Tag: "Bugs", Mine: true}} {
		s := newSite(t, Options{})
		var want, got []string
		for range 9 {
			want = append([]string{s.publish(draft("ants", "bugs"))}, want...)
		}
		for pages := 1; ; pages++ {
			page := must(s.author.List(t.Context(), q))
			for _, e := range page.Entries {
				got = append(got, e.ID)
			}
			if q.Cursor = page.Next; q.Cursor == "" {
				same(t, "pages", pages, 3)
				break
			}
			s.publish(draft("ants", "bugs"))
			must(s.author.Update(t.Context(), want[8], replacing(pages, draft("more ants", "bugs"))))
			same(t, "remove", s.Remove(got[len(got)-1]), nil)
		}
		same(t, "entries", got, want)
	}
}

func TestSearchWorksInAnyScriptAndTextStaysText(t *testing.T) {
	s := newSite(t, Options{})
	searches := map[string][]string{
		"Modèle de Ségrégation":           {"modele", "SÉGRÉG", "se\u0301gre\u0301gation de", "ｍｏｄｅｌｅ"},
		"Große Straße, Łódź":              {"strasse", "lodz"},
		"康威生命游戏3D":                        {"生命", "命", "生命游戏", "游戏 3d"},
		"ライフゲームの実験":                       {"ゲーム", "ｹﾞｰﾑ", "実験"},
		"생명게임을 합니다":                       {"게임"},
		"แบบจำลองฝูงนก":                   {"ฝูงนก", "จำลอง"},
		"Игра «Жизнь» ΚΌΣΜΟΣ":             {"жизнь", "κοσμος"},
		"مُحَاكَاة שָׁלוֹם":               {"محاكاة", "שלום"},
		"जीवन का खेल":                     {"खेल"},
		"🐑🐺":                              {"🐺"},
		`x'); DROP TABLE entries; --`:     {`'); DROP TABLE entries; --`},
		`<script>alert("this")</script>`:  {`<script>`, `"this`, `this*`, `^alert(`},
		"cats NOT dogs OR NEAR terms:100": {"cats NOT dogs", "OR", "NEAR(", "terms:100", "-cats\x00"},
	}
	for title := range searches {
		same(t, "title", s.get(s.publish(draft(title)), 0).Title, title)
	}
	for title, queries := range searches {
		for _, words := range queries {
			same(t, words, s.titles(s.anyone, api.Query{Words: words}), []string{title})
		}
	}
	for _, words := range []string{"modele OR strasse", "命生", "ケーム", "खाल", "odele", "%", "*", `"`, "_", "owner", "owner_"} {
		same(t, words, s.titles(s.anyone, api.Query{Words: words}), nil)
	}
	d := draft("tagged", `C++ "x"`)
	d.Description = "In the description"
	s.publish(d)
	same(t, "by tag and description", s.titles(s.anyone, api.Query{Tag: `c++ "x"`, Words: "descr"}), []string{"tagged"})
	same(t, "by part of a tag", s.titles(s.anyone, api.Query{Tag: "c"}), nil)
}
