package gitpin

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

// splitSuffixed reads a tag whose label follows its version, as in v1.1.0-cli and
// v2.0.0-rc.1-cli. Such a label is spelled as a prerelease is, so it counts only
// if it stands for this package. The version starts at name[start].
func (s *search) splitSuffixed(name string, start int, kindOf func(prefix string) kind) (tag, bool) {
	if s.isPath() || kindOf(name[:start]) != shared {
		return tag{}, false
	}
	var best tag
	for i := start + 1; i < len(name)-1; i++ {
		suffix := name[i+1:]
		if !strings.ContainsRune("-_+./@", rune(name[i])) || isDigit(suffix[0]) || isQualifier(suffix) {
			continue
		}
		k := kindOf(suffix)
		if k == shared && ecosystem.IsLanguage(s.Ecosystem, strings.ToLower(suffix)) {
			k = short // "v1.1.0-py", beside the other languages' tags
		}
		if k == shared || k <= best.kind {
			continue
		}
		if v, ok := s.readVersion(name[start:i]); ok && strings.Contains(v, ".") {
			best = tag{name: name, prefix: name[:start], suffix: name[i:], version: v, kind: k}
		}
	}
	return best, best.name != ""
}

// isQualifier reports whether what ends a tag is part of many a version, even if
// a package or a folder is called the same.
func isQualifier(suffix string) bool {
	switch word := strings.ToLower(strings.TrimRight(suffix, digits+".-")); word {
	case "alpha", "beta", "rc", "pre", "preview", "dev", "post", "next", "canary", "nightly", "experimental", "snapshot", "jre", "android":
		return true
	default:
		return len(word) < 2 || isFinal(word)
	}
}
