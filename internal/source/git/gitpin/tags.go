package gitpin

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/module"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// kind says how much a tag's label proves, from least to most.
type kind int

const (
	unrelated kind = iota // another package's, or a scheme that only the manifest can confirm
	partial               // "http-v1.2.3" for loom-http: the end of its name, and perhaps of others'
	shared                // "v1.2.3": the repository's
	short                 // "relay-v1.2.3" for @loom/relay: its folder, or part of its name
	named                 // "@loom/relay@1.2.3"
)

// tag is a tag that holds a version.
type tag struct {
	name, commit string
	prefix       string // what comes before the version
	suffix       string // a label after it
	version      string
	kind         kind
}

// family is equal for the tags of one scheme.
func (t tag) family() string { return label(t.prefix+t.suffix, isFiller) }

// learnTags sorts the repository's tags by what they say of the package.
func (s *search) learnTags(ctx context.Context) error {
	names := s.Package
	if s.Name == "" && s.refs.Head != "" { // take the name that it has today
		head, err := s.survey(ctx, s.refs.Head)
		if err != nil {
			return err
		}
		if head.own != nil && ecosystem.ConventionsOf(head.own.Ecosystem).Paths == nil { // a path changes with its major version
			names.Name = head.own.Name
		}
	}
	kindOf := names.classifier()
	var whole []tag
	s.tags = nil
	for name, commit := range s.refs.Tags {
		t, ok := s.split(name, kindOf)
		t.commit = commit
		if ok && strings.Contains(t.version, ".") {
			s.tags = append(s.tags, t)
		} else if ok {
			whole = append(whole, t)
		}
	}
	if len(s.tags) == 0 { // beside "v4.1.0", "v4" is a pointer that moves
		s.tags = whole
	}
	s.ownTags = slices.ContainsFunc(s.tags, func(t tag) bool { return t.kind >= short })
	if slices.ContainsFunc(s.tags, func(t tag) bool { return t.kind == named }) || s.paths() != nil {
		s.tags = slices.DeleteFunc(s.tags, func(t tag) bool { return t.kind == unrelated })
	}
	for i, t := range s.tags {
		if t.kind < shared && !s.ownTags && t.family() == label(s.Repository, nil) {
			s.tags[i].kind = shared // "loom-4.1.0" releases every part of loom
		}
	}
	slices.SortFunc(s.tags, func(a, b tag) int { return cmp.Compare(a.name, b.name) })
	return nil
}

// split finds where the version starts. A name may hold digits too, so a split
// whose label means something beats an earlier one.
func (s *search) split(name string, kindOf func(prefix string) kind) (best tag, ok bool) {
	for i := range len(name) {
		before := strings.TrimSuffix(name[:i], ".")
		if !isDigit(name[i]) || before != "" && isDigit(before[len(before)-1]) { // not inside a number, or a dotted one
			continue
		}
		if t, ok := s.splitSuffixed(name, i, kindOf); ok {
			return t, true
		}
		v, valid := s.readVersion(name[i:])
		if !valid {
			continue
		}
		t := tag{name: name, prefix: name[:i], version: v, kind: kindOf(name[:i])}
		if name == s.Tag {
			t.kind = named
		}
		if t.kind >= shared {
			return t, true
		} else if !ok {
			best, ok = t, true
		}
	}
	return best, ok && strings.Contains(best.version, ".")
}

func (s *search) isVersionTag(name string) bool {
	t, ok := s.split(name, s.classifier())
	return ok && t.kind != unrelated
}

// readVersion reads "1.2.3-rc.1", "2_1_0b1" or "1-2-3", but not a date.
func (s *search) readVersion(rest string) (string, bool) {
	separator := byte('.')
	if i := len(rest) - len(strings.TrimLeft(rest, digits)); !strings.Contains(rest, ".") && i < len(rest) {
		const yearDigits = 4
		if separator = rest[i]; separator != '_' && (separator != '-' || i >= yearDigits) {
			return "", false
		}
	}
	end := 0
	for end < len(rest) && (isDigit(rest[end]) || rest[end] == separator && end+1 < len(rest) && isDigit(rest[end+1])) {
		end++
	}
	numbers, suffix := strings.ReplaceAll(rest[:end], string(separator), "."), rest[end:]
	if suffix != "" && !strings.Contains(numbers, ".") || strings.Contains(suffix, "/") {
		return "", false
	}
	trimmed := strings.Trim(suffix, "-_.")
	if isFinal(strings.ToLower(trimmed)) && !s.scheme.HasQualifiers() {
		suffix = ""
	}
	if suffix == "" || s.scheme.Valid(numbers+suffix) {
		return numbers + suffix, true
	}
	respelled := numbers + "-" + strings.ReplaceAll(trimmed, "_", ".")
	return respelled, s.scheme.Valid(respelled)
}

