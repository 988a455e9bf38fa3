package search

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// maxEntries bounds the files whose exports are worked out for one name.
const maxEntries = 6

// Reexport is a name that the source offers but another package declares.
type Reexport struct {
	Package string
	// Hit is the statement that passes it on.
	Hit
}

// Reexported says which other package declares a name that the source exports, if any.
func (s *Searcher) Reexported(name string) (Reexport, bool, error) {
	hits, err := s.holding(s.wholeTerm(name), func(role Role, c counts) bool { return role == Code && c.code() > 0 })
	if err != nil {
		return Reexport{}, false, err
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return !mayBeEntry(h.File) })
	slices.SortStableFunc(hits, func(a, b Hit) int { return comparePaths(a.File, b.File) })
	tried := map[string]bool{}
	for _, h := range hits {
		if tried[h.File] || len(tried) == maxEntries {
			continue
		}
		tried[h.File] = true
		if foreign := foreignOf(s.view.Exports(h.File), name); foreign != "" {
			line := s.exportLine(h.File, name)
			return Reexport{foreign, Hit{Passage: Passage{StartLine: line, EndLine: line}, File: h.File, Focus: line}}, true, nil
		}
	}
	return Reexport{}, false, nil
}

// WholeReexports lists the packages of which an entry of the source passes on every name.
func (s *Searcher) WholeReexports() ([]string, error) {
	var entries []string
	args := []any{Code}
	for _, language := range lang.All() {
		if language.Style.Entry != "" {
			entries, args = append(entries, "path GLOB ?"), append(args, "*"+language.Style.Entry)
		}
	}
	ids, err := s.store.ids(`role = ? AND (`+strings.Join(entries, " OR ")+`) AND path NOT GLOB '*/*/*/*'`, args...)
	if ids = ids[:min(len(ids), 4*maxEntries)]; err == nil {
		err = s.store.loadDocuments(ids)
	}
	if err != nil {
		return nil, err
	}
	var packages []string
	for _, id := range ids {
		for _, e := range s.view.Exports(s.store.documents[id].path) {
			if foreign := foreignOf([]resolve.Export{e}, model.All); foreign != "" && !slices.Contains(packages, foreign) {
				packages = append(packages, foreign)
			}
		}
	}
	return packages, nil
}

func foreignOf(exports []resolve.Export, name string) string {
	for _, e := range exports {
		if e.Name == name && len(e.Symbols) > 0 {
			return e.Symbols[0].Foreign
		}
	}
	return ""
}

// mayBeEntry reports a file near the top of a language that has re-exports.
func mayBeEntry(file string) bool {
	may := lang.StyleOf(file).MayReexport
	return may != nil && may(file)
}

func (s *Searcher) exportLine(file, name string) int {
	facts := s.view.Facts(file)
	if i := slices.IndexFunc(facts.Exports, func(e model.Export) bool { return e.Name == name }); i >= 0 {
		return facts.Exports[i].Line
	}
	if i := slices.IndexFunc(facts.Imports, func(i model.Import) bool { return i.Local == name }); i >= 0 {
		return facts.Imports[i].Line
	}
	return 1
}

// OnlyMinified reports whether nearly all of the source's code is minified build
// output, with nothing beside it but declarations.
func (s *Searcher) OnlyMinified() bool {
	const share = 10 // a few readable lines may choose between the builds
	var minified, readable int64
	for _, f := range s.Files() {
		switch {
		case !lang.StyleOf(f.Path).IsTranspiled || isDeclarations(f.Path):
		case f.Skipped == lang.Minified:
			minified = max(minified, f.Size)
		case lang.RoleOf(f.Path) == Code:
			readable += f.Size
		}
	}
	return minified > share*readable
}

// HasTypes reports whether the source holds a typed file of a language whose types are optional.
func (s *Searcher) HasTypes() bool {
	return slices.ContainsFunc(s.Files(), func(f index.File) bool {
		isTyped := lang.StyleOf(f.Path).IsTyped
		return isTyped != nil && isTyped(f.Path)
	})
}
