package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/gallery/api"
)

type publishFlags struct {
	shareFlags
	gallery         *url.URL
	tags            []string
	update, forkOf  api.Ref
	token, setToken string
	showToken       bool
}

func (c *call) publish() *cobra.Command {
	var f publishFlags
	command := &cobra.Command{
		Use:   "publish [MODEL]",
		Short: "Send a model to a gallery, and print its link",
		Long: `Send a model to a gallery, with its source, params, inputs, seed and a picture. It prints
a link, which opens in a browser and which run accepts.

There are no accounts: an entry belongs to the token that published it. One is minted
for each gallery on first use, and kept with your settings.`,
		Example: `  orrery publish mine.star --gallery https://gallery.example.org --tag ecology
  orrery publish mine.star --update https://gallery.example.org/e/ID
  orrery publish --gallery https://gallery.example.org --show-token`,
		RunE: c.does(func(ctx context.Context, args []string) error { return c.publishAsAsked(ctx, args, f) }),
	}
	flags := command.Flags()
	flags.Var(flagValue(f.chooseGallery), "gallery", "publish to the gallery at `URL` (default: ORRERY_GALLERY)")
	flags.StringSliceVar(&f.tags, "tag", nil, "file it under `TAG`; may be repeated")
	flags.Var(f.link(&f.update), "update", "add a version to your entry at `URL`")
	flags.Var(f.link(&f.forkOf), "fork-of", "credit the entry at `URL` as its parent")
	flags.StringVar(&f.token, "token", "", "publish as `TOKEN` this once (default: ORRERY_TOKEN, else your own)")
	flags.BoolVar(&f.showToken, "show-token", false, "print your token for the gallery, to give to a browser")
	flags.StringVar(&f.setToken, "set-token", "", "keep `TOKEN`, as a browser shows it, as yours for the gallery")
	f.addTo(command)
	command.MarkFlagsMutuallyExclusive("update", "fork-of", "show-token", "set-token")
	return command
}

func (f *publishFlags) chooseGallery(text string) error {
	gallery, err := galleryAddress(text)
	if err == nil && f.gallery != nil && *gallery != *f.gallery {
		return fmt.Errorf("another flag names the gallery %s, and it can only be one", f.gallery)
	}
	f.gallery = gallery
	return err
}

// link reads the link to an entry, which names its gallery too.
func (f *publishFlags) link(to *api.Ref) flagValue {
	return func(text string) (err error) {
		if text, *to, err = api.ParseLink(text); err != nil {
			return err
		}
		return f.chooseGallery(text)
	}
}

func (c *call) publishAsAsked(ctx context.Context, args []string, f publishFlags) error {
	if aboutToken := f.showToken || f.setToken != ""; aboutToken && len(args) > 0 {
		return usageError{errors.New("--show-token and --set-token publish nothing: leave MODEL out")}
	} else if !aboutToken && len(args) == 0 {
		return usageError{errors.New("publish needs its MODEL")}
	}
	if usual := os.Getenv("ORRERY_GALLERY"); f.gallery == nil {
		if usual == "" {
			return usageError{errors.New("name a gallery with --gallery URL or ORRERY_GALLERY; `orrery gallery` starts one")}
		}
		if err := f.chooseGallery(usual); err != nil {
			return fmt.Errorf("ORRERY_GALLERY: %w", err)
		}
	}
	if f.setToken != "" {
		return c.setToken(f.gallery, strings.TrimSpace(f.setToken))
	}
	token, err := f.chosenToken()
	if err != nil {
		return err
	}
	if f.showToken {
		return c.answer(object{{"gallery", f.gallery.String()}, {"token", token}}, token+"\n")
	}
	return c.publishModel(ctx, args[0], f, clientOf(f.gallery.String(), token))
}

func (f *publishFlags) chosenToken() (string, error) {
	if token := strings.TrimSpace(cmp.Or(f.token, os.Getenv("ORRERY_TOKEN"))); token != "" {
		return token, api.CheckToken(token)
	}
	return keptToken(f.gallery)
}

func (c *call) publishModel(ctx context.Context, name string, f publishFlags, client api.Client) error {
	draft, run, err := c.draftOf(ctx, name, f.shareFlags)
	if err != nil {
		return err
	}
	defer run.Close()
	if size := draft.Content.Size(); size > api.MaxContent {
		return fmt.Errorf("with its inputs and log this is %d bytes, and a gallery takes %d MiB: `orrery export` has no such limit", size, api.MaxContent>>20)
	}
	if draft.Thumbnail, err = thumbnail(ctx, run); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		draft.Thumbnail = nil
		c.warn("it has no picture: " + err.Error())
	}
	draft.Tags = f.tags
	saved, err := f.send(ctx, client, draft)
	if api.Status(err) == http.StatusForbidden && f.update.ID != "" {
		err = fmt.Errorf("%w\ngive its --token, or publish your own with --fork-of", err)
	}
	if err != nil {
		return fmt.Errorf("cannot publish: %w", err)
	}
	link := client.Link(api.Ref{ID: saved.ID})
	return c.answer(c.withWarnings(object{{"url", link}, {"id", saved.ID}, {"version", saved.Version}}), link+"\n")
}

// send saves a draft. An update keeps the title, description and tags that no flag replaces.
func (f *publishFlags) send(ctx context.Context, client api.Client, draft api.Draft) (api.Summary, error) {
	ref := cmp.Or(f.update, f.forkOf)
	if ref.ID == "" {
		return client.Create(ctx, draft)
	}
	old, err := client.Get(ctx, ref)
	if err != nil {
		return api.Summary{}, err
	}
	if ref == f.forkOf {
		draft.ForkOf = &api.Ref{ID: old.ID, Version: old.Version}
		return client.Create(ctx, draft)
	}
	draft.Version, draft.Title, draft.Description = old.Version, cmp.Or(f.title, old.Title), cmp.Or(f.description, old.Description)
	if f.tags == nil {
		draft.Tags = old.Tags
	}
	return client.Update(ctx, ref.ID, draft)
}