// classifier returns what each prefix says of p, remembering its answers.
func (p Package) classifier() func(prefix string) kind {
	known := map[string]kind{}
	return func(prefix string) kind {
		k, ok := known[prefix]
		if !ok {
			if k = p.classify(prefix); k != shared && p.hasPrefix(prefix) {
				k = named
			}
			known[prefix] = k
		}
		return k
	}
}

func (p Package) hasPrefix(prefix string) bool {
	return p.TagPrefix != "" && (prefix == p.TagPrefix || prefix == p.TagPrefix+"v")
}

func (p Package) classify(prefix string) kind {
	if p.isPath() {
		return p.classifyByFolder(prefix)
	}
	plain := label(prefix, isFiller)
	if plain == "" {
		return shared
	}
	for _, name := range []string{p.Name, artifact(p.Name)} {
		full := label(name, nil)
		if full == plain || full == label(prefix, nil) || full+"-v" == label(prefix, nil) {
			return named
		}
	}
	bare := label(prefix, func(word string) bool { return isFiller(word) || ecosystem.IsLanguage(p.Ecosystem, word) })
	if bare == "" {
		return shared
	}
	for _, name := range p.shortNames() {
		if name == plain || name == bare || name == label(path.Base(strings.TrimRight(prefix, "v/")), nil) {
			return short
		}
	}
	if strings.HasSuffix(strings.ReplaceAll(label(p.Name, nil), "-", ""), strings.ReplaceAll(bare, "-", "")) {
		return partial
	}
	return unrelated
}

// classifyByFolder is for a name that is a path, whose tags start with its folder.
func (p Package) classifyByFolder(prefix string) kind {
	base, _ := p.paths().SplitMajor(p.Name)
	switch folder, ok := strings.CutSuffix(prefix, "/v"); {
	case prefix == "v":
		return shared
	case ok && (strings.HasSuffix(base, "/"+folder) || folder == p.Folder):
		return short
	}
	return unrelated
}

func (p Package) paths() *dep.Paths { return ecosystem.ConventionsOf(p.Ecosystem).Paths }

// isPath reports whether the package is named by a whole path, with its host.
func (p Package) isPath() bool { return p.paths() != nil && strings.Contains(p.Name, ".") }

// shortNames are the labels that a repository might use for p.
func (p Package) shortNames() []string {
	base := label(baseName(p.Name), nil)
	names := []string{base, strings.TrimPrefix(base, label(p.Repository, nil)+"-"), label(p.Folder, nil), label(path.Base(p.Folder), nil)}
	if p.Name == "" && p.Folder == "" {
		names = append(names, label(p.Repository, nil))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "src" || name == "lib" })
}

// namesake reports whether the repository is called after the package.
func (p Package) namesake() bool {
	repository := label(p.Repository, nil)
	return p.Single || p.Name == "" || repository == label(baseName(p.Name), nil) || repository == label(p.Name, nil)
}

// baseName drops a name's scope, group, host and major version.
func baseName(name string) string {
	if prefix, _, ok := module.SplitPathVersion(name); ok {
		name = prefix
	}
	return path.Base(artifact(name))
}

func artifact(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// label reduces text to its words, without those that drop accepts.
func label(text string, drop func(word string) bool) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	if drop != nil {
		words = slices.DeleteFunc(words, drop)
	}
	return strings.Join(words, "-")
}

func isFiller(word string) bool {
	switch word {
	case "v", "r", "rel", "release", "releases", "version", "ver", "tag", "tags", "parent", "root", "project":
		return true
	}
	return false
}

const digits = "0123456789"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
