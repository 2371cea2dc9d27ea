package cli

import (
	"net/url"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/studio"
)

// A browser has no SQLite, and so keeps no gallery.
func (*call) gallery() *cobra.Command { return &cobra.Command{Use: "gallery", Hidden: true} }

func offerGallery(*studio.Server, *url.URL) (stop func()) { return func() {} }
