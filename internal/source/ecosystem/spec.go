package ecosystem

import (
	"cmp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
)

// Spec is a package as people write it, cut into its parts.
type Spec struct {
	Ecosystem     searchdocs.Ecosystem
	Name, Version string
}

// ParseSpec reads NAME, NAME@VERSION, NAME[EXTRA]==VERSION or GROUP:ARTIFACT:VERSION,
// each perhaps after "ECOSYSTEM:".
func ParseSpec(written string) (s Spec) {
	written = strings.TrimSpace(written)
	prefix, rest, _ := strings.Cut(written, ":")
	if named := searchdocs.Ecosystem(strings.ToLower(prefix)); rest != "" && slices.Contains(searchdocs.Ecosystems(), named) {
		s.Ecosystem, written = named, rest
	}
	s.Name = written
	// The search starts after the first character, which is the @ of an npm scope.
	if at := strings.IndexAny(written[min(1, len(written)):], "@=<>~!") + 1; at > 0 {
		s.Name, s.Version = strings.TrimSpace(written[:at]), strings.TrimPrefix(written[at:], "@")
	} else if at := strings.LastIndexByte(written, ':'); strings.Count(written, ":") == 2 && !strings.Contains(written, "::") {
		s.Name, s.Version = written[:at], written[at+1:]
	}
	if name, _, hasExtras := strings.Cut(s.Name, "["); hasExtras && name != "" && strings.HasSuffix(s.Name, "]") {
		s.Name = name
	}
	return s
}

// Parsed returns s with whatever its Name says of the ecosystem and the version
// moved to those fields, unless they are set. A name that is valid as it stands is kept.
func (s Spec) Parsed() Spec {
	if s.Ecosystem != "" && CheckName(s.Ecosystem, s.Name) == nil {
		return s
	}
	written := ParseSpec(s.Name)
	return Spec{cmp.Or(s.Ecosystem, written.Ecosystem), written.Name, cmp.Or(s.Version, written.Version)}
}
