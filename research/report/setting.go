package report

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/grep"
	"github.com/searchdocs/searchdocs/internal/search"
	"github.com/searchdocs/searchdocs/internal/text"
	"github.com/searchdocs/searchdocs/internal/tree"
)

const (
	maxSettings = 3 // of one library
	// Settings are sought in so many lines that have a word of the topic, and in so many of their files.
	settingMatches, settingFiles = 5000, 40
)

// setting is a line that gives a constant, an option or a parameter a plain
// value. A search by meaning ranks such lines low, yet a comparison turns on them.
type setting struct {
	passage
	// doc is what a docstring nearby says of it, if anything.
	doc        passage
	file, name string
	score      float64
}

// findSettings returns the settings in a library's code that bear most on a topic.
func findSettings(ctx context.Context, files *tree.Tree, terms []string) ([]setting, error) {
	isMeasure := func(term string) bool {
		return slices.Contains(termsOf("size count number limit max maximum default option"), term)
	}
	if subject := slices.DeleteFunc(slices.Clone(terms), isMeasure); len(subject) > 0 { // settings of any kind have those words
		terms = subject
	}
	var stems []string
	for _, term := range terms {
		stems = append(stems, regexp.QuoteMeta(cmp.Or(strings.TrimSuffix(term, "i"), term))) // the stem of "retry" is "retri"
	}
	found, err := grep.Search(ctx, files, grep.Query{Pattern: strings.Join(stems, "|"), IgnoreCase: true, Limit: settingMatches})
	if err != nil {
		return nil, err
	}
	var names []string
	hits, uses := map[string]int{}, map[string]float64{}
	for _, match := range found.Matches {
		if hits[match.File]++; hits[match.File] == 1 && search.RoleOf(match.File) == search.Code {
			names = append(names, match.File)
		}
		for _, word := range identifier().FindAllString(match.Text, -1) {
			uses[word]++
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return hits[b] - hits[a] })
	var all []setting
	for _, file := range names[:min(len(names), settingFiles)] {
		content, err := files.ReadFile(file)
		if err != nil {
			return nil, err
		}
		lines := text.Lines(string(content))
		for i := range lines {
			if s, ok := settingAt(lines, i, terms); ok {
				s.file, s.score = file, s.score*(1+math.Log1p(uses[s.name])/4)
				all = append(all, s)
			}
		}
	}
	return bestSettings(all), nil
}

var identifier = text.Pattern(`\w+`)

// bestSettings takes the best under each name, and none far worse than the first.
func bestSettings(all []setting) (best []setting) {
	slices.SortStableFunc(all, func(a, b setting) int { return cmp.Compare(b.score, a.score) })
	key := func(s setting) string {
		return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(s.name, "_", "")), "default")
	}
	for _, s := range all {
		if len(best) < maxSettings && 2.5*s.score > all[0].score && !slices.ContainsFunc(best, func(have setting) bool { return key(have) == key(s) }) {
			best = append(best, s)
		}
	}
	return best
}
