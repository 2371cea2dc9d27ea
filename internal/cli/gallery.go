//go:build !js

package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/gallery"
	"github.com/orrery/orrery/internal/gallery/api"
	"github.com/orrery/orrery/internal/studio"
)

type galleryFlags struct {
	siteFlags
	db, host        string
	port            int64
	fronts          []*url.URL
	writes, mostGiB int64
	trustProxy      bool
	remove, backup  string
}

func (c *call) gallery() *cobra.Command {
	f := galleryFlags{port: 4174}
	command := &cobra.Command{
		Use:   "gallery",
		Short: "Serve a gallery, where people publish, browse, fork and run models",
		Long: `Serve a gallery, where people publish, browse, fork and run models. It prints its address,
logs lines of JSON to standard error, and serves until Ctrl-C. It never compiles or
runs a model: visitors do, in their browsers.`,
		Example: `  orrery gallery --db class.db
  orrery gallery --db class.db --public-url https://gallery.example.org --trust-proxy
  orrery gallery --db class.db --backup monday.db`,
	}
	flags := command.Flags()
	command.RunE = c.does(func(ctx context.Context, _ []string) error {
		switch {
		case f.host == "" || f.db == "":
			return usageError{errors.New("--host and --db cannot be empty")}
		case flags.Changed("remove") || f.backup != "":
			return c.tendGallery(f)
		}
		return c.serveGallery(ctx, f)
	})
	flags.SortFlags = false
	flags.StringVar(&f.db, "db", "gallery.db", "keep the entries in `FILE`")
	flags.Var(integer(&f.port, 0, 65535), "port", "serve on port `N`, or with 0, on any that is free (default 4174)")
	flags.StringVar(&f.host, "host", studio.Loopback, "serve on `ADDRESS`; anyone who can reach it can publish")
	flags.Var(flagValue(func(text string) error {
		front, err := galleryAddress(text)
		f.fronts = append(f.fronts, front)
		return err
	}), "public-url", "answer as `URL` too, behind a reverse proxy; may be repeated, and links use the first")
	flags.BoolVar(&f.trustProxy, "trust-proxy", false, "take a visitor's address from the proxy's X-Forwarded-For")
	flags.Var(integer(&f.writes, 1, 1<<30), "max-writes", "allow `N` writes a minute from one address (default 60)")
	flags.Var(integer(&f.mostGiB, 1, 1<<20), "max-gib", "let the database grow to `N` GiB (default 10)")
	flags.StringVar(&f.remove, "remove", "", "do not serve: remove the entry `ID`, whoever owns it")
	flags.Var(fileName(&f.backup), "backup", "do not serve: copy the database to `FILE`, even while it is served")
	f.addTo(command)
	// It opens no browser, but scripts start every server alike.
	flags.Bool("no-open", true, "")
	flags.Lookup("no-open").Hidden = true
	command.MarkFlagsMutuallyExclusive("remove", "backup")
	return command
}

func (c *call) tendGallery(f galleryFlags) (err error) {
	if _, err := os.Stat(f.db); err != nil {
		return fmt.Errorf("there is no gallery in %s: name its file with --db", f.db)
	}
	store, err := gallery.Open(f.db, gallery.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	if f.backup != "" {
		if err := store.Backup(f.backup); err != nil {
			return err
		}
		return c.answer(object{{"file", f.backup}}, "wrote "+f.backup+"\n")
	}
	if _, ref, err := api.ParseLink(f.remove); err == nil {
		f.remove = ref.ID
	}
	if err := store.Remove(f.remove); err != nil {
		return err
	}
	return c.answer(object{{"removed", f.remove}}, "removed "+f.remove+"\n")
}

func (c *call) serveGallery(ctx context.Context, f galleryFlags) (err error) {
	if err := f.check(); err != nil {
		return err
	}
	server, err := studio.Listen(ctx, f.host, int(f.port))
	if err != nil {
		return err
	}
	defer server.Close()
	log := slog.New(slog.NewJSONHandler(c.stderr, nil))
	store, err := gallery.Open(f.db, gallery.Options{Log: log, TrustProxy: f.trustProxy, WritesPerMinute: int(f.writes), MaxBytes: f.mostGiB << 30})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	server.Fronts, server.Grace = f.fronts, 5*time.Second
	mount(server, store.Handler(), "/"+api.Prefix, "/e/", "/healthz")
	defer f.offerSite(ctx, server, log)()

	if err := c.answer(object{{"url", server.URL()}, {"db", f.db}}, server.URL()+"\n"); err != nil {
		return err
	}
	log.Info("serving", "url", server.URL(), "db", f.db)
	defer log.Info("stopped")
	return server.Serve(ctx)
}

// offerSite serves the pages and the browser engine. Either may need building, which
// waits for the first visitor, and which the API never waits for.
func (f galleryFlags) offerSite(ctx context.Context, server *studio.Server, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	note := func(line string) { log.Info(line) }
	lazily := func(what string, build func() (http.Handler, error)) *studio.Lazy {
		return &studio.Lazy{Make: func() (http.Handler, error) {
			handler, err := build()
			if err == nil || ctx.Err() != nil {
				return handler, err
			}
			log.Error("cannot serve "+what, "error", err.Error())
			return nil, fmt.Errorf("this gallery cannot serve %s, and its log says why", what)
		}}
	}
	pages := lazily("its pages", func() (http.Handler, error) {
		files, err := pagesOf(ctx, f.assets, note)
		return studio.Pages(files), err
	})
	engine := lazily("the browser engine", func() (http.Handler, error) {
		files, err := f.browserEngine(ctx, note)
		if err != nil {
			return nil, err
		}
		return studio.EnginePages(files)
	})
	site := studio.Site{Engine: "worker", Gallery: true}
	if len(f.fronts) > 0 {
		site.Link = f.fronts[0].String()
	}
	server.Handle("GET /", pages)
	server.Handle("GET /engine/", engine)
	server.Handle("GET /"+studio.SiteFile, site)
	return func() {
		cancel()
		pages.Close()
		engine.Close()
	}
}

// offerGallery gives a studio the shared gallery, or if that is nil, the user's own, opened on first use.
func offerGallery(server *studio.Server, shared *url.URL) (stop func()) {
	site := studio.Site{Engine: "socket", Gallery: true}
	var store *gallery.Gallery
	own := &studio.Lazy{Make: func() (http.Handler, error) {
		path, err := configPath("gallery.db")
		if err != nil {
			return nil, err
		}
		if store, err = gallery.Open(path, gallery.Options{}); err != nil {
			return nil, err
		}
		return store.Handler(), nil
	}}
	if shared != nil {
		site.Link = shared.String()
		mount(server, studio.Relay(shared), "/"+api.Prefix)
	} else {
		mount(server, own, "/"+api.Prefix, "/e/")
	}
	server.Handle("GET /"+studio.SiteFile, site)
	return func() {
		if own.Close(); store != nil {
			_ = store.Close() // every write that it acknowledged is on disk
		}
	}
}

// mount names each method, since a pattern with none would clash with that of the pages.
func mount(server *studio.Server, handler http.Handler, paths ...string) {
	for _, path := range paths {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			server.Handle(method+" "+path, handler)
		}
	}
}
