package solver

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// The tiers of file in which one declaration can appear, best first.
const (
	tierSource = iota
	tierDeclarations
	tierJavaScript
)

func tierOf(file string) int {
	switch {
	case !layout.IsTyped(file):
		return tierJavaScript
	case layout.IsDeclarations(file):
		return tierDeclarations
	}
	return tierSource
}

func (s *solver) tier(t target) int {
	if f := s.fileOf(t.symbol.home()); f != nil && t.symbol.foreign == "" {
		return tierOf(f.path)
	}
	return tierJavaScript
}

// WithoutBuilds drops the declarations that repeat those of the same file in a
// better form: built from source, or as JavaScript beside its types.
func WithoutBuilds(results []model.Result) []model.Result {
	keyOf := func(r model.Result) [2]string { return [2]string{layout.Unbuilt(r.Location.File), r.Qualified()} }
	best := map[[2]string]string{}
	for _, r := range results {
		if file, known := best[keyOf(r)]; layout.IsCode(r.Location.File) && (!known || tierOf(r.Location.File) < tierOf(file)) {
			best[keyOf(r)] = r.Location.File
		}
	}
	return slices.DeleteFunc(results, func(r model.Result) bool {
		return layout.IsCode(r.Location.File) && tierOf(r.Location.File) != tierSource && best[keyOf(r)] != r.Location.File
	})
}

// fold leaves one target for all the builds of a declaration.
func (s *solver) fold(found []target) []target {
	rank := func(t target) int {
		if t.public {
			return -1
		}
		return s.tier(t)
	}
	slices.SortStableFunc(found, func(a, b target) int { return rank(a) - rank(b) })
	var kept []target
	for _, t := range found {
		i := slices.IndexFunc(kept, func(first target) bool { return first.same(t) || s.isBuildOf(t, first) })
		switch {
		case i < 0:
			kept = append(kept, t)
		case kept[i].source != nil || s.tier(kept[i]) != tierDeclarations:
		case s.tier(t) == tierSource:
			kept[i].source = &t
		case s.tier(t) == tierJavaScript && kept[i].script == nil:
			kept[i].script = &t
		}
	}
	return kept
}

// isBuildOf reports whether two targets are likely one declaration built twice.
func (s *solver) isBuildOf(t, first target) bool {
	a, b := s.fileOf(t.symbol.home()), s.fileOf(first.symbol.home())
	switch {
	case a == nil || b == nil || a == b || a.pkg != b.pkg || t.symbol.name != first.symbol.name || !slices.Equal(t.members, first.members),
		classify.IsAuxiliary(a.path) != classify.IsAuxiliary(b.path),
		s.tier(t) == tierSource && s.tier(first) == tierSource:
		return false
	case layout.Unbuilt(a.path) == layout.Unbuilt(b.path):
		return true
	case s.tier(t) != s.tier(first):
		return layout.IsBuilt(a.path) || layout.IsBuilt(b.path) || s.tier(t) == tierJavaScript && s.tier(first) == tierDeclarations && first.public
	}
	return (layout.IsBuilt(a.path) || layout.IsBuilt(b.path)) && s.header(t.symbol.home()) == s.header(first.symbol.home())
}
