package pypi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// narrowedByLock keeps to the index that the lockfile records for the package,
// even if no setting names it any more. For one that came from the public index,
// only the last step is left, which is that index or its mirror.
func (s *config) narrowedByLock(configured plan) plan {
	var step []index
	public := false
	for _, x := range s.lockedIndexes() {
		if x.location == "" || mayBePublic(x.location) {
			public = true
			continue
		}
		// The settings know the login, and whether this is only the user's mirror.
		for _, known := range slices.Concat(configured.indexes(), []index{s.defaultIndex()}) {
			if address, _ := s.ExpandEnv(known.location); dep.SameAddress(address, x.location) {
				x = known
			}
		}
		step = append(step, x)
	}
	narrowed := plan{}.then(step...)
	if last := len(configured.steps) - 1; public && last >= 0 {
		narrowed = narrowed.then(configured.steps[last]...)
	}
	if len(narrowed.steps) == 0 {
		return configured
	}
	return narrowed
}

// lockedIndexes returns the index of each locked fork of the package. One with
// no location is the public index.
func (s *config) lockedIndexes() (found []index) {
	if s.dir == "" {
		return nil
	}
	files := append([]string{filepath.Join(s.root, "uv.lock"), filepath.Join(s.dir, "poetry.lock"), filepath.Join(s.dir, "pylock.toml")}, namedLocks(s.dir)...)
	for _, file := range files {
		data, _ := dep.ReadFile(file)
		for _, p := range packagesNamed(data, s.name) {
			source := p.At("source")
			location := cmp.Or(source.Text("registry"), p.Text("index"))
			if source.Text("type") == "legacy" {
				location = source.Text("url")
			}
			if location != "" || filepath.Base(file) == "poetry.lock" && !source.Exists() {
				// uv records a flat index as it does any other; only a page or a folder of files is one.
				x := index{location: locate(filepath.Dir(file), location), ofProject: location != ""}
				x.flat = strings.HasSuffix(location, ".html") || filepath.IsAbs(x.location)
				found = append(found, x)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// packagesNamed parses only a name's own entries of a TOML lockfile. That is
// quick, and a merge conflict in the rest of the file does not hide them.
func packagesNamed(data []byte, name string) (found []dep.Value) {
	const start = "[[package"
	for block := range bytes.SplitSeq(data, []byte(start+"]]")) {
		for block := range bytes.SplitSeq(block, []byte(start+"s]]")) {
			_, rest, _ := bytes.Cut(block, []byte("\nname = "))
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			if normalize(strings.Trim(string(line), "\"' \r")) != name {
				continue
			}
			key := "package"
			if bytes.Contains(block, []byte("[packages.")) {
				key = "packages"
			}
			doc, _ := dep.ParseValue(append([]byte("[["+key+"]]"), ourSide(block)...))
			found = append(found, doc.At(key).List()...)
		}
	}
	return found
}

// ourSide drops the markers of a merge conflict, and the lines of the other side.
func ourSide(data []byte) (kept []byte) {
	theirs := false
	for line := range bytes.Lines(data) {
		switch marker := string(line[:min(len(line), 7)]); {
		case marker == "=======" || marker == "|||||||":
			theirs = true
		case marker == "<<<<<<<" || marker == ">>>>>>>":
			theirs = false
		case !theirs:
			kept = append(kept, line...)
		}
	}
	return kept
}

// pipfileLockIndex returns the name of the package's source in Pipfile.lock, and the sources there.
func (s *config) pipfileLockIndex() (name string, sources []index) {
	if s.dir == "" {
		return "", nil
	}
	data, _ := dep.ReadFile(filepath.Join(s.dir, "Pipfile.lock"))
	sections, _ := dep.JSON[map[string]json.RawMessage](ourSide(data))
	meta, _ := dep.JSON[struct{ Sources []struct{ Name, URL string } }](sections["_meta"])
	for _, source := range meta.Sources {
		sources = append(sources, s.pipenvIndex(source.Name, source.URL))
	}
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		packages, _ := dep.JSON[map[string]struct{ Index string }](sections[section])
		for key, p := range packages {
			if normalize(key) == s.name {
				name = cmp.Or(name, p.Index)
			}
		}
	}
	return name, sources
}
