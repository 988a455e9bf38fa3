package general

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// API implements [check.Checker].
func (c *Checker) API(ctx context.Context) ([]model.APIEntry, error) {
	s := &surface{Checker: c, root: c.entryOf("."), listed: map[[2]string][2]int{}, visited: map[string]bool{}}
	if path.Base(s.root) == "lib.rs" {
		s.addCrate()
		return s.entries, ctx.Err()
	}
	files := slices.DeleteFunc(slices.Clone(c.Source().Paths), func(file string) bool { return !c.serves(file) || model.IsAuxiliary(file) })
	slices.SortStableFunc(files, func(a, b string) int { return len(s.moduleOf(a)) - len(s.moduleOf(b)) })
	for _, file := range files {
		s.addFile(file)
	}
	return s.entries, ctx.Err()
}

// surface collects an API. A declaration that several modules offer is listed
// under the first, with the others as its aliases.
type surface struct {
	*Checker
	root    string // the main entry point, if the language has one
	entries []model.APIEntry
	listed  map[[2]string][2]int // by ID and name, the range of its entries
	visited map[string]bool
}

// moduleOf returns a file's Java package, C# namespace or Python module.
func (s *surface) moduleOf(file string) string {
	if s.File(file).Language != model.Python {
		return s.File(file).Package
	}
	module, dir := strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Dir(file)
	for ; dir != "." && s.Source().Has(dir+"/__init__.py"); dir = path.Dir(dir) {
		module = path.Base(dir) + "." + module
	}
	return strings.TrimSuffix(module, ".__init__")
}

func (s *surface) addFile(file string) {
	module := s.moduleOf(file)
	if slices.ContainsFunc(strings.Split(module, "."), func(part string) bool {
		return strings.HasPrefix(part, "_") || strings.EqualFold(part, "internal")
	}) {
		return
	}
	isPackage := strings.HasPrefix(path.Base(file), "__init__.")
	if s.File(file).Language == model.Python && !isPackage && !strings.Contains(module, ".") &&
		(s.root != "" || module == "setup" || path.Dir(file) != "." && path.Base(path.Dir(file)) != "src") {
		return // a script, not part of the package
	}
	if file == s.root {
		module = ""
	}
	for _, export := range s.Resolver.Exports(file) {
		// What a module merely imports is not its API.
		if len(export.Symbols) == 0 || export.Symbols[0].Kind == model.WholeFile || !isPackage && export.Symbols[0].File != file && !s.passesOn(file, export.Name) {
			continue
		}
		if signature := export.Symbols[0].Signature; !strings.Contains(signature, "TypeVar(") && !strings.Contains(signature, "ParamSpec(") {
			s.add(module, export.Name, export.Symbols, file)
		}
	}
}

// passesOn reports whether a Python module says that it offers a name which it
// imports, in __all__ or as "import a as a".
func (s *surface) passesOn(file, name string) bool {
	facts := s.File(file)
	return slices.ContainsFunc(facts.Exports, func(e model.Export) bool { return e.Name == name }) ||
		slices.ContainsFunc(facts.Imports, func(i model.Import) bool { return i.Renamed && i.Name == name && i.Local == name })
}

// addCrate follows public modules and re-exports from the root, breadth first.
func (s *surface) addCrate() {
	type module struct {
		path   string
		symbol model.Symbol
	}
	for pending := []module{{"", s.File(s.root).Symbol(model.None)}}; len(pending) > 0; pending = pending[1:] {
		m := pending[0]
		if s.visited[m.symbol.ID] {
			continue
		}
		if m.path == "prelude" && slices.ContainsFunc(pending[1:], func(other module) bool { return other.path != m.path }) {
			pending = append(pending, m) // so that names are listed where they belong
			continue
		}
		s.visited[m.symbol.ID] = true
		for _, export := range s.offered(m.symbol) {
			if first := export.Symbols[0]; first.Kind == model.WholeFile || first.Kind == model.Module {
				pending = append(pending, module{strings.TrimPrefix(m.path+"::"+export.Name, "::"), first})
			} else {
				s.add(m.path, export.Name, export.Symbols, m.symbol.File)
			}
		}
	}
}

