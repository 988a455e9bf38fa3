package general

import (
	"context"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// API implements [check.Checker].
func (c *Checker) API(ctx context.Context) ([]model.APIEntry, error) {
	s := &Surface{Checker: c, Root: c.entryOf("."), listed: map[[2]string][2]int{}}
	if c.rules.List != nil {
		c.rules.List(s)
	} else {
		s.AddEachFile()
	}
	return s.entries, ctx.Err()
}

// Surface collects an API. A declaration that several modules offer is listed
// under the first, with the others as its aliases.
type Surface struct {
	*Checker
	// Root is the main entry point, if the language has one.
	Root    string
	entries []model.APIEntry
	listed  map[[2]string][2]int // by ID and name, the range of its entries
}

// IsHidden keeps a deprecated name in the API: it is hidden only to put off new users.
func IsHidden(s model.Symbol) bool {
	return s.Flags.Has(model.Hidden) && !s.Flags.Has(model.Deprecated)
}

// Modules returns the files that may offer an API, those with the shortest module names first.
func (s *Surface) Modules() (modules []model.Symbol) {
	for _, f := range s.Files(slices.DeleteFunc(slices.Clone(s.files), classify.IsAuxiliary)) {
		module := f.Symbol(model.None)
		if !slices.ContainsFunc(strings.Split(s.ModuleName(module), "."), func(part string) bool {
			return strings.HasPrefix(part, "_") || strings.EqualFold(part, "internal")
		}) {
			modules = append(modules, module)
		}
	}
	slices.SortStableFunc(modules, func(a, b model.Symbol) int { return len(s.ModuleName(a)) - len(s.ModuleName(b)) })
	return modules
}

// AddEachFile adds all that each file exports.
func (s *Surface) AddEachFile() {
	for _, module := range s.Modules() {
		s.AddExports(module, s.File(module.File).Package, func(resolve.Export) bool { return true })
	}
}

// AddExports adds, under a module's name, those of a file's exports that pass.
func (s *Surface) AddExports(file model.Symbol, module string, pass func(resolve.Export) bool) {
	for _, export := range s.Resolver.Exports(file.File) {
		if len(export.Symbols) > 0 && export.Symbols[0].Kind != model.WholeFile && pass(export) {
			s.Add(module, export.Name, export.Symbols, file.File)
		}
	}
}

// Add lists the symbols that file offers under a name, with their members.
func (s *Surface) Add(module, name string, symbols []model.Symbol, file string) {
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

func (s *Surface) addDeclared(entry model.APIEntry, symbols []model.Symbol, depth int) {
	const deepest = 4
	first := symbols[0]
	r := s.Describe(first)
	entry.Kind, entry.Location, entry.Deprecated = r.Kind, r.Location, true
	entry.Note = s.deprecation(first)
	var lines []string
	for _, symbol := range symbols {
		if !symbol.Flags.Has(model.Implementation) && (len(lines) == 0 || symbol.Kind.IsCallable()) {
			lines, entry.Forms = append(lines, symbol.Signature), append(entry.Forms, s.FormOf(symbol))
			entry.Deprecated = entry.Deprecated && symbol.Flags.Has(model.Deprecated)
		}
	}
	entry.Signature = strings.Join(lines, "\n")
	s.entries = append(s.entries, entry)
	if !first.Kind.IsType() || first.Kind == model.Type || depth == deepest {
		return
	}
	members, _ := s.members(first)
	members = slices.DeleteFunc(members, func(m model.Symbol) bool {
		return !m.Flags.Has(model.Exported) || IsHidden(m) || m.Kind.IsType() && !s.Container(m).Same(first)
	})
	sealed := false
	if s.rules.Members != nil {
		members, sealed = s.rules.Members(s.Checker, first, members)
	}
	for _, group := range s.overloadGroups(members) {
		s.addDeclared(model.APIEntry{
			Module: entry.Module, Owner: entry.Name, Name: entry.Name + "." + strings.TrimPrefix(group[0].Name, "r#"),
			Required: group[0].Flags.Has(model.Abstract) && !sealed, Sealed: sealed, Inherited: s.Container(group[0]).ID != first.ID,
		}, group, depth+1)
	}
}
