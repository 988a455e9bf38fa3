package typescript

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/jsonc"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// Frameworks and hosts load the files in these folders, and those with these names, by
// their place. They choose among the exports themselves.
const (
	loadedFolders = "pages routes api functions middleware plugins migrations seeds commands workers"
	loadedFiles   = "+* *.config.* *.server.* *.client.* entry.* entry-* gatsby-* root.* route.* page.* layout.* template.* default.* loading.* error.* " +
		"not-found.* *-image.* *icon.* sitemap.* robots.* manifest.* middleware.* proxy.* instrumentation* hooks.* mdx-components.*"
)

// application tells which modules of a source's private packages are used only
// through the names that other modules import from them.
type application struct {
	*layout.Layout
	source *model.Source
	files  map[string]*resolve.File
	// imported holds the files that a module other than a test imports.
	imported map[string]bool
	// whole holds the files of which any export may be used without being named.
	whole map[string]bool
	// unresolved holds the stems of the other specifiers that are imported whole.
	unresolved map[string]bool
	manifests  map[string]privateManifest // by folder
}

// unpublished knows the named exports of a package with "private": true. A file that
// nothing imports is taken for an entry point, since something may load it by its path.
func unpublished(r *resolve.Resolver, files []*resolve.File) func(*resolve.File, int) bool {
	a := &application{
		Layout: layout.New(r.Source(), nil), source: r.Source(), files: map[string]*resolve.File{},
		imported: map[string]bool{}, whole: map[string]bool{}, unresolved: map[string]bool{}, manifests: map[string]privateManifest{},
	}
	if !slices.ContainsFunc(a.Packages(), func(m *layout.Manifest) bool { return a.manifestIn(m.Dir).isPrivate }) {
		return func(*resolve.File, int) bool { return false }
	}
	for _, f := range files {
		a.files[f.Path] = f
	}
	for _, f := range files {
		a.addImports(f)
	}
	for _, f := range files {
		if !a.imported[f.Path] || a.unresolved[stemOf(f.Path)] || isLoadedByPlace(f.Path) || a.isOffered(f.Path) {
			a.markWhole(f.Path)
		}
	}
	return func(f *resolve.File, i int) bool {
		name := f.Symbols[i].Name
		isRenamed := func(e model.Export) bool { return model.LastName(e.Local) == name && e.Name != name }
		return !a.whole[f.Path] && name != model.Default && name != "handler" && !slices.ContainsFunc(f.Exports, isRenamed)
	}
}

func (a *application) addImports(f *resolve.File) {
	add := func(specifier string, isWhole bool) {
		target := a.Resolve(f.Path, specifier)
		a.imported[target] = a.imported[target] || !classify.IsAuxiliary(f.Path)
		switch {
		case isWhole && target != "":
			a.markWhole(target)
		case isWhole:
			a.unresolved[stemOf(specifier)] = true
		}
	}
	for _, imp := range f.Imports {
		// The default of a CommonJS module is all of its exports.
		add(imp.From, imp.Name == model.All || imp.Name == "" || imp.Name == model.Default && a.isCommonJS(a.Resolve(f.Path, imp.From)))
	}
	for _, e := range f.Exports {
		if e.From != "" {
			add(e.From, e.Local == model.All && e.Name != model.All)
		}
	}
}

func (a *application) isCommonJS(file string) bool {
	return layout.IsJavaScript(file) && model.HasWord(a.source.Read(file), "exports")
}

// markWhole also marks the modules that a file passes on with "export *".
func (a *application) markWhole(file string) {
	if a.whole[file] || a.files[file] == nil {
		return
	}
	a.whole[file] = true
	for _, e := range a.files[file].Exports {
		if e.Name == model.All && e.From != "" {
			a.markWhole(a.Resolve(file, e.From))
		}
	}
}

// isOffered reports whether a file is in no private package, or is one that its manifest names.
func (a *application) isOffered(file string) bool {
	owner := a.Manifest(file)
	if owner == nil {
		return true
	}
	m := a.manifestIn(owner.Dir)
	inside := layout.Unbuilt(strings.TrimPrefix(file, owner.Dir+"/"))
	return !m.isPrivate || m.hasPatterns || inside == "index" || m.names[inside] || m.names[strings.TrimSuffix(inside, "/index")]
}

// privateManifest is what a package.json says of the ways into its package.
type privateManifest struct {
	isPrivate bool
	// hasPatterns says that its exports open up whole folders.
	hasPatterns bool
	// names holds each word of it, read as a path without its build folder and extension.
	names map[string]bool
}

func (a *application) manifestIn(dir string) privateManifest {
	m, known := a.manifests[dir]
	if known {
		return m
	}
	var fields struct{ Private, Exports json.RawMessage }
	content := a.source.Read(path.Join(dir, "package.json"))
	if standard, err := jsonc.Standard(bytes.Clone(content)); err == nil && json.Unmarshal(standard, &fields) == nil {
		m = privateManifest{strings.Trim(string(fields.Private), `"`) == "true", strings.Contains(string(fields.Exports), "*"), map[string]bool{}}
		for word := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return strings.ContainsRune("\"'\\ =", r) }) {
			if strings.ContainsAny(word, "./") {
				m.names[layout.Unbuilt(path.Clean(word))] = true
			}
		}
	}
	a.manifests[dir] = m
	return m
}

func isLoadedByPlace(file string) bool {
	folders := strings.Fields(loadedFolders)
	return layout.IsDeclarations(file) || classify.IsBuildOutput(file) || classify.Matches(path.Base(file), strings.Fields(loadedFiles)) ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(folders, folder) })
}

// stemOf returns the last name of a path or a specifier that tells it from others.
func stemOf(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	if stem == "index" {
		return path.Base(path.Dir(name))
	}
	return stem
}
