package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/general"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

func apiRules() general.Rules {
	return general.Rules{EntryFiles: []string{"lib.rs", "mod.rs"}, List: listAPI, Members: apiMembers, Amend: amendForm, ImportLine: importLine, ImportsReexports: true}
}

// listAPI lists a library from its root, and any other crate file by file.
func listAPI(s *general.Surface) {
	if path.Base(s.Root) != "lib.rs" {
		s.AddEachFile()
		return
	}
	eachExport(s.Checker, s.Root, func(module, file string, export resolve.Export) bool {
		s.Add(module, export.Name, export.Symbols, file)
		return true
	})
}

// eachExport follows public modules and re-exports from the root, breadth first, until visit returns false.
func eachExport(c *general.Checker, root string, visit func(module, file string, export resolve.Export) bool) {
	visited := map[[2]string]bool{}
	type module struct {
		path   string
		symbol model.Symbol
	}
	for pending := []module{{"", c.File(root).Symbol(model.None)}}; len(pending) > 0; pending = pending[1:] {
		m := pending[0]
		if visited[[2]string{m.symbol.File, m.symbol.ID}] {
			continue
		}
		if m.path == "prelude" && slices.ContainsFunc(pending[1:], func(other module) bool { return other.path != m.path }) {
			pending = append(pending, m) // so that names are listed where they belong
			continue
		}
		visited[[2]string{m.symbol.File, m.symbol.ID}] = true
		for _, export := range exportsOf(c, m.symbol) {
			if first := export.Symbols[0]; first.Kind == model.WholeFile || first.Kind == model.Module {
				pending = append(pending, module{strings.TrimPrefix(m.path+"::"+export.Name, "::"), first})
			} else if !visit(m.path, m.symbol.File, export) {
				return
			}
		}
	}
}

func exportsOf(c *general.Checker, module model.Symbol) []resolve.Export {
	var exports []resolve.Export
	if module.Kind == model.WholeFile {
		exports = slices.Clone(c.Of(module.Source).Exports(module.File))
	} else {
		for _, m := range c.Members(module) {
			if m.Flags.Has(model.Exported) {
				exports = append(exports, resolve.Export{Name: m.Name, Symbols: []model.Symbol{m}})
			}
		}
	}
	hidden := map[string]bool{} // the mark is on "mod a;", and the export is that module's file
	for _, m := range c.Members(module) {
		hidden[m.Name] = hidden[m.Name] || m.Kind == model.Module && general.IsHidden(m)
	}
	return slices.DeleteFunc(exports, func(e resolve.Export) bool {
		return len(e.Symbols) == 0 || strings.HasPrefix(e.Name, "__") || hidden[e.Name] || general.IsHidden(e.Symbols[0])
	})
}

// apiMembers leaves out the methods of the traits that a type implements, which are those traits' API.
func apiMembers(c *general.Checker, owner model.Symbol, members []model.Symbol) ([]model.Symbol, bool) {
	const seal = "Sealed" // by custom, the private supertrait that keeps other crates from implementing a trait
	sealed := owner.Kind == model.Interface && slices.Contains(c.FormOf(owner).Parents, seal)
	return slices.DeleteFunc(members, func(m model.Symbol) bool {
		return m.Flags.Has(model.Override) || owner.Kind != model.Interface && !c.Container(m).Same(owner) || sealed && c.Container(m).Name == seal
	}), sealed
}

var selfType = text.Pattern(`Self\b`)

// amendForm writes the name of a member's type for Self.
func amendForm(c *general.Checker, s model.Symbol, form *model.Form) {
	withoutSelf := func(written string) string { return selfType().ReplaceAllLiteralString(written, c.Container(s).Name) }
	form.Head = withoutSelf(form.Head)
	for _, slot := range form.Slots {
		for i, written := range slot.Types {
			slot.Types[i] = withoutSelf(written)
		}
	}
}

// importLine gives the shortest public path to a symbol.
func importLine(c *general.Checker, s model.Symbol) (line string) {
	file := s.File
	if s.Source != c.Source() {
		file = "Cargo.toml" // the outermost crate may re-export it
	}
	crate := c.Projects().Owner(searchdocs.Crates, file)
	if crate == nil || crate.Name == "" || len(crate.Entries) == 0 {
		return ""
	}
	eachExport(c, crate.Entries[0], func(module, _ string, export resolve.Export) bool {
		if slices.ContainsFunc(export.Symbols, s.Same) {
			line = "use " + strings.TrimSuffix(crate.Name+"::"+module, "::") + "::" + export.Name + ";"
		}
		return line == ""
	})
	return line
}
