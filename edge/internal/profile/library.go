package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	profiles "github.com/tillbox/tillbox/firmware-profiles"
)

// Default is the profile of a printer that names none.
const Default = "generic-80"

// Folder is where, in its data folder, a store keeps profiles of its own.
const Folder = "firmware-profiles"

// builtIn inherit only from each other, so that no file of a store's can spoil them.
var builtIn = sync.OnceValues(func() (map[string]entry, error) {
	return readFolder(profiles.Files, Folder, nil)
})

// Library is the profiles that a box knows. It never changes.
type Library struct {
	entries  map[string]entry
	sound    []*Profile
	fallback *Profile
}

// Load returns the built-in profiles and those in dir, which need not exist. A file there replaces the profile of
// its name. Each bad file is left out, and returned as a [*Fault].
func Load(dir string) (l *Library, faults []error) {
	base, err := builtIn()
	if err != nil {
		faults = append(faults, err)
	}
	l = &Library{entries: maps.Clone(base)}
	if dir != "" {
		own, err := readFolder(os.DirFS(dir), dir, base)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, fmt.Errorf("read the profiles in %s: %w", dir, err))
		}
		maps.Copy(l.entries, own)
	}
	for _, name := range slices.Sorted(maps.Keys(l.entries)) {
		if e := l.entries[name]; e.fault != nil {
			faults = append(faults, e.fault)
		} else {
			l.sound = append(l.sound, e.profile)
		}
	}
	l.fallback = cmp.Or(l.entries[Default].profile, base[Default].profile)
	return l, faults
}

// Find returns the profile of a name, or [Default] for none. If its file is bad, the error is that file's [*Fault].
func (l *Library) Find(name string) (*Profile, error) {
	e, known := l.entries[cmp.Or(name, Default)]
	if !known {
		var names []string
		for _, p := range l.sound {
			names = append(names, p.Name)
		}
		return nil, fmt.Errorf("%q is not known; put %s in %s/ in the data folder, or use one of %s",
			name, name+extension, Folder, strings.Join(names, ", "))
	}
	if e.fault != nil {
		return nil, e.fault
	}
	return e.profile, nil
}

// All returns the sound profiles, by name.
func (l *Library) All() []*Profile { return slices.Clone(l.sound) }
