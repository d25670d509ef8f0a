package typeset

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

// fontsOf returns the fonts of a folder that holds the given files.
func fontsOf(t *testing.T, files map[string][]byte) *Fonts {
	t.Helper()
	dir := t.TempDir()
	fonts := FontsIn(dir, filepath.Join(dir, "absent"))
	// Written afterwards, since nothing may be read before it is needed.
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return fonts
}

func TestDamagedAndBoldFontsArePassedOver(t *testing.T) {
	fonts := fontsOf(t, map[string][]byte{
		"a.ttf": []byte("junk"), "b.ttf": goregular.TTF[:2000], "c.ttf": gobold.TTF, "d.TTF": goregular.TTF,
	})
	s := fonts.Setter(48, 12)
	if !s.Has('ñ') || s.Has('荣') || s.latest.Describe().Aspect.Weight != 400 {
		t.Errorf("chose %v", s.chosen)
	}
}

// The order does not depend on the font, so any will do. The orders are worked out from UAX #9.
func TestReadingOrder(t *testing.T) {
	s := fontsOf(t, map[string][]byte{"go.ttf": goregular.TTF}).Setter(48, 12)
	for text, want := range map[string]string{
		"ab 12":          "ab 12",
		"אב 12":          "12 בא",
		"אב ab גד":       "דג ab בא",
		"ab אב 12 גד cd": "ab דג 12 בא cd",
	} {
		runes, got := []rune(text), ""
		for _, r := range runes {
			s.chosen[r] = s.choose('a')
		}
		for _, run := range s.shape(text) {
			for _, glyph := range run.Glyphs {
				got += string(runes[glyph.TextIndex()])
			}
		}
		if got != want {
			t.Errorf("%+q is drawn as %+q, want %+q", text, got, want)
		}
	}
}
