package typescript

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
)

// manifest is the part of a package.json that says where code is.
type manifest struct {
	dir                                string
	Name, Types, Typings, Module, Main string
	Private                            bool
	Exports, Imports                   json.RawMessage
}

// targetsOf flattens a path, a list, or nested conditions to paths, those that
// lead to types first.
func targetsOf(value json.RawMessage) []string {
	const most = 1000
	var targets []string
	for pending, steps := []json.RawMessage{value}, 0; len(pending) > 0 && steps < most; steps++ {
		var one string
		var list []json.RawMessage
		var conditions map[string]json.RawMessage
		switch next := pending[0]; {
		case json.Unmarshal(next, &one) == nil && one != "":
			targets = append(targets, one)
		case json.Unmarshal(next, &conditions) == nil:
			for _, name := range slices.Concat([]string{"types", "import", "node", "default", "require"}, slices.Sorted(maps.Keys(conditions))) {
				if inner, found := conditions[name]; found {
					list = append(list, inner)
					delete(conditions, name)
				}
			}
		default:
			_ = json.Unmarshal(next, &list) // anything else names nothing
		}
		pending = append(list, pending[1:]...)
	}
	return targets
}

// subpaths returns the table of "exports" or "imports".
func subpaths(value json.RawMessage) map[string]json.RawMessage {
	var table map[string]json.RawMessage
	_ = json.Unmarshal(value, &table) // anything else is the main entry alone
	for key := range table {
		if strings.HasPrefix(key, ".") || strings.HasPrefix(key, "#") {
			return table
		}
	}
	return map[string]json.RawMessage{".": value}
}

func subpath(value json.RawMessage, name string) []string {
	table := subpaths(value)
	pattern, wildcard := bestPattern(slices.Collect(maps.Keys(table)), name)
	targets := targetsOf(table[pattern])
	for i := range targets {
		targets[i] = strings.ReplaceAll(targets[i], "*", wildcard)
	}
	return targets
}

// entry returns the file behind a subpath such as "." or "./react", or "".
func (l *layout) entry(m *manifest, name string) string {
	targets := subpath(m.Exports, name)
	if name == "." {
		targets = append(targets, m.Types, m.Typings, m.Main, m.Module, "index")
	} else {
		targets = append(targets, name)
	}
	return l.first(m, slices.DeleteFunc(targets, func(target string) bool { return target == "" }))
}

// first returns the first of targets that has types, or else exists. A
// repository has no build output, so there the sources stand in.
func (l *layout) first(m *manifest, targets []string) string {
	var found []string
	for _, target := range slices.Concat(targets, sourcesOf(targets)) {
		name := path.Join(m.dir, target)
		if isDeclarations(name) && l.source.Has(name) {
			found = append(found, name)
		}
		found = append(found, l.file(name), l.file(path.Join(name, "index")))
	}
	found = slices.DeleteFunc(found, func(name string) bool { return name == "" })
	if len(found) == 0 {
		return ""
	}
	return found[max(0, slices.IndexFunc(found, func(name string) bool { return strings.Contains(path.Ext(name), "ts") }))]
}

// sourcesOf guesses where build output such as dist/esm/a.d.ts was built from.
func sourcesOf(targets []string) []string {
	var sources []string
	for _, target := range targets {
		dir, base := path.Split(path.Clean(target))
		stem, _, _ := strings.Cut(base, ".")
		for rest, more := dir+stem, true; more; _, rest, more = strings.Cut(rest, "/") {
			sources = append(sources, "src/"+rest, "source/"+rest)
			if rest != dir+stem && stem != "index" || strings.Count(rest, "/") == 1 {
				sources = append(sources, rest)
			}
			if stem == "index" && strings.Count(rest, "/") == 1 && !isBuildDir(path.Dir(rest)) {
				break // react/index must not fall back to the main index
			}
		}
	}
	return sources
}

func isBuildDir(name string) bool {
	return slices.Contains([]string{"dist", "lib", "build", "out", "es", "esm", "cjs", "types", "src"}, name)
}

// main returns the package that the source is about, or nil.
func (l *layout) main() *manifest {
	for _, private := range []bool{false, true} {
		for _, m := range l.manifests {
			isOwn := m.Private == private && m.Name != "" && !check.IsAuxiliary(m.dir+"/package.json")
			if isOwn && (m.dir == "." || l.manifests[0].Private || l.manifests[0].dir != "." || l.entry(l.manifests[0], ".") == "") && len(l.entriesOf(m)) > 0 {
				return m
			}
		}
	}
	return nil
}

// entries maps the subpaths of the main package, "" for its root, to their files.
func (l *layout) entries() map[string]string {
	if m := l.main(); m != nil {
		return l.entriesOf(m)
	}
	return l.entriesOf(&manifest{dir: "."})
}

func (l *layout) entriesOf(m *manifest) map[string]string {
	entries := map[string]string{}
	for _, name := range append(slices.Collect(maps.Keys(subpaths(m.Exports))), ".") {
		if strings.Contains(name, "*") || path.Ext(name) == ".json" {
			continue
		}
		if file := l.entry(m, name); file != "" {
			entries[strings.TrimPrefix(strings.TrimPrefix(name, "."), "/")] = file
		}
	}
	return entries
}

// entryOf returns the file that stands for a folder, or "".
func (l *layout) entryOf(dir string) string {
	if dir == "." {
		return l.entries()[""]
	}
	return l.fileOrFolder(dir)
}

// typesPackage names the DefinitelyTyped package for the package that holds
// file, or "" if that package has types of its own.
func (l *layout) typesPackage(file string) string {
	m := l.manifestFor(path.Dir(file))
	if m == nil || m.Name == "" || m.Private || slices.ContainsFunc(l.source.Under(m.dir), func(name string) bool {
		return isCode(name) && strings.Contains(path.Ext(name), "ts")
	}) {
		return ""
	}
	return "@types/" + strings.Replace(strings.TrimPrefix(m.Name, "@"), "/", "__", 1)
}

// packageOf returns the package in a specifier such as @scope/name/sub.
func packageOf(specifier string) string {
	parts := strings.Split(specifier, "/")
	if len(parts) > 1 && strings.HasPrefix(specifier, "@") {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}
