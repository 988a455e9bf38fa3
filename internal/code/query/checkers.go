package query

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// checkers chooses among the checkers of a source's languages.
type checkers struct{ *graph.Graph }

func isCode(file string) bool { return lang.NameOf(file).IsCode() }

// languagesIn returns the languages of files, the one with the most files first.
// Tests and examples count for little.
func languagesIn(files []string) []*spec.Language {
	const weight = 100
	counts := map[*spec.Language]int{}
	for _, file := range files {
		if isCode(file) && classify.IsAuxiliary(file) {
			counts[lang.Of(file).Language]++
		} else if isCode(file) {
			counts[lang.Of(file).Language] += weight
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b *spec.Language) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.Name, b.Name))
	})
}

// main returns the checker for the language that a file or a folder is in, or nil.
func (c *checkers) main(name string) model.Checker {
	languages := languagesIn(c.filesIn(name))
	for _, language := range languages {
		if language.Manifest != "" && c.Source().Has(path.Join(name, language.Manifest)) {
			return c.Checker(language) // whatever scripts its web site has
		}
	}
	if len(languages) == 0 {
		return nil
	}
	return c.Checker(languages[0])
}

// filesIn returns a file, or the files at any depth in a folder.
func (c *checkers) filesIn(name string) []string {
	if c.Source().Has(name) {
		return []string{name}
	}
	return c.Source().Under(name)
}
