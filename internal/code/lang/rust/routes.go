package rust

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

const (
	actix = "actix-web"
	// scopeKey starts the key of one of its scopes or resources.
	scopeKey = "scope "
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
	case strings.HasSuffix(function.Text(), "web::scope"), strings.HasSuffix(function.Text(), "web::resource"):
		key := scopeKey + strconv.Itoa(n.Start())
		w.Routes.SetPrefix(key, w.RoutePath(w.stringValue(n.Field("arguments").First())))
		return key
	default:
		return extract.FunctionKey(function.Field("name").Or(function).Text())
	}
}

func (w *walker) nameRouter(variable cst.Node, router string) {
	if len(w.Routes.Routes) > 0 {
		w.Routes.Mount(router, w.RouterKey(variable.Text()), "")
	}
}

// routeCall reads axum's route, nest and merge, and Actix Web's route and service.
func (w *walker) routeCall(call cst.Node) {
	name, arguments := call.Field("function").Field("field").Text(), call.Field("arguments")
	path := func() string { return w.RoutePath(w.stringValue(arguments.First())) }
	switch count := extract.Count(arguments); {
	case name == "nest" && count == 2:
		w.Routes.Mount(w.router(arguments.Last()), w.router(call), path())
	case name == "merge", name == "service" && count == 1:
		w.Routes.Mount(w.router(arguments.Last()), w.router(call), "")
	case name == "route" && count == 2:
		w.methodRouter(arguments.Last(), w.router(call), model.Endpoint{Path: path(), Framework: "axum"})
	case name == "route" && strings.HasPrefix(w.router(call), scopeKey):
		w.methodRouter(arguments.Last(), w.router(call), model.Endpoint{})
	}
}

// methodRouter reads axum's "get(a).post(b)" and Actix Web's "get().to(a)".
func (w *walker) methodRouter(call cst.Node, router string, e model.Endpoint) {
	function, handler := call.Field("function"), extract.HandlerName(call.Field("arguments").First().Text())
	if !function.Exists() {
		return
	}
	name := function.Field("field").Or(function.Field("name")).Or(function)
	if name.Text() == "to" {
		e.Handler, e.Framework = handler, actix
	}
	w.methodRouter(function.Field("value"), router, e)
	if e.Method = extract.HTTPMethod(name.Text()); e.Method != "" {
		e.Handler = cmp.Or(e.Handler, handler)
		w.AddRoute(router, e, name.Start())
	}
}

// attributeRoutes reads Actix Web's #[get("/a")] above a function.
func (w *walker) attributeRoutes(function cst.Node) {
	for item := function.Prev(); item.Kind() == "attribute_item" || item.IsComment(); item = item.Prev() {
		attribute, handler := item.First(), function.Field("name").Text()
		method := extract.HTTPMethod(model.LastName(extract.TypeName(attribute.First().Text())))
		if path, ok := extract.Unquote(attribute.Field("arguments").First().Text()); ok && method != "" && strings.Contains(w.Text, "actix_web") {
			w.AddRoute(handler, model.Endpoint{Method: method, Path: path, Handler: handler, Framework: actix}, item.Start())
		}
	}
}

func (w *walker) stringValue(n cst.Node) model.String {
	switch n.Kind() {
	case "string_literal", "raw_string_literal":
		return extract.Quoted(n.Text())
	case "identifier", "scoped_identifier":
		return w.NamedString(n.Text(), n.Field("name").Or(n).Start())
	case "parenthesized_expression", "reference_expression":
		return w.stringValue(n.Last())
	case "call_expression":
		if function := n.Field("function"); function.Field("field").Text() == "as_str" {
			return w.stringValue(function.Field("value"))
		}
	}
	return extract.Computed(n.Text())
}
