package typescript

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// sharedLayout serves a resolver, whose queries run at once.
type sharedLayout struct {
	mu     sync.Mutex
	layout *layout.Layout
}

func (l *sharedLayout) resolve(importer, specifier string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.layout.Resolve(importer, specifier)
}

func findModule(q *resolve.Query, at resolve.Decl, from string) resolve.Value {
	files := resolve.Shared(q.Resolver, func() *sharedLayout { return &sharedLayout{layout: layout.New(q.Source(), nil)} })
	if file := files.resolve(at.File.Path, from); file != "" {
		return resolve.ValueOf(q.File(file).Whole())
	}
	if strings.HasPrefix(from, ".") {
		return resolve.Value{}
	}
	return resolve.Foreign(from, "")
}

func findGlobal(q *resolve.Query, _ resolve.Decl, name string, w resolve.Want) resolve.Value {
	return q.Narrow(q.InTable(scriptGlobals, "", name), w)
}

func inModule(q *resolve.Query, module resolve.Value, name string, w resolve.Want) resolve.Value {
	d := module.Decls[0]
	if v := ownExport(q, d, name, w); v.Known() {
		return v
	}
	var decls []resolve.Decl
	for _, part := range q.Parts(d) {
		decls = append(decls, resolve.Keep(q.Declared(part, name), func(s *model.Declaration) bool {
			return d.Index != model.None || s.Flags.Has(model.Exported)
		})...)
	}
	switch {
	case len(decls) > 0 && d.Index != model.None:
		return q.Narrow(decls, w)
	case name == "default" && d.Index == model.None: // a CommonJS module is its own default
		return module
	}
	var fallback resolve.Value
	for _, star := range q.ExportsOf(d, model.All) {
		v := q.Member(q.Module(d, star.From), name, w)
		if v.Known() && !v.IsForeign() {
			return v
		}
		if !fallback.Known() {
			fallback = v
		}
	}
	if len(decls) > 0 {
		return q.Narrow(decls, w)
	}
	return fallback
}

// ownExport follows the exports of a module that spell out name.
func ownExport(q *resolve.Query, module resolve.Decl, name string, w resolve.Want) resolve.Value {
	var decls []resolve.Decl
	for _, e := range q.ExportsOf(module, name) {
		if e.From != "" {
			decls = append(decls, q.ImportValue(module, model.Import{From: e.From, Name: e.Local}, w).Decls...)
		} else {
			decls = append(decls, q.Eval(module, model.Expr(e.Local), w).Decls...)
		}
	}
	return q.Narrow(resolve.Distinct(decls), w)
}

func offered(q *resolve.Query, f *resolve.File) []string {
	var names []string
	for _, module := range q.StarClosure(f) {
		for _, e := range module.File.Exports {
			if e.In == module.Index && (e.Name != "default" || module.File == f) {
				names = append(names, e.Name)
			}
		}
	}
	return names
}

const scriptGlobals = "globals"

// nameRules serve the outline: members, exports and ranks. The solver resolves uses.
func nameRules() resolve.Rules {
	return resolve.Rules{
		Module: findModule, InModule: inModule, Global: findGlobal, Offered: offered, Exported: (*resolve.Query).ModuleMember,
		ModuleName: func(_ *resolve.Resolver, f *resolve.File) string {
			return strings.TrimSuffix(strings.TrimSuffix(f.Path, path.Ext(f.Path)), ".d")
		},
		Whole: func(q *resolve.Query, module resolve.Decl) resolve.Value {
			return ownExport(q, module, model.Default, resolve.WantAny)
		},
		InScope: func(q *resolve.Query, scope, _ resolve.Decl, name string, w resolve.Want) (resolve.Value, bool) {
			if !scope.Is(model.Enum) {
				return resolve.Value{}, false
			}
			return q.Narrow(q.Declared(scope, name), w), true
		},
		Entries: func(f *resolve.File, add func(resolve.TableKey, int)) {
			for i, s := range f.Symbols {
				if s.Parent == model.None && len(f.Imports)+len(f.Exports) == 0 {
					add(resolve.TableKey{Scope: scriptGlobals, Owner: s.Container, Name: s.Name}, i)
				}
			}
		},
		Declaring: func(r *resolve.Resolver, _ resolve.TableKey) (string, func() []string) {
			return scriptGlobals, func() []string {
				return slices.DeleteFunc(slices.Clone(r.Source().Paths), func(file string) bool { return !strings.HasSuffix(file, ".d.ts") })
			}
		},
		Merged: []model.Kind{model.Interface, model.Enum}, HasFileWideGlobals: true, HasInlineResults: true,
	}
}
