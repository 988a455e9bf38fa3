// Package setting finds the defaults in a library's code: the lines that give a
// constant, an option or a parameter a plain value. A search by meaning ranks
// such lines low, yet a comparison of libraries turns on them.
//
// It goes by names and layout, which serves every language alike. A default that
// is computed, or named in other words than the topic's, is missed.
package setting

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/search"
	"github.com/searchdocs/searchdocs/internal/search/token"
	"github.com/searchdocs/searchdocs/internal/source/files/grep"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

const (
	maxSettings = 3 // of one library
	// Settings are sought in so many lines that have a word of the topic, and in so many of their files.
	settingMatches, settingFiles = 5000, 40
)

// Setting is one default, with the comment above it.
type Setting struct {
	Excerpt
	File, Name string
	// Assignment is the part of the text that gives it its value.
	Assignment string
	// Block names what it stands in, as "Client.send" does.
	Block string
	// Doc is what a docstring nearby says of it, if anything.
	Doc Excerpt

	score float64
}

// Excerpt is whole lines of a file, the first of which is Line.
type Excerpt struct {
	Text string
	Line int
}

// Find returns the settings that bear most on a topic's terms, best first.
func Find(ctx context.Context, files *tree.Tree, terms []string) ([]Setting, error) {
	isMeasure := func(term string) bool {
		return slices.Contains(token.Terms("size count number limit max maximum default option"), term)
	}
	if subject := slices.DeleteFunc(slices.Clone(terms), isMeasure); len(subject) > 0 { // settings of any kind have those words
		terms = subject
	}
	names, uses, err := filesWith(ctx, files, terms)
	if err != nil {
		return nil, err
	}
	var all []Setting
	for _, file := range names {
		content, err := files.ReadFile(file)
		if err != nil {
			return nil, err
		}
		lines := text.Lines(string(content))
		for i := range lines {
			if s, ok := settingAt(lines, i, terms); ok {
				s.File, s.score = file, s.score*(1+math.Log1p(uses[s.Name])/4)
				all = append(all, s)
			}
		}
	}
	return bestSettings(all), nil
}

// filesWith returns the files of code that have the terms most often, and how
// often each identifier stands on a line with one.
func filesWith(ctx context.Context, files *tree.Tree, terms []string) ([]string, map[string]float64, error) {
	var stems []string
	for _, term := range terms {
		stems = append(stems, regexp.QuoteMeta(cmp.Or(strings.TrimSuffix(term, "i"), term))) // the stem of "retry" is "retri"
	}
	found, err := grep.Search(ctx, files, grep.Query{Pattern: strings.Join(stems, "|"), IgnoreCase: true, Limit: settingMatches})
	if err != nil {
		return nil, nil, err
	}
	var names []string
	hits, uses := map[string]int{}, map[string]float64{}
	for _, match := range found.Matches {
		if hits[match.File]++; hits[match.File] == 1 && lang.RoleOf(match.File) == search.Code {
			names = append(names, match.File)
		}
		for _, word := range identifier().FindAllString(match.Text, -1) {
			uses[word]++
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return hits[b] - hits[a] })
	return names[:min(len(names), settingFiles)], uses, nil
}

var identifier = text.Pattern(`\w+`)

// bestSettings takes the best under each name, and none far worse than the first.
func bestSettings(all []Setting) (best []Setting) {
	slices.SortStableFunc(all, func(a, b Setting) int { return cmp.Compare(b.score, a.score) })
	key := func(s Setting) string {
		return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(s.Name, "_", "")), "default")
	}
	for _, s := range all {
		if len(best) < maxSettings && 2.5*s.score > all[0].score && !slices.ContainsFunc(best, func(have Setting) bool { return key(have) == key(s) }) {
			best = append(best, s)
		}
	}
	return best
}
