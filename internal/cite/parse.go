package cite

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// reference is a citation as it was written.
type reference struct {
	path       string // may start with a source's label
	start, end int
}

func (r reference) String() string {
	return Span{File: r.path, Start: r.start, End: r.end}.Citation("")
}

// group is one pair of brackets that holds only references.
type group struct {
	from, to   int // byte offsets in the text, with any backticks and link target
	references []reference
}

// patterns allow one level of brackets inside a path, as in app/[id]/page.tsx.
var patterns = sync.OnceValue(func() (p struct{ brackets, item, file *regexp.Regexp }) {
	p.brackets = regexp.MustCompile(`\[((?:[^\[\]\n]|\[[^\[\]\n:]*\])+)\](?:\([^()\s]*\))?`)
	p.item = regexp.MustCompile(`^(?:(.+?)(?::\s*(?:lines? )?L?|#L))?(\d{1,9})(?:\s*[-–—]\s*L?(\d{1,9}))?$`)
	p.file = regexp.MustCompile(`/[^/]|\.\pL[\pL\pN]*$`)
	return p
})

// scan finds the citations in Markdown. isFile vouches for names such as
// LICENSE, which do not look like paths. In code, where brackets mean other
// things, only a free-standing range counts, and none in a verbatim block.
func scan(markdown string, verbatim bool, isFile func(string) bool) []group {
	var groups []group
	var fence string
	offset := 0
	for line := range strings.Lines(markdown) {
		fence = nextFence(fence, line)
		if fence == "" || !verbatim {
			for _, g := range scanLine(line, fence != "", isFile) {
				groups = append(groups, group{offset + g.from, offset + g.to, g.references})
			}
		}
		offset += len(line)
	}
	return groups
}

// nextFence returns the fence that is open after line, given the one before it.
func nextFence(open, line string) string {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return open
	}
	info := strings.TrimLeft(line, line[:1])
	switch marks := line[:len(line)-len(info)]; {
	case open == "" && !strings.Contains(info, "`"):
		return marks
	case open != "" && info == "" && strings.HasPrefix(marks, open):
		return ""
	}
	return open
}

func scanLine(line string, fenced bool, isFile func(string) bool) (groups []group) {
	ticks, counted, taken := 0, 0, 0
	for _, at := range patterns().brackets.FindAllStringSubmatchIndex(line, -1) {
		g := group{at[0], at[1], parseGroup(line[at[2]:at[3]], isFile)}
		ticks, counted = ticks+strings.Count(line[counted:g.from], "`"), g.from
		inCode := fenced || ticks%2 == 1
		if !fenced && inCode && g.from > taken && line[g.from-1] == '`' && strings.HasPrefix(line[g.to:], "`") {
			g.from, g.to, inCode = g.from-1, g.to+1, false
		}
		standsFree := g.from == 0 || line[g.from-1] == ' ' || line[g.from-1] == '\t'
		if len(g.references) > 0 && (!inCode || standsFree && strings.Contains(line[at[2]:at[3]], "-")) {
			groups, taken = append(groups, g), g.to
		}
	}
	return groups
}

// parseGroup reads "a.go:1-2, 7; b.go:3", and returns nil for anything else.
func parseGroup(content string, isFile func(string) bool) (references []reference) {
	path := ""
	for item := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == ',' || r == ';' }) {
		parts := patterns().item.FindStringSubmatch(strings.Trim(item, " `"))
		if parts == nil {
			return nil
		}
		if parts[1] != "" {
			path = strings.TrimPrefix(strings.Trim(parts[1], " `"), "./")
		}
		if path == "" || strings.Contains(path, "://") || !patterns().file.MatchString(path) && !isFile(path) {
			return nil
		}
		start, _ := strconv.Atoi(parts[2])
		end, err := strconv.Atoi(parts[3])
		if err != nil {
			end = start
		}
		references = append(references, reference{path, start, end})
	}
	return references
}
