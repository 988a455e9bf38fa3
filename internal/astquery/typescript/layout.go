package typescript

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
)

// layout turns module specifiers into files, by package.json and tsconfig.json.
type layout struct {
	source    check.Source
	manifests []*manifest // shallowest first
	configs   map[string]*config
	resolved  map[[2]string]string // by folder and specifier
}

func newLayout(source check.Source) *layout {
	l := &layout{source: source, configs: map[string]*config{}, resolved: map[[2]string]string{}}
	for _, name := range source.Paths {
		if m := (&manifest{dir: path.Dir(name)}); path.Base(name) == "package.json" {
			l.decode(name, m)
			l.manifests = append(l.manifests, m)
		}
	}
	depth := func(m *manifest) int { return strings.Count(path.Join(m.dir, "x"), "/") }
	slices.SortStableFunc(l.manifests, func(a, b *manifest) int { return depth(a) - depth(b) })
	return l
}

// decode reads JSON with comments, keeping the fields that have the expected type.
func (l *layout) decode(name string, into any) {
	const deepest = 10_000 // hujson recurses without a bound of its own
	content := l.source.Read(name)
	if strings.Count(string(content), "[")+strings.Count(string(content), "{") > deepest {
		return
	}
	if standard, err := hujson.Standardize(slices.Clone(content)); err == nil {
		_ = json.Unmarshal(standard, into)
	}
}

// resolve returns the file that a specifier in from names, or "".
func (l *layout) resolve(from, specifier string) string {
	dir := path.Dir(from)
	key := [2]string{dir, specifier}
	name, known := l.resolved[key]
	if !known {
		name = l.search(dir, specifier)
		l.resolved[key] = name
	}
	if !strings.HasPrefix(path.Ext(from), ".ts") && !strings.HasSuffix(from, "ts") && isDeclarations(name) {
		// Built code imports built code, not the declarations beside it.
		stem := strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d")
		if built := stem + strings.Replace(path.Ext(name), "ts", "js", 1); l.source.Has(built) {
			return built
		}
	}
	return name
}

func (l *layout) search(dir, specifier string) string {
	if strings.HasPrefix(specifier, ".") {
		return l.fileOrFolder(path.Join(dir, specifier))
	}
	for _, candidate := range l.configFor(dir).candidates(specifier) {
		if name := l.fileOrFolder(candidate); name != "" {
			return name
		}
	}
	if m := l.manifestFor(dir); m != nil && strings.HasPrefix(specifier, "#") {
		return l.first(m, subpath(m.Imports, specifier))
	}
	for _, m := range l.manifests {
		if rest, ok := strings.CutPrefix(specifier, m.Name); ok && m.Name != "" && (rest == "" || rest[0] == '/') {
			if name := l.entry(m, "."+rest); name != "" {
				return name
			}
		}
	}
	return ""
}

// file finds the source or declarations for a path with any extension or none.
func (l *layout) file(name string) string {
	extensions := []string{".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".d.mts", ".mjs", ".cts", ".d.cts", ".cjs"}
	stem := name
	if isCode(name) {
		ext := path.Ext(name)
		if stem = strings.TrimSuffix(name, ext); len(ext) == len(".mjs") && ext[3] == 's' {
			flavour := ext[1:2]
			extensions = append([]string{"." + flavour + "ts", ".d." + flavour + "ts", ext}, extensions...)
		}
	}
	for _, ext := range extensions {
		if l.source.Has(stem + ext) {
			return stem + ext
		}
	}
	return ""
}

func (l *layout) fileOrFolder(name string) string {
	if found := l.file(name); found != "" {
		return found
	}
	if m := l.manifestFor(name); m != nil && m.dir == name {
		return l.entry(m, ".")
	}
	return l.file(path.Join(name, "index"))
}

func (l *layout) manifestFor(dir string) *manifest {
	for _, m := range slices.Backward(l.manifests) {
		if m.dir == "." || m.dir == dir || strings.HasPrefix(dir, m.dir+"/") {
			return m
		}
	}
	return nil
}

// config is the part of a tsconfig.json that bears on imports, with its paths
// made relative to the source.
type config struct {
	baseURL, pathsDir string
	paths             map[string][]string
}

func (l *layout) configFor(dir string) *config {
	if l.configs[dir] != nil {
		return l.configs[dir]
	}
	c := &config{}
	switch {
	case l.source.Has(path.Join(dir, "tsconfig.json")):
		l.readConfig(path.Join(dir, "tsconfig.json"), c, map[string]bool{})
	case l.source.Has(path.Join(dir, "jsconfig.json")):
		l.readConfig(path.Join(dir, "jsconfig.json"), c, map[string]bool{})
	case dir != path.Dir(dir):
		c = l.configFor(path.Dir(dir))
	}
	l.configs[dir] = c
	return c
}

func (l *layout) readConfig(name string, into *config, seen map[string]bool) {
	if seen[name] || !l.source.Has(name) {
		return
	}
	seen[name] = true
	var written struct {
		Extends         json.RawMessage
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
		}
	}
	l.decode(name, &written)
	dir := path.Dir(name)
	for _, parent := range targetsOf(written.Extends) {
		l.readConfig(path.Join(dir, strings.TrimSuffix(parent, ".json")+".json"), into, seen)
	}
	if base := written.CompilerOptions.BaseURL; base != nil {
		into.baseURL = path.Join(dir, *base)
	}
	if written.CompilerOptions.Paths != nil {
		into.paths, into.pathsDir = written.CompilerOptions.Paths, dir
	}
}

func (c *config) candidates(specifier string) []string {
	base := c.pathsDir
	if c.baseURL != "" {
		base = c.baseURL
	}
	var names []string
	pattern, wildcard := bestPattern(slices.Collect(maps.Keys(c.paths)), specifier)
	for _, to := range c.paths[pattern] {
		names = append(names, path.Join(base, strings.ReplaceAll(to, "*", wildcard)))
	}
	if c.baseURL != "" {
		names = append(names, path.Join(c.baseURL, specifier))
	}
	return names
}

// bestPattern returns the pattern that equals name or else leaves least to its
// "*", and what the "*" stands for.
func bestPattern(patterns []string, name string) (best, wildcard string) {
	slices.Sort(patterns)
	for _, pattern := range patterns {
		if pattern == name {
			return pattern, ""
		}
		prefix, suffix, starred := strings.Cut(pattern, "*")
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		rest, hasSuffix := strings.CutSuffix(rest, suffix)
		if starred && hasPrefix && hasSuffix && (best == "" || len(rest) < len(wildcard)) {
			best, wildcard = pattern, rest
		}
	}
	return best, wildcard
}
