package text

import (
	"cmp"
	"slices"
	"strings"
)

// Distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func Distance(a, b string) int {
	s, t := []rune(a), []rune(b)
	older, last, row := make([]int, len(t)+1), make([]int, len(t)+1), make([]int, len(t)+1)
	for j := range last {
		last[j] = j
	}
	for i := range s {
		row[0] = i + 1
		for j := range t {
			replace := last[j]
			if s[i] != t[j] {
				replace++
			}
			row[j+1] = min(replace, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && s[i] == t[j-1] && s[i-1] == t[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(t)]
}

// Nearest returns up to n of names that could be what was meant by name,
// closest first: misspellings of it, then names that contain it.
func Nearest(name string, names []string, n int) []string {
	want := strings.ToLower(name)
	typos := max(1, len(want)/4)
	distances := map[string]int{}
	var near []string
	for _, candidate := range names {
		have := strings.ToLower(candidate)
		extra := len(have) - len(want)
		contains := want != "" && strings.Contains(have, want)
		if _, seen := distances[candidate]; seen || !contains && max(extra, -extra) > typos {
			continue
		}
		if d := Distance(want, have); contains || d <= typos {
			distances[candidate] = d
			near = append(near, candidate)
		}
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b)) })
	return near[:min(n, len(near))]
}
