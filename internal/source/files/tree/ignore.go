package tree

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

const ignoreFile = ".gitignore"

// ruleSet is one ignore file, linked to those of the folders above it. A path
// in the source becomes relative to the file by losing strip and gaining lead.
// The nil set ignores nothing.
type ruleSet struct {
	parent      *ruleSet
	strip, lead string
	rules       []rule
}

// rule is one line of an ignore file; see gitignore(5).
type rule struct {
	glob     string
	negated  bool
	dirOnly  bool
	anchored bool // matched against the path, not the last name
	literal  bool
}

// ignores applies git's precedence: the deepest file first, and its last line first.
func (s *ruleSet) ignores(rel, name string, isDir bool) bool {
	for ; s != nil; s = s.parent {
		local := s.lead + rel[len(s.strip):]
		for _, r := range slices.Backward(s.rules) {
			subject := name
			if r.anchored {
				subject = local
			}
			if (isDir || !r.dirOnly) && r.matches(subject) {
				return !r.negated
			}
		}
	}
	return false
}

func (r rule) matches(subject string) bool {
	if r.literal {
		return r.glob == subject
	}
	return doublestar.MatchUnvalidated(r.glob, subject)
}

func parseRules(content []byte) []rule {
	var rules []rule
	for _, line := range text.Lines(string(content)) {
		if r, ok := parseRule(line); ok {
			rules = append(rules, r)
		}
	}
	return rules
}

func parseRule(line string) (rule, bool) {
	glob := strings.TrimRight(line, " ")
	if strings.HasSuffix(glob, `\`) && glob != line {
		glob += " "
	}
	if glob == "" || glob[0] == '#' || len(glob) > limit.PatternBytes {
		return rule{}, false
	}
	var r rule
	glob, r.negated = strings.CutPrefix(glob, "!")
	glob, r.dirOnly = strings.CutSuffix(glob, "/")
	r.anchored = strings.Contains(glob, "/")
	glob = strings.TrimPrefix(glob, "/")
	if r.literal = !strings.ContainsAny(glob, `*?[\`); !r.literal {
		// Two places where doublestar differs from git: braces are plain, and
		// "a/**" does not match "a" itself.
		glob = strings.ReplaceAll(strings.ReplaceAll(glob, "{", `\{`), "}", `\}`)
		if strings.HasSuffix(glob, "/**") {
			glob += "/*"
		}
	}
	r.glob = glob
	return r, glob != "" && (r.literal || doublestar.ValidatePattern(glob))
}

// withRulesOf adds the ignore file of the folder prefix, if it has one.
func (t *Tree) withRulesOf(prefix string, parent *ruleSet) *ruleSet {
	content, err := t.ReadFile(prefix + ignoreFile)
	if err != nil {
		return parent
	}
	return &ruleSet{parent: parent, strip: prefix, rules: parseRules(content)}
}

// rulesAbove returns the rules that the folders above rel lay on it.
func (t *Tree) rulesAbove(rel string) *ruleSet {
	if !t.working {
		return nil
	}
	rules := repositoryRules(t.real)
	if rel == "." {
		return rules
	}
	rules = t.withRulesOf("", rules)
	for i := range len(rel) {
		if rel[i] == '/' {
			rules = t.withRulesOf(rel[:i+1], rules)
		}
	}
	return rules
}

// repositoryRules returns the rules that an enclosing repository lays on dir.
// If they ignore dir itself, the user has overruled them by naming it.
func repositoryRules(dir string) *ruleSet {
	dir, names := repositoryOf(dir)
	if dir == "" {
		return nil
	}
	rules := &ruleSet{rules: excludeRules(dir)}
	for _, name := range names {
		rules = &ruleSet{parent: rules, rules: readRules(filepath.Join(dir, ignoreFile))}
		if rules.ignores(name, name, true) {
			return nil
		}
		for s := rules; s != nil; s = s.parent {
			s.lead += name + "/"
		}
		dir = filepath.Join(dir, name)
	}
	return rules
}

func readRules(file string) []rule {
	content, _ := text.Decode(readOutside(file))
	return parseRules(content)
}
