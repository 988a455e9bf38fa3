package rust

import (
	"strconv"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// router returns the key of the router that a chain of calls builds on: a
// variable, a function's result, or the chain's own "Router::new()".
func (w *walker) router(n cst.Node) string {
	for n.Field("function").Kind() == "field_expression" {
		n = n.Field("function").Field("value")
	}
	switch function := n.Field("function"); {
	case n.Kind() == "identifier":
		return w.RouterKey(n.Text())
	case !function.Exists():
		return ""
	case function.Field("name").Text() == "new":
		return extract.FunctionKey(w.Symbol(w.In).Name) + strconv.Itoa(n.Start())
	default:
		return extract.FunctionKey(function.Field("name").Or(function).Text())
	}
}

func (w *walker) nameRouter(variable cst.Node, router string) {
	if len(w.Routes.Routes) > 0 {
		w.Routes.Mount(router, w.RouterKey(variable.Text()), "")
	}
}

// routeCall reads axum's route, nest and merge.
func (w *walker) routeCall(call cst.Node) {
	name, arguments := call.Field("function").Field("field"), call.Field("arguments")
	path, hasPath := extract.Unquote(arguments.First().Text())
	switch {
	case name.Text() == "nest" && hasPath, name.Text() == "merge":
		w.Routes.Mount(w.router(arguments.Last()), w.router(call), path)
	case name.Text() == "route" && hasPath:
		w.methodRouter(arguments.Last(), w.router(call), path)
	}
}

// methodRouter reads "get(a).post(b)".
func (w *walker) methodRouter(call cst.Node, router, path string) {
	function := call.Field("function")
	if !function.Exists() {
		return
	}
	w.methodRouter(function.Field("value"), router, path)
	name := function.Field("field").Or(function.Field("name")).Or(function)
	if method := extract.HttpMethod(name.Text()); method != "" {
		handler := extract.HandlerName(call.Field("arguments").First().Text())
		w.AddRoute(router, model.Endpoint{Method: method, Path: path, Handler: handler, Framework: "axum"}, name.Start())
	}
}
