package profile

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const extension = ".toml"

// entry is what a file came to: one of the two.
type entry struct {
	profile *Profile
	fault   *Fault
}

// folder reads the profiles of one folder. They inherit from each other, or else from those beneath.
type folder struct {
	files   fs.FS
	path    string
	beneath map[string]entry

	names   []string
	entries map[string]entry
}

func readFolder(files fs.FS, path string, beneath map[string]entry) (map[string]entry, error) {
	f := folder{files: files, path: path, beneath: beneath, entries: map[string]entry{}}
	listing, err := fs.ReadDir(files, ".")
	for _, file := range listing {
		// Editors and macOS leave hidden files beside the real ones.
		if name, ok := strings.CutSuffix(file.Name(), extension); ok && !strings.HasPrefix(file.Name(), ".") {
			f.names = append(f.names, name)
		}
	}
	for _, name := range f.names {
		f.resolve(name, nil)
	}
	return f.entries, err
}

// resolve reads a file once. heirs are the files that are waiting for it.
func (f *folder) resolve(name string, heirs []string) entry {
	e, done := f.entries[name]
	if done {
		return e
	}
	data, err := fs.ReadFile(f.files, name+extension)
	// Notepad starts a file with a byte order mark.
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err != nil {
		e.fault = &Fault{Problem: err.Error()}
	} else {
		e = f.parse(name, data, heirs)
	}
	if e.fault != nil {
		e.fault.File = filepath.Join(f.path, name+extension)
		if e.fault.Line == 0 {
			e.fault.Line = keyLines(data)[e.fault.Field]
		}
	}
	f.entries[name] = e
	return e
}

func (f *folder) parse(name string, data []byte, heirs []string) entry {
	// The first reading finds the parent, and the second lays the file over it.
	var own Profile
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&own); err != nil {
		return entry{fault: decodeFault(err)}
	}
	p, err := f.parent(name, own.Inherits, heirs)
	if err != nil {
		return entry{fault: &Fault{Field: "inherits", Problem: err.Error()}}
	}
	// A quirk explains a value, so it goes when the value is set anew or is not inherited.
	set := keyLines(data)
	inherited := slices.DeleteFunc(slices.Clone(p.Quirks), func(q Quirk) bool { return set[q.Key] > 0 || q.Key == "usb" })
	p.Name, p.Identity, p.Quirks = name, Identity{}, nil
	if err := toml.Unmarshal(data, &p); err != nil {
		return entry{fault: decodeFault(err)}
	}
	p.Quirks = append(inherited, p.Quirks...)
	if fault := p.check(); fault != nil {
		return entry{fault: fault}
	}
	return entry{profile: &p}
}

// parent returns a copy of what a file inherits. One that names itself amends the profile that it replaces.
func (f *folder) parent(name, parent string, heirs []string) (Profile, error) {
	if parent == "" {
		return Profile{}, nil
	}
	heirs = append(heirs, name)
	e, known := f.beneath[parent]
	switch {
	case known && parent == name:
	case slices.Contains(heirs, parent):
		return Profile{}, fmt.Errorf("goes in a circle: %s, %s", strings.Join(heirs, ", "), parent)
	case slices.Contains(f.names, parent):
		e = f.resolve(parent, heirs)
	case !known:
		return Profile{}, fmt.Errorf("%q is not a profile", parent)
	}
	if e.fault != nil {
		return Profile{}, e.fault
	}
	return *e.profile, nil
}
