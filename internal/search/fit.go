package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Fit returns the lines of the hit to show within a number of tokens: all of
// them, or else its Focus and as many around it as fit. lines are those of its file.
func (h Hit) Fit(lines []string, tokens int) (start, end int) {
	last := min(h.EndLine, len(lines))
	start = min(max(h.Focus, h.StartLine), last)
	end, tokens = start, tokens-text.Tokens(lines[start-1])
	take := func(line int) bool {
		cost := text.Tokens(lines[line-1] + "\n")
		if cost > tokens {
			return false
		}
		tokens -= cost
		return true
	}
	for grew := true; grew; {
		grew = false
		if start > h.StartLine && take(start-1) {
			start, grew = start-1, true
		}
		if end < last && take(end+1) {
			end, grew = end+1, true
		}
	}
	for start < end && isGap(lines[start-1]) {
		start++
	}
	for start < end && isGap(lines[end-1]) {
		end--
	}
	return start, end
}

// Widened returns the hit with what a reader needs to place it, if that makes no
// more than some lines in all: the start of its section or declaration, or the
// name that its doc comment leads up to.
func (h Hit) Widened(lines int) Hit {
	at := slices.IndexFunc(h.siblings, func(p Passage) bool { return p.EndLine == h.EndLine })
	switch {
	case at < 0 || h.Symbol == "" || h.Role == Changelog:
	case h.Line > h.EndLine:
		if h.Line-h.StartLine < lines {
			h.EndLine = h.Line
		}
	default:
		for at > 0 && h.siblings[at].Marks.Has(Continued) && h.siblings[at-1].Symbol == h.Symbol && h.siblings[at-1].Line == h.Line {
			at--
		}
		if opening := h.siblings[at].StartLine; h.EndLine-opening < lines {
			h.StartLine = min(h.StartLine, opening)
		}
	}
	return h
}

// IsDefaultExport reports a declaration that a module exports without naming it.
func (h Hit) IsDefaultExport() bool { return h.Kind != "" && h.Symbol == "default" }

// IsSetting reports a field, a constant or a variable.
func (h Hit) IsSetting() bool {
	return h.Kind == model.Field || h.Kind == model.Constant || h.Kind == model.Variable
}

// Explain says how the hit's score came about.
func (h Hit) Explain() string {
	var terms, factors []string
	for _, reason := range h.Reasons {
		if reason.Factor {
			factors = append(factors, reason.String())
		} else {
			terms = append(terms, reason.String())
		}
	}
	return fmt.Sprintf("%.2f = %s", h.Score, strings.Join(append(terms, factors...), ", "))
}