func (s *surface) offered(module model.Symbol) []resolve.Export {
	var exports []resolve.Export
	if module.Kind == model.WholeFile {
		exports = slices.Clone(s.Resolver.Exports(module.File))
	} else {
		for _, m := range s.Members(module) {
			if m.Flags.Has(model.Exported) {
				exports = append(exports, resolve.Export{Name: m.Name, Symbols: []model.Symbol{m}})
			}
		}
	}
	hidden := map[string]bool{} // the mark is on "mod a;", and the export is that module's file
	for _, m := range s.Members(module) {
		hidden[m.Name] = hidden[m.Name] || m.Kind == model.Module && isHidden(m)
	}
	return slices.DeleteFunc(exports, func(e resolve.Export) bool {
		return len(e.Symbols) == 0 || strings.HasPrefix(e.Name, "__") || hidden[e.Name] || isHidden(e.Symbols[0])
	})
}

// isHidden keeps a deprecated name in the API: it is hidden only to put off new users.
func isHidden(s model.Symbol) bool {
	return s.Flags.Has(model.Hidden) && !s.Flags.Has(model.Deprecated)
}

func (s *surface) add(module, name string, symbols []model.Symbol, file string) {
	key := [2]string{symbols[0].ID, name}
	if span, known := s.listed[key]; known {
		for i := span[0]; i < span[1]; i++ {
			s.entries[i].Aliases = append(s.entries[i].Aliases, module)
		}
		return
	}
	start := len(s.entries)
	if symbols[0].Foreign != "" {
		s.entries = append(s.entries, model.APIEntry{
			Module: module, Name: name, Kind: model.KindReexport, Signature: name + " from " + symbols[0].Foreign, Location: s.importOf(file, name),
		})
	} else {
		s.addDeclared(model.APIEntry{Module: module, Name: name}, symbols, 0)
	}
	s.listed[key] = [2]int{start, len(s.entries)}
}

func (s *surface) addDeclared(entry model.APIEntry, symbols []model.Symbol, depth int) {
	const deepest = 4
	first := symbols[0]
	r := s.Describe(first)
	entry.Kind, entry.Location, entry.Deprecated = r.Kind, r.Location, true
	entry.Note = s.deprecation(first)
	var lines []string
	for _, symbol := range symbols {
		if !symbol.Flags.Has(model.Implementation) && (len(lines) == 0 || symbol.Kind.IsCallable()) {
			lines, entry.Forms = append(lines, symbol.Signature), append(entry.Forms, s.formOf(symbol))
			entry.Deprecated = entry.Deprecated && symbol.Flags.Has(model.Deprecated)
		}
	}
	entry.Signature = strings.Join(lines, "\n")
	s.entries = append(s.entries, entry)
	if !first.Kind.IsType() || first.Kind == model.Type || depth == deepest {
		return
	}
	const seal = "Sealed" // by custom, the private supertrait that keeps other crates from implementing a trait
	sealed := s.File(first.File).Language == model.Rust && first.Kind == model.Interface && slices.Contains(s.formOf(first).Parents, seal)
	members, _ := s.members(first)
	members = slices.DeleteFunc(members, func(m model.Symbol) bool {
		// The methods of a trait that a Rust type implements are the trait's API.
		isTraits := s.File(m.File).Language == model.Rust && (m.Flags.Has(model.Override) || first.Kind != model.Interface && s.Container(m).ID != first.ID)
		isSeals := sealed && s.Container(m).Name == seal
		return !m.Flags.Has(model.Exported) || isHidden(m) || isTraits || isSeals || m.Kind.IsType() && s.Container(m).ID != first.ID
	})
	for _, group := range s.overloadGroups(members) {
		s.addDeclared(model.APIEntry{
			Module: entry.Module, Owner: entry.Name, Name: entry.Name + "." + strings.TrimPrefix(group[0].Name, "r#"),
			Required: group[0].Flags.Has(model.Abstract) && !sealed, Sealed: sealed, Inherited: s.Container(group[0]).ID != first.ID,
		}, group, depth+1)
	}
}
