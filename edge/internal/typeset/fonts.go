// Package typeset draws the lines that a printer has no characters for, from the system's fonts.
package typeset

import (
	"cmp"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/fontscan"
)

// Fonts are the fonts in some folders. Nothing is read until a character is needed. It is safe for concurrent use.
//
// The fontscan package would do this too, but it writes an index to the user's cache and never lets go of a font.
type Fonts struct {
	// sources are the best first.
	sources func() []*source
}

// SystemFonts are those in the folders that the system and fontconfig name.
func SystemFonts(log *slog.Logger) *Fonts {
	return &Fonts{sync.OnceValue(func() []*source {
		// The only error is that there is no such folder, and the first missing character will say as much.
		dirs, _ := fontscan.DefaultFontDirectories(slog.NewLogLogger(log.Handler(), slog.LevelDebug))
		return scan(dirs)
	})}
}

// FontsIn are those in the given folders, at any depth.
func FontsIn(dirs ...string) *Fonts {
	return &Fonts{sync.OnceValue(func() []*source { return scan(dirs) })}
}

// source is one font of a file.
type source struct {
	path   string
	index  int
	family string
	// characters is nil if the file cannot be read.
	characters func() font.Cmap

	// A Chinese font takes some 15 MB, so the collector may have it whenever no ticket is using it.
	mu     sync.Mutex
	loaded weak.Pointer[font.Font]
}

// scan passes over whatever it cannot read, since a font is only ever one of several.
func scan(dirs []string) (sources []*source) {
	for _, dir := range dirs {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
			if slices.Contains([]string{".ttf", ".ttc", ".otf", ".otc"}, strings.ToLower(filepath.Ext(path))) {
				sources = append(sources, describe(filepath.Join(dir, path))...)
			}
			return nil
		})
	}
	slices.SortStableFunc(sources, func(a, b *source) int {
		return cmp.Or(cmp.Compare(rank(a.family), rank(b.family)), cmp.Compare(a.family, b.family))
	})
	return slices.CompactFunc(sources, func(a, b *source) bool { return a.family == b.family })
}

// rank prefers the fonts that are tested, simplified forms of Chinese, and no serifs, which break up at 203 dpi.
func rank(family string) int {
	preferred := []string{"notosans", "wenquanyimicrohei", "notosanscjksc"}
	switch place := slices.Index(preferred, family); {
	case place >= 0:
		return place
	case strings.HasPrefix(family, "notosans"):
		return len(preferred)
	case strings.Contains(family, "sans"):
		return len(preferred) + 1
	default:
		return len(preferred) + 2
	}
}

// describe returns the plain fonts of a file that have outlines, which colour emoji do not.
func describe(path string) (sources []*source) {
	plain := font.Aspect{Style: font.StyleNormal, Weight: font.WeightNormal, Stretch: font.StretchNormal}
	eachFont(path, func(index int, file *opentype.Loader) {
		about, _ := font.Describe(file, nil)
		about.Aspect.SetDefaults()
		if about.Aspect == plain && (file.HasTable(opentype.MustNewTag("glyf")) || file.HasTable(opentype.MustNewTag("CFF "))) {
			s := &source{path: path, index: index, family: font.NormalizeFamily(about.Family)}
			s.characters = sync.OnceValue(s.readCharacters)
			sources = append(sources, s)
		}
	})
	return sources
}

func eachFont(path string, visit func(index int, file *opentype.Loader)) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if loaders, err := opentype.NewLoaders(file); err == nil {
		for index, loader := range loaders {
			visit(index, loader)
		}
	}
}

func (s *source) read(visit func(*opentype.Loader)) {
	eachFont(s.path, func(index int, file *opentype.Loader) {
		if index == s.index {
			visit(file)
		}
	})
}

func (s *source) readCharacters() (characters font.Cmap) {
	s.read(func(file *opentype.Loader) {
		raw, _ := file.RawTable(opentype.MustNewTag("cmap")) // A missing table fails just below.
		if table, _, err := tables.ParseCmap(raw); err == nil {
			characters, _, _ = font.ProcessCmap(table, tables.FPNone)
		}
	})
	return characters
}

func (s *source) has(r rune) bool {
	characters := s.characters()
	if characters == nil {
		return false
	}
	glyph, ok := characters.Lookup(r)
	return ok && glyph != 0
}

// load returns nil if the file cannot be read.
func (s *source) load() *font.Font {
	s.mu.Lock()
	defer s.mu.Unlock()
	loaded := s.loaded.Value()
	if loaded == nil {
		s.read(func(file *opentype.Loader) { loaded, _ = font.NewFont(file) })
		s.loaded = weak.Make(loaded)
	}
	return loaded
}
