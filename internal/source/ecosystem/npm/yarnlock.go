package npm

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// yarnLock is yarn.lock, classic or berry. Both list blocks headed by the
// descriptors ("name@range") that they answer. Classic is not YAML, and berry is
// regular enough to share its reader.
type yarnLock struct {
	blocks       []*yarnBlock
	byDescriptor map[string]*yarnBlock
}

type yarnBlock struct {
	descriptor string // the first
	version    string
	resolved   string // classic: a URL
	resolution string // berry: "name@protocol:address"
}

func parseYarnLock(data []byte) (lockfile, error) {
	if err := dep.Conflicted(data); err != nil {
		return nil, err
	}
	l := yarnLock{byDescriptor: map[string]*yarnBlock{}}
	var block *yarnBlock
	number, fieldIndent := 0, 0
	for line := range strings.Lines(string(data)) {
		number++
		content := strings.TrimSpace(line)
		indent := text.Indent(line)
		// YAML writes a very long key as "? KEY", and its first field after ": ".
		if indent == 0 && strings.HasPrefix(content, ":") {
			content, indent = strings.TrimSpace(content[1:]), 2
		}
		switch {
		case content == "" || content[0] == '#' || content == "---":
		case indent == 0 && (strings.HasSuffix(content, ":") || strings.HasPrefix(content, "? ")):
			block, fieldIndent = l.open(content), 0
		case indent == 0 || block == nil:
			return nil, fmt.Errorf("line %d is not part of an entry", number)
		case fieldIndent == 0 || indent == fieldIndent:
			fieldIndent = indent
			if !block.set(content) {
				return nil, fmt.Errorf("line %d is cut short", number)
			}
		}
	}
	return l, nil
}

func (l *yarnLock) open(heading string) *yarnBlock {
	block := &yarnBlock{}
	for descriptor := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(heading, "? "), ":"), ",") {
		descriptor, _, _ = strings.Cut(strings.Trim(descriptor, `"' `), "::")
		block.descriptor = cmp.Or(block.descriptor, descriptor)
		l.byDescriptor[descriptor] = block
	}
	l.blocks = append(l.blocks, block)
	return block
}

// set reads one field, and is false if its quotes are not closed.
func (b *yarnBlock) set(field string) bool {
	key, value, _ := strings.Cut(field, " ")
	value, _, _ = strings.Cut(value, " #")
	value = strings.Trim(value, `"' `)
	switch strings.Trim(key, `":`) {
	case "version":
		b.version = value
	case "resolved":
		b.resolved = value
	case "resolution":
		b.resolution = value
	}
	return strings.Count(field, `"`)%2 == 0
}

func (l yarnLock) find(q query) (entry, bool) {
	// berry replaces a descriptor that "resolutions" overrides; classic keeps it.
	specifiers := dep.NonEmpty(q.override.specifier, cmp.Or(q.specifier, "*"))
	for _, specifier := range specifiers {
		specifier = unpatched(specifier)
		if block := cmp.Or(l.byDescriptor[q.name+"@"+specifier], l.byDescriptor[q.name+"@npm:"+specifier]); block != nil {
			return block.entry(q.root.dir), true
		}
	}
	return entry{}, false
}

func (b *yarnBlock) entry(root string) entry {
	name, address := splitName(cmp.Or(b.resolution, b.descriptor))
	address, _, _ = strings.Cut(address, "::")
	e := resolved(name, address, root)
	e.Version, e.address, e.current = b.version, cmp.Or(b.resolved, address), true
	if e.Published() && isGit(b.resolved) {
		e.Git = parseGit(b.resolved)
	}
	return e
}

func (l yarnLock) packages() []dep.Dependency {
	var all []dep.Dependency
	for _, block := range l.blocks {
		if block.descriptor != "__metadata" {
			all = append(all, block.entry("").Dependency)
		}
	}
	return all
}
