package layout

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// search finds the file that a path means.
type search struct {
	*Layout
	// untyped prefers JavaScript to the declarations beside it.
	untyped bool
	// sourceFirst leads a package's name to its src folder even where the build
	// output that its manifest names is there too.
	sourceFirst bool
}

// at returns the file that a path with any extension or none means, or the entry
// point of the folder there, or "".
func (s search) at(place string) string {
	return cmp.Or(s.file(place), s.inFolder(place), s.existing(place, ".json", "")) // the last two are data and assets
}

// inFolder returns a folder's entry point, or "".
func (s search) inFolder(dir string) string {
	if m := s.manifestIn(dir); m != nil {
		return s.entry(m, "")
	}
	return s.file(path.Join(dir, "index"))
}

// entry returns the file behind a package's subpath under any conditions, or "".
func (s search) entry(m *Manifest, subpath string) string {
	targets := m.exports.everyTarget(exportKey(subpath))
	if subpath == "" {
		targets = append(targets, m.source, m.types, m.module, m.main)
	}
	return s.first(m.Dir, m.join(append(targets, cmp.Or(subpath, "index"))...))
}

// first returns the first of a package's targets that is in the preferred
// language, or else that exists. A repository has no build output, so there the
// sources stand in.
func (s search) first(dir string, targets []string) string {
	var inSrc, elsewhere []string
	for _, target := range targets {
		stem := Unbuilt(strings.TrimPrefix(target, dir+"/"))
		name := strings.TrimSuffix(strings.TrimSuffix(path.Base(target), path.Ext(target)), ".d") // a.node, where stem has a
		inSrc = append(inSrc, path.Join(dir, "src", path.Dir(stem), name), path.Join(dir, "src", stem))
		elsewhere = append(elsewhere, path.Join(dir, "source", stem), path.Join(dir, "lib", stem), path.Join(dir, stem))
	}
	places := slices.Concat(targets, inSrc, elsewhere)
	if s.sourceFirst {
		places = slices.Concat(inSrc, targets, elsewhere)
	}
	fallback := ""
	for _, place := range places {
		file := cmp.Or(s.file(place), s.file(path.Join(place, "index")))
		if file != "" && (s.sourceFirst || IsTyped(file) != s.untyped) {
			return file
		}
		fallback = cmp.Or(fallback, file)
	}
	return fallback
}

// file finds the code for a path, in the preferred language if there is a choice.
func (s search) file(place string) string {
	if IsTyped(place) && s.source.Has(place) {
		return place
	}
	stem, extension := place, path.Ext(place)
	if IsTyped(place) || IsJavaScript(place) {
		stem = strings.TrimSuffix(place, extension)
	}
	// An extension that names a kind of module rules before the preferred language does.
	var named []string
	switch extension {
	case ".mjs", ".mts":
		named = s.preferred([]string{".mts", ".d.mts"}, []string{".mjs"})
	case ".cjs", ".cts":
		named = s.preferred([]string{".cts", ".d.cts"}, []string{".cjs"})
	case ".jsx":
		named = s.preferred([]string{".tsx", ".d.ts"}, []string{".jsx"})
	}
	all := s.preferred([]string{".ts", ".tsx", ".d.ts", ".mts", ".d.mts", ".cts", ".d.cts"}, []string{".js", ".jsx", ".mjs", ".cjs"})
	return s.existing(stem, append(named, all...)...)
}

func (s search) preferred(typed, plain []string) []string {
	if s.untyped {
		return slices.Concat(plain, typed)
	}
	return slices.Concat(typed, plain)
}

func (s search) existing(stem string, extensions ...string) string {
	for _, extension := range extensions {
		if s.source.Has(stem + extension) {
			return stem + extension
		}
	}
	return ""
}
