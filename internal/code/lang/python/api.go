package python

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/general"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

func apiRules() general.Rules {
	return general.Rules{
		EntryFiles: []string{"__init__.py", "__init__.pyi"}, IsStub: func(file string) bool { return path.Ext(file) == ".pyi" },
		List: listAPI, Amend: amendForm, InheritsConstructors: true, Module: moduleNamed, ImportLine: importLine,
	}
}

func isPackage(file string) bool { return strings.HasPrefix(path.Base(file), "__init__.") }

func listAPI(s *general.Surface) {
	for _, module := range s.Modules() {
		file, name := module.File, s.ModuleName(module)
		if !isPackage(file) && !strings.Contains(name, ".") && (s.Root != "" || name == "setup" || path.Dir(file) != "." && path.Base(path.Dir(file)) != "src") {
			continue // a script, not part of the package
		}
		if file == s.Root {
			name = ""
		}
		s.AddExports(module, name, func(export resolve.Export) bool {
			// What a module merely imports is not its API.
			first := export.Symbols[0]
			isOffered := isPackage(file) || first.File == file || passesOn(s.File(file), export.Name)
			return isOffered && !strings.Contains(first.Signature, "TypeVar(") && !strings.Contains(first.Signature, "ParamSpec(")
		})
	}
}

// passesOn reports whether a module says that it offers a name which it
// imports, in __all__ or as "import a as a".
func passesOn(facts *resolve.File, name string) bool {
	return slices.ContainsFunc(facts.Exports, func(e model.Export) bool { return e.Name == name }) ||
		slices.ContainsFunc(facts.Imports, func(i model.Import) bool { return i.Renamed && i.Name == name && i.Local == name })
}

// amendForm knows that types are only hints, that callers can pass any parameter by
// name, and that after a * they must.
func amendForm(_ *general.Checker, s model.Symbol, form *model.Form) {
	form.Advisory = true
	byName := false
	for i, p := range s.Params {
		byName = byName || p.Rest || keywordOnly(s.Signature, p.Name)
		if form.Slots[i].Name, form.Slots[i].ByName = p.Name, byName; p.Rest {
			form.Slots[i].Name = "*"
		}
	}
}

// keywordOnly reports whether a parameter is the first after a bare *.
func keywordOnly(signature, name string) bool {
	_, after, _ := strings.Cut(strings.ReplaceAll(signature, " ", ""), "*,"+name)
	return after != "" && !model.IsWordByte(after[0])
}

// moduleNamed finds one of the source's modules by its full name.
func moduleNamed(c *general.Checker, name string) (model.Symbol, bool) {
	place := "/" + strings.ReplaceAll(name, ".", "/")
	for _, ending := range []string{"/__init__.py", ".py", "/__init__.pyi", ".pyi"} {
		for _, file := range c.Source().Paths {
			if !strings.HasSuffix("/"+file, place+ending) {
				continue
			}
			if module := c.File(file).Symbol(model.None); c.ModuleName(module) == name {
				return module, true
			}
		}
	}
	return model.Symbol{}, false
}

// importLine prefers the outermost package that offers a symbol to the module that declares it.
func importLine(c *general.Checker, s model.Symbol) string {
	files := []string{s.File}
	for dir := path.Dir(s.File); dir != "."; dir = path.Dir(dir) {
		files = slices.Insert(files, 0, dir+"/__init__.py", dir+"/__init__.pyi")
	}
	for _, file := range files {
		if !c.Source().Has(file) {
			continue
		}
		module := c.File(file).Symbol(model.None)
		name := c.ModuleName(module)
		if !strings.Contains("."+name, "._") && slices.ContainsFunc(c.Resolver.Resolve(module, model.Expr(s.Name)), s.Same) {
			return "from " + name + " import " + s.Name
		}
	}
	return ""
}
