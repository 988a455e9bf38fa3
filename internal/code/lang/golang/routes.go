package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/golang/gotypes"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// noteFramework learns from an import which router a file uses. One that is
// built on net/http wins over it.
func (w *walker) noteFramework(importPath string) {
	switch name := gotypes.PackageName(importPath); {
	case name == "chi" || name == "gin" || name == "echo" || name == "fiber":
		w.File.Framework = name
	case importPath == "net/http" && w.File.Framework == "":
		w.File.Framework = importPath
	}
}

// pathArg spells out an argument that may be a path. Literal says that it starts with known text.
func (w *walker) pathArg(call *ast.CallExpr, index int) (path string, literal bool) {
	path = w.RoutePath(w.stringValue(call.Args[index]))
	return path, !extract.StartsUnknown(path)
}

func (w *walker) stringValue(node ast.Expr) model.String {
	code := w.between(node.Pos(), node.End())
	switch n := node.(type) {
	case *ast.BasicLit:
		return extract.Quoted(code)
	case *ast.Ident:
		return w.NamedString(code, w.offset(n.Pos()))
	case *ast.SelectorExpr:
		if method, ok := strings.CutPrefix(code, "http.Method"); ok {
			return extract.Literal(strings.ToUpper(method))
		}
		return w.NamedString(code, w.offset(n.Sel.Pos()))
	case *ast.ParenExpr:
		return w.stringValue(n.X)
	case *ast.BinaryExpr:
		if n.Op == token.ADD && len(code) <= extract.MaxSignatureBytes {
			return extract.Concat(w.stringValue(n.X), w.stringValue(n.Y))
		}
	}
	return extract.Computed(code)
}

// isRouter reports whether a variable is declared as, or made by, a part of the framework.
func (w *walker) isRouter(node ast.Expr) bool {
	name := w.between(node.Pos(), node.End())
	bound, _ := w.Lookup(name)
	return strings.HasPrefix(string(bound.Value), w.File.Framework+".") || extract.IsRouterName(name)
}

// router returns the key of the router that node evaluates to.
func (w *walker) router(node ast.Expr) string {
	for range extract.MaxMounts {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return w.RouterKey(extract.HandlerName(w.between(node.Pos(), node.End())))
		}
		selector, ok := call.Fun.(*ast.SelectorExpr)
		if ok && (selector.Sel.Name == "With" || selector.Sel.Name == "Use" || extract.HTTPMethod(selector.Sel.Name) != "") {
			node = selector.X
			continue
		}
		if ok && selector.Sel.Name == "Group" {
			return "group" + strconv.Itoa(w.offset(call.Lparen))
		}
		if name := gotypes.TypeName(call.Fun); name != nil {
			return extract.FunctionKey(name.Name)
		}
		break
	}
	return ""
}

// routerGroup returns the key of the group that node makes, if it makes one.
func (w *walker) routerGroup(node ast.Expr) string {
	if _, ok := node.(*ast.CallExpr); ok {
		if key := w.router(node); w.Routes.Mounts[key] != (extract.Mount{}) {
			return key
		}
	}
	return ""
}

func (w *walker) nameGroup(variable ast.Expr, group string) {
	if group != "" {
		w.Routes.Mount(w.router(variable), group, "")
	}
}

// routeCall notes what a call does to a router. It reports whether it has
// visited the arguments.
func (w *walker) routeCall(call *ast.CallExpr) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if len(call.Args) == 0 {
		return false
	}
	if !ok {
		return w.passGroup(call)
	}
	last := call.Args[len(call.Args)-1]
	switch name := selector.Sel.Name; {
	case w.File.Framework != "net/http" && (name == "Route" || name == "Group"):
		prefix := ""
		if name != "Group" || w.File.Framework != "chi" { // chi's Group has no path
			prefix, _ = w.pathArg(call, 0)
		}
		w.subRouter(call, w.router(selector.X), prefix)
		return true
	case name == "Mount" && len(call.Args) == 2:
		prefix, _ := w.pathArg(call, 0)
		w.Routes.Mount(w.router(last), w.router(selector.X), prefix)
	case len(call.Args) > 1 && w.endpoint(call, selector):
	default:
		return w.passGroup(call)
	}
	return false
}

// passGroup mounts a function on the group that it is called with.
func (w *walker) passGroup(call *ast.CallExpr) bool {
	name := gotypes.TypeName(call.Fun)
	if name == nil || w.File.Framework == "net/http" {
		return false
	}
	w.values(call.Args...)
	if group := w.router(call.Args[0]); w.Routes.Mounts[group] != (extract.Mount{}) {
		w.Routes.Mount(extract.FunctionKey(name.Name), group, "")
	}
	return true
}

// subRouter reads r.Group("/v1") and r.Route("/v1", func(r chi.Router) {...}).
func (w *walker) subRouter(call *ast.CallExpr, parent, prefix string) {
	w.Routes.Mount("group"+strconv.Itoa(w.offset(call.Lparen)), parent, prefix)
	for _, arg := range call.Args {
		literal, ok := arg.(*ast.FuncLit)
		if !ok {
			if name := gotypes.TypeName(arg); name != nil && w.File.Framework == "chi" {
				w.Routes.Mount(extract.FunctionKey(name.Name), parent, prefix)
			}
			w.value(arg)
			continue
		}
		w.closure(literal, func() {
			if params := literal.Type.Params.List; len(params) == 1 && len(params[0].Names) == 1 {
				w.Routes.Mount(w.RouterKey(params[0].Names[0].Name), parent, prefix)
			}
		})
	}
}

func (w *walker) endpoint(call *ast.CallExpr, selector *ast.SelectorExpr) bool {
	name := selector.Sel.Name
	e := model.Endpoint{Method: extract.HTTPMethod(name), Framework: w.File.Framework}
	if e.Method == "" && !slices.Contains([]string{"Handle", "HandleFunc", "Method", "MethodFunc"}, name) {
		return false
	}
	path, ok := w.pathArg(call, 0)
	switch {
	case len(call.Args) > 2 && (name == "Handle" || name == "Method" || name == "MethodFunc"):
		e.Method, ok = extract.HTTPMethod(path), true
		path, _ = w.pathArg(call, 1)
	case name == "Handle" || name == "HandleFunc":
		e.Method = extract.AnyMethod
		if method, rest, found := strings.Cut(path, " "); found && ok {
			e.Method, path = extract.HTTPMethod(method), strings.TrimSpace(rest)
		}
		if w.File.Framework != "chi" || w.router(selector.X) == "http" {
			e.Framework = "net/http"
		}
		ok = strings.Contains(path, "/") || strings.Contains(path, "${") && (name == "HandleFunc" || w.isRouter(selector.X))
	case w.File.Framework == "net/http":
		return false // a client's Get or Post
	default:
		ok = strings.HasPrefix(path, "/") || name == e.Method || !ok && w.isRouter(selector.X)
	}
	if !ok || e.Method == "" {
		return false
	}
	handler := call.Args[len(call.Args)-1]
	if wrapper, ok := handler.(*ast.CallExpr); ok {
		if handler = wrapper.Fun; len(wrapper.Args) == 1 && strings.HasSuffix(w.written(handler), "HandlerFunc") {
			handler = wrapper.Args[0]
		}
	}
	e.Path, e.Handler = path, extract.HandlerName(w.between(handler.Pos(), handler.End()))
	w.AddRoute(w.router(selector.X), e, w.offset(selector.Sel.Pos()))
	return true
}
