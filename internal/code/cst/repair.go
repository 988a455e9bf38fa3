package cst

import (
	"regexp"
	"sync"
)

// A Repair rewrites valid syntax that a grammar fails on into a form that it
// accepts. It may guess: it is tried only on a file with errors, and kept only
// if it leaves less damage.
type Repair struct {
	// Rewrite returns a text of the same length.
	Rewrite func(source string) string
	// Moved, if set, says by how many bytes Rewrite moved the token that is now
	// between those offsets. It is given the original text.
	Moved func(source string, start, end int) int
}

func (r Repair) relocate(nodes []node, source string) {
	if r.Moved == nil {
		return
	}
	for i := range nodes {
		n := &nodes[i]
		by := uint32(r.Moved(source, int(n.start), int(n.end)))
		n.start, n.end = n.start-by, n.end-by
	}
}

// Overwrite is the repair that fills whatever the pattern's groups match.
func Overwrite(filler byte, pattern string) Repair {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return Repair{Rewrite: func(source string) string {
		fixed := []byte(source)
		for _, match := range compiled().FindAllStringSubmatchIndex(source, -1) {
			for group := 2; group < len(match); group += 2 {
				if match[group] >= 0 {
					Fill(fixed[match[group]:match[group+1]], filler)
				}
			}
		}
		return string(fixed)
	}}
}

// Fill overwrites all but the line ends, so that lines and columns stay true.
func Fill(span []byte, filler byte) {
	for i, c := range span {
		if c != '\n' {
			span[i] = filler
		}
	}
}
