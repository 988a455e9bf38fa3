package tree

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// maxAlternatives bounds the braces of a glob, whose cost multiplies.
const maxAlternatives = 1024

// Glob matches paths with *, ?, **, [a-z] and {a,b}. Commas separate several
// patterns. One with no slash matches a name at any depth. The empty Glob
// matches nothing.
type Glob []globPattern

type globPattern struct {
	pattern  string
	anchored bool
	// suffix is set for the usual pattern, such as *.go, which needs no matcher.
	suffix string
}

// ParseGlob checks a glob that a user or model wrote.
func ParseGlob(glob string) (Glob, error) {
	if len(glob) > limit.PatternBytes {
		return nil, limit.Exceeded(searchdocs.TypeInput, "the glob", limit.PatternBytes, "bytes", "Use a shorter glob.")
	}
	parts, alternatives := splitGlob(glob)
	if alternatives > maxAlternatives {
		return nil, limit.Exceeded(searchdocs.TypeInput, "the glob", maxAlternatives, "alternatives", "Use fewer braces.")
	}
	var g Glob
	for _, part := range parts {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		if !doublestar.ValidatePattern(part) {
			return nil, limit.InvalidInput("%q is not a valid glob", glob).
				WithHint("Write it like *.ts, *.{ts,js} or src/**/*.go.")
		}
		pattern, isFolder := strings.CutSuffix(part, "/")
		anchored := strings.Contains(pattern, "/")
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		if isFolder {
			if pattern += "/**/*"; !anchored {
				pattern, anchored = "**/"+pattern, true
			}
		}
		suffix, isStarred := strings.CutPrefix(pattern, "*")
		if !isStarred || anchored || strings.ContainsAny(suffix, `*?[{\`) {
			suffix = ""
		}
		g = append(g, globPattern{pattern, anchored, suffix})
	}
	return g, nil
}

// splitGlob splits at the commas outside braces, and bounds from above how many
// patterns the braces spell.
func splitGlob(glob string) (parts []string, alternatives int) {
	start, depth, choices := 0, 0, 1
	alternatives = 1
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
			alternatives, choices = min(alternatives*choices, maxAlternatives+1), 1
		case c == ',' && depth > 0:
			choices++
		case c == ',':
			parts, start = append(parts, glob[start:i]), i+1
		}
	}
	return append(parts, glob[start:]), alternatives
}

// Match reports whether rel matches. A pattern with a slash may start at the
// source's root or at the folder under.
func (g Glob) Match(rel, under string) bool {
	return slices.ContainsFunc(g, func(p globPattern) bool { return p.match(rel, under) })
}

func (p globPattern) match(rel, under string) bool {
	switch {
	case p.suffix != "":
		return strings.HasSuffix(rel, p.suffix)
	case !p.anchored:
		return doublestar.MatchUnvalidated(p.pattern, path.Base(rel))
	}
	local, isUnder := strings.CutPrefix(rel, under+"/")
	return doublestar.MatchUnvalidated(p.pattern, rel) || isUnder && doublestar.MatchUnvalidated(p.pattern, local)
}

// Covers reports whether rel, or a folder between it and under, matches.
func (g Glob) Covers(rel, under string) bool {
	for ; len(g) > 0 && rel != under && rel != "."; rel = path.Dir(rel) {
		if g.Match(rel, under) {
			return true
		}
	}
	return false
}
