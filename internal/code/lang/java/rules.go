package java

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

func findModule(q *resolve.Query, _ resolve.Decl, from string) resolve.Value {
	return q.InPath([]string{""}, from)
}

func findGlobal(q *resolve.Query, at resolve.Decl, name string, w resolve.Want) resolve.Value {
	if decls := q.InTable(at.File.Package, "", name); len(decls) > 0 && w != resolve.WantCallable {
		return resolve.ValueOf(decls...)
	}
	if v := q.Starred(at.File.Whole(), name, w); v.Known() {
		return v
	}
	return q.InNamespaces([]string{""}, name, w)
}

func nameRules() resolve.Rules {
	rules := resolve.NamespaceRules(searchdocs.Maven)
	rules.Module, rules.Global, rules.InScope, rules.Declaring = findModule, findGlobal, inScope, declaringFiles
	rules.Separate = []resolve.Want{resolve.WantType, resolve.WantCallable, resolve.WantQualifier}
	return rules
}

func inScope(q *resolve.Query, scope, _ resolve.Decl, name string, w resolve.Want) (resolve.Value, bool) {
	switch {
	case scope.Index == model.None:
		return q.Bound(scope, name, w), true // its package comes before its wildcards
	case scope.IsCallable():
		return resolve.Value{}, false
	}
	return q.OfDecl(scope, name, w, false), true
}

// declaringFiles trusts a dependency to keep each type in a file named after it, in
// its package's folder.
func declaringFiles(r *resolve.Resolver, key resolve.TableKey) (string, func() []string) {
	if !r.IsDependency() {
		return "", nil
	}
	file := path.Join(strings.ReplaceAll(key.Scope, ".", "/"), key.Name+".java")
	return file, func() []string {
		return slices.DeleteFunc(slices.Clone(r.Source().Paths), func(p string) bool { return p != file && !strings.HasSuffix(p, "/"+file) })
	}
}
