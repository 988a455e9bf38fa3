package python

import (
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

func pyPrefix(arguments cst.Node) (string, bool) {
	return pyString(keywordArgument(arguments, "prefix").Or(keywordArgument(arguments, "url_prefix")))
}

// nameRouter reads "router = APIRouter(prefix=...)" and "bp = Blueprint(..., url_prefix=...)".
func (w *walker) nameRouter(name, value cst.Node) {
	if prefix, ok := pyPrefix(value.Field("arguments")); ok {
		w.Routes.SetPrefix(w.RouterKey(name.Text()), prefix)
	}
}

// mountCall reads the methods that mount a router or add a route without a decorator.
func (w *walker) mountCall(function, arguments cst.Node) {
	switch name := function.Field("attribute").Text(); name {
	case "include_router", "register_blueprint":
		child := w.RouterKey(arguments.First().Text())
		prefix, ok := pyPrefix(arguments)
		if ok && name == "register_blueprint" {
			w.Routes.SetPrefix(child, "") // Flask replaces the blueprint's own prefix
		}
		w.Routes.Mount(child, w.RouterKey(function.First().Text()), prefix)
	case "add_url_rule":
		w.addRoutes(function, arguments, "", extract.HandlerName(keywordArgument(arguments, "view_func").Or(arguments.Nth(2)).Text()))
	case "add_api_route":
		w.addRoutes(function, arguments, "", extract.HandlerName(keywordArgument(arguments, "endpoint").Or(arguments.Nth(1)).Text()))
	}
}

// route reads a decorator such as app.get("/a") or bp.route("/a", methods=["POST"]).
func (w *walker) route(decorator cst.Node, handler string) {
	function := decorator.Field("function")
	switch name := function.Field("attribute").Text(); {
	case name == "route" || name == "api_route":
		w.addRoutes(function, decorator.Field("arguments"), "", handler)
	case name == "websocket":
		w.addRoutes(function, decorator.Field("arguments"), "WEBSOCKET", handler)
	case extract.HttpMethod(name) != "" && model.LastName(function.First().Text()) != "mock":
		w.addRoutes(function, decorator.Field("arguments"), extract.HttpMethod(name), handler)
	}
}

func (w *walker) addRoutes(function, arguments cst.Node, method, handler string) {
	path, ok := pyString(keywordArgument(arguments, "path").Or(keywordArgument(arguments, "rule")).Or(arguments.First()))
	if !ok || path != "" && path[0] != '/' {
		return
	}
	var methods []string
	for n := range keywordArgument(arguments, "methods").Children() {
		if name, _ := pyString(n); extract.HttpMethod(name) != "" {
			methods = append(methods, extract.HttpMethod(name))
		}
	}
	if method != "" {
		methods = []string{method}
	} else if len(methods) == 0 {
		methods = []string{"GET"}
	}
	e := model.Endpoint{Path: path, Handler: handler, Framework: w.frameworkOf(function.Field("attribute").Text())}
	for _, e.Method = range methods {
		w.AddRoute(w.RouterKey(function.First().Text()), e, function.Start())
	}
}

func (w *walker) noteFramework(module string) {
	switch name, _, _ := strings.Cut(module, "."); name {
	case "fastapi", "flask", "aiohttp", "sanic", "quart":
		if w.framework == "" || name == "fastapi" {
			w.framework = name
		}
	}
}

// frameworkOf goes by the imports or, where the router comes from another file, by the method's name.
func (w *walker) frameworkOf(method string) string {
	switch {
	case w.framework != "":
		return w.framework
	case method == "route" || method == "add_url_rule":
		return "flask"
	}
	return "fastapi"
}
