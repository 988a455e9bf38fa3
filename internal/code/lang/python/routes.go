package python

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func keywordArgument(arguments cst.Node, name string) cst.Node {
	for n := range arguments.Children() {
		if n.Kind() == "keyword_argument" && n.Field("name").Text() == name {
			return n.Field("value")
		}
	}
	return cst.Node{}
}

const websocket = "WEBSOCKET"

func (w *walker) prefix(arguments cst.Node) (string, bool) {
	prefix := keywordArgument(arguments, "prefix").Or(keywordArgument(arguments, "url_prefix"))
	if !prefix.Exists() || prefix.Kind() == "none" {
		return "", false
	}
	return w.RoutePath(w.stringValue(prefix)), true
}

// nameRouter reads "router = APIRouter(prefix=...)" and "bp = Blueprint(..., url_prefix=...)".
func (w *walker) nameRouter(name, value cst.Node) {
	if value.Kind() != "call" || w.File.Framework == "" && !extract.IsRouterName(name.Text()) {
		return
	}
	if prefix, ok := w.prefix(value.Field("arguments")); ok {
		w.Routes.SetPrefix(w.RouterKey(name.Text()), prefix)
	}
	switch maker := value.Field("function").Text(); model.LastName(maker) {
	case "FastAPI", "APIRouter", "Flask", "Quart", "Sanic", "Blueprint", "Starlette", "RouteTableDef":
		w.Routes.SetFramework(w.RouterKey(name.Text()), frameworkOf(w.ImportOf(maker)))
	}
}

// mountCall reads the methods that mount a router or add a route without a decorator.
func (w *walker) mountCall(function, arguments cst.Node) {
	handler := func(index int) string {
		return extract.HandlerName(keywordArgument(arguments, "endpoint").Or(keywordArgument(arguments, "route")).Or(arguments.Nth(index)).Text())
	}
	switch name := function.Field("attribute").Text(); name {
	case "include_router", "register_blueprint":
		child := w.RouterKey(arguments.First().Text())
		prefix, ok := w.prefix(arguments)
		if ok && name == "register_blueprint" {
			w.Routes.SetPrefix(child, "") // Flask replaces the blueprint's own prefix
		}
		w.Routes.Mount(child, w.RouterKey(function.First().Text()), prefix)
	case "mount":
		if child := w.RouterKey(keywordArgument(arguments, "app").Or(arguments.Nth(1)).Text()); w.Routes.Framework(child) != "" {
			w.Routes.Mount(child, w.RouterKey(function.First().Text()), w.RoutePath(w.stringValue(keywordArgument(arguments, "path").Or(arguments.First()))))
		}
	case "add_url_rule":
		w.addRoutes(function, arguments, "", extract.HandlerName(keywordArgument(arguments, "view_func").Or(arguments.Nth(2)).Text()))
	case "add_api_route", "add_route":
		w.addRoutes(function, arguments, "", handler(1))
	case "add_websocket_route", "add_api_websocket_route":
		w.addRoutes(function, arguments, websocket, handler(1))
	case "add_get", "add_post", "add_put", "add_patch", "add_delete": // aiohttp
		w.addRoutes(function, arguments, extract.HTTPMethod(name[len("add_"):]), handler(1))
	}
}

// route reads a decorator such as app.get("/a") or bp.route("/a", methods=["POST"]).
func (w *walker) route(decorator cst.Node, handler string) {
	function := decorator.Field("function")
	switch name := function.Field("attribute").Text(); {
	case name == "route" || name == "api_route":
		w.addRoutes(function, decorator.Field("arguments"), "", handler)
	case name == "websocket" || name == "websocket_route":
		w.addRoutes(function, decorator.Field("arguments"), websocket, handler)
	case extract.HTTPMethod(name) != "" && model.LastName(function.First().Text()) != "mock":
		w.addRoutes(function, decorator.Field("arguments"), extract.HTTPMethod(name), handler)
	}
}

func (w *walker) addRoutes(function, arguments cst.Node, method, handler string) {
	variable, argument := function.First().Text(), keywordArgument(arguments, "path").Or(keywordArgument(arguments, "rule")).Or(arguments.First())
	if !argument.Exists() || argument.Kind() == "keyword_argument" {
		return
	}
	path, madeBy := w.RoutePath(w.stringValue(argument)), w.Routes.Framework(w.RouterKey(variable))
	isRouter := madeBy != "" || extract.IsRouterName(variable)
	if path != "" && path[0] != '/' && (!isRouter || !extract.StartsUnknown(path)) {
		return
	}
	var methods []string
	for n := range keywordArgument(arguments, "methods").Children() {
		if name, _ := pyString(n); extract.HTTPMethod(name) != "" {
			methods = append(methods, extract.HTTPMethod(name))
		}
	}
	if method != "" {
		methods = []string{method}
	} else if len(methods) == 0 {
		methods = []string{"GET"}
	}
	e := model.Endpoint{Path: path, Handler: handler, Framework: cmp.Or(madeBy, w.File.Framework)}
	for _, e.Method = range methods {
		w.AddRoute(w.RouterKey(variable), e, function.Start())
	}
}

// frameworkOf returns the web framework that a module belongs to, if any.
func frameworkOf(module string) string {
	switch name, _, _ := strings.Cut(module, "."); name {
	case "fastapi", "flask", "aiohttp", "sanic", "quart", "starlette":
		return name
	}
	return ""
}

// noteFramework lets FastAPI win, as its users import others too. Those who import
// only parts of Starlette or aiohttp's client say nothing of their framework.
func (w *walker) noteFramework(imported model.Import) {
	name := frameworkOf(imported.From)
	if path := imported.From + "." + imported.Name; name == "starlette" && !strings.Contains(path, ".applications") || name == "aiohttp" && !strings.Contains(path, ".web") {
		return
	}
	if w.File.Framework == "" || name == "fastapi" {
		w.File.Framework = name
	}
}
