// Package web serves the screens. Their sources are in src; `make generate` builds them into dist.
package web

import (
	"embed"
	"net/http"

	"github.com/tillbox/tillbox/shared/api"
)

//go:embed dist
var built embed.FS

// policy keeps a page to its own server, so that it works offline and text that reaches it cannot run.
const policy = "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// The pages, one for each program.
const (
	Box = "box.html"
	HQ  = "hq.html"
)

// Mount serves a page at /, and its scripts and styles under /assets/.
func Mount(s *api.Server, page string) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path
		if name == "/" {
			name += page
		}
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache") // File names stay the same across releases.
		http.ServeFileFS(w, r, built, "dist"+name)
	})
	s.Mount("/", handler)
	s.Mount("/assets/:file", handler)
}
