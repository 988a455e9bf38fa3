package solver

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// reach returns the files that may use y and the names that it goes by there,
// following it through every import and export that renames it.
func (s *solver) reach(y *symbol, name string) (files []*file, names map[string]bool) {
	if isLocal(y.home()) && s.isInRoot(y.home()) {
		return []*file{s.fileOf(y.home())}, map[string]bool{y.name: true}
	}
	names = map[string]bool{}
	seen := map[*file]bool{}
	for pending := []string{y.name, name}; len(pending) > 0; pending = pending[1:] {
		if names[pending[0]] {
			continue
		}
		names[pending[0]] = true
		var next []*file
		if pending[0] == "default" { // importers need not mention any name of it
			next = s.loadOwn(s.paths)
		} else {
			next = s.mentioning(pending[0])
		}
		for _, f := range next {
			if !seen[f] {
				seen[f] = true
				files = append(files, f)
			}
			pending = append(pending, s.aliasesIn(f, y, names)...)
		}
	}
	return files, names
}

// aliasesIn returns the further names that a file gives to y.
func (s *solver) aliasesIn(f *file, y *symbol, names map[string]bool) []string {
	var aliases []string
	e := s.exportsOf(f.module)
	for _, table := range []map[string]*symbol{s.scopeOf(f.root).names, e.names, {"default": e.whole}} {
		for name, alias := range table {
			// Following an import loads its file, so pass over those that plainly name something else.
			if original := alias.home().Field("name"); alias == nil || names[name] || is(alias.home(), "import_specifier", "export_specifier") && !names[unquote(original)] {
				continue
			}
			if s.refuel(); (names["default"] || !is(alias.home(), "import_clause")) && s.resolve(alias).same(y) {
				aliases = append(aliases, name)
			}
		}
	}
	slices.Sort(aliases)
	return aliases
}

// isImportOrExport reports whether n only passes names between modules.
func isImportOrExport(n cst.Node) bool {
	return is(n, "import_statement", "import_alias", "export_clause", "namespace_export")
}

// onlyExports reports whether a name directly in n is merely being exported.
func onlyExports(n cst.Node) bool {
	if is(n, "arrow_function") && jsnode.IsBundledExport(n.Parent()) {
		return true
	}
	if is(n, "pair") {
		n = n.Parent()
	}
	return is(n, "export_statement") || isExportAssignment(n) || is(n, "object") && isExportAssignment(n.Parent())
}

func (s *solver) references(t target) model.Answer {
	if m := s.memberOf(t); m != nil {
		return s.memberReferences(m)
	}
	var answer model.Answer
	files, names := s.reach(t.symbol, t.name)
	for _, f := range files {
		for n := range walk(f.root, isImportOrExport) {
			if n.Head().Exists() || !names[n.Text()] || !n.IsNamed() {
				continue
			}
			if s.refuel(); s.isUseOf(n, t.symbol) {
				answer.Results = append(answer.Results, s.use(n))
			}
		}
	}
	return answer
}

func (s *solver) isUseOf(n cst.Node, y *symbol) bool {
	parent, name := n.Parent(), n
	if is(parent, "member_expression", "nested_identifier", "nested_type_identifier") && n == parent.Last() {
		parent, name = parent.Parent(), parent
	}
	switch {
	case is(parent, "jsx_closing_element") || onlyExports(parent):
		return false
	case isParameter(parent) && n.FieldName() == "name": // a label in a tuple
		return false
	case is(name, "member_expression") && y.foreign == "" && s.entity(name, asAnything) == nil:
		// A module or a namespace can be passed around as a value.
		m := s.shapeOf(s.typeOf(name.First(), nil)).named[n.Text()]
		return m != nil && overlap(m.decls, y.decls)
	}
	m := asValue
	if is(n, "type_identifier") {
		m = asType
	} else if is(parent, "nested_type_identifier", "nested_identifier") {
		m = asNamespace
	}
	if name == n {
		declaresIt := func(decl cst.Node) bool { return nameOf(decl) == n }
		if s.local(n, n.Text(), asAnything).decl(declaresIt).Exists() || y.decl(declaresIt).Exists() {
			return false
		}
	}
	return s.entity(name, m).same(y)
}

func (s *solver) memberReferences(want *member) model.Answer {
	var answer model.Answer
	var unresolved []string
	for _, f := range s.mentioning(want.name) {
		for n := range walk(f.root, nil) {
			if n.Head().Exists() || n.Text() != want.name {
				continue
			}
			s.refuel()
			access := n
			if is(n, "string_fragment") {
				access = n.Parent()
			}
			receiver, isAccess := s.receiverOf(access)
			if !isAccess || slices.ContainsFunc(want.decls, func(decl cst.Node) bool { return nameOf(decl) == n }) {
				continue
			}
			if m := s.shapeOf(receiver).named[want.name]; m != nil && overlap(m.decls, want.decls) {
				answer.Results = append(answer.Results, s.use(n))
			} else if receiver == nil && (!f.isJavaScript() || len(want.decls) > 0 && s.fileOf(want.decls[0]).isJavaScript()) {
				unresolved = append(unresolved, s.locate(n).String())
			}
		}
	}
	answer.Warnings = model.Warn(model.WarnUnresolved, unresolved)
	return answer
}

func (s *solver) use(n cst.Node) model.Result {
	const reach = 200
	f := s.fileOf(n)
	from := max(0, n.Start()-reach)
	r := model.Result{
		Name: n.Text(), Kind: model.KindReference, Location: s.locate(n),
		Signature: model.LineAt([]byte(f.content[from:min(len(f.content), n.End()+reach)]), n.Start()-from),
	}
	var around []string
	for outer := n.Parent(); outer.Exists(); outer = outer.Parent() {
		if is(outer.Parent(), "class_body", "interface_body") || len(declaredBy(outer)) == 1 && outer.Field("name").Exists() || is(outer, "variable_declarator") {
			if name := outer.Field("name"); name.Exists() && !isLocal(outer) {
				around = slices.Insert(around, 0, model.OneLine(name.Text()))
			}
		}
	}
	r.Container = strings.Join(around, ".")
	return r
}
