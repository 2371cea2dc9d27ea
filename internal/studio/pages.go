package studio

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"
)

const indexPage = "index.html"

// mediaTypes overrides the system's table, which on Windows may call a script plain text.
var mediaTypes = map[string]string{
	".js":    "text/javascript; charset=utf-8",
	".css":   "text/css; charset=utf-8",
	".md":    "text/plain; charset=utf-8",
	".svg":   "image/svg+xml",
	".wasm":  "application/wasm",
	".woff2": "font/woff2",
}

// Pages serves a built studio. It lists no folder and serves no hidden file.
func Pages(files fs.FS) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), indexPage)
		if strings.Contains("/"+name, "/.") || !isFile(files, name) {
			http.NotFound(w, r)
			return
		}
		caching := "no-cache"
		if strings.HasPrefix(name, "assets/") { // their names hold a hash of their content
			caching = "max-age=31536000, immutable"
		}
		w.Header().Set("Cache-Control", caching)
		if media, known := mediaTypes[path.Ext(name)]; known {
			w.Header().Set("Content-Type", media)
		}
		http.ServeFileFS(w, r, files, name)
	})
}

func isFile(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && info.Mode().IsRegular()
}

// Folder returns the studio that was built into dir. No link leads out of it.
func Folder(dir string) (fs.FS, error) {
	if !isFile(folder(dir), indexPage) {
		return nil, fmt.Errorf("%s holds no %s: name a folder that `vite build` has filled", dir, indexPage)
	}
	return folder(dir), nil
}

// A folder is found anew at each request, so it may be rebuilt while it is served.
type folder string

func (dir folder) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	return os.OpenInRoot(string(dir), name)
}
