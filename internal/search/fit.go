package search

import (
	"fmt"
	"strings"

	"github.com/searchdocs/searchdocs/internal/text"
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
