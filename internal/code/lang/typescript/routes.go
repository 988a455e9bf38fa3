package typescript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// frameworkOf returns the web framework that a module belongs to, if any.
func frameworkOf(module string) string {
	switch name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(module, "npm:"), "jsr:"), "/"); {
	case name == "express" || name == "fastify" || name == "hono" || name == "elysia" || name == "restify" || name == "polka":
		return name
	case name == "@hono":
		return "hono"
	case name == "@fastify" || name == "fastify-plugin":
		return "fastify"
	case name == "koa" || module == "@koa/router" || name == "koa-router":
		return "koa"
	case name == "@hapi":
		return "hapi"
	}
	return ""
}

func (w *walker) noteFramework(from string) {
	w.File.Framework = cmp.Or(w.File.Framework, frameworkOf(from))
}

// router is what a chain of calls such as app.route("/a").get(f).post(g) starts from.
type router struct {
	key, framework string
	// certain says that it is made by a framework or named like a router. Any other
	// value's get may be a cache's, so it counts only with a path that starts like one.
	certain bool
	// made says that the chain itself makes it.
	made bool
	// path is what the chain's route(path) gives its methods, and base what its basePath(path) does.
	path, base string
}

// routerOf follows a chain back to its start. The key is empty if that is no router.
func (w *walker) routerOf(n cst.Node) (r router) {
	for range extract.MaxMounts {
		function, arguments := n.Field("function"), n.Field("arguments")
		if function.Kind() != "member_expression" || jsnode.HelperName(n) == "Router" {
			break
		}
		if jsnode.HelperName(n) == "route" && extract.Count(arguments) == 1 && r.path == "" {
			r.path = w.path(arguments.First())
		} else if jsnode.HelperName(n) == "basePath" {
			r.base = extract.JoinRoute(w.path(arguments.First()), r.base)
		}
		n = function.First()
	}
	if maker := n.Field("constructor").Or(n.Field("function")); maker.Exists() {
		if module := jsnode.Name(jsnode.Required(maker.Field("object").Or(maker))); w.File.Framework != "" || module != "" {
			r.framework = frameworkOf(cmp.Or(module, w.ImportOf(maker.Text())))
		}
		if r.framework != "" {
			r.certain, r.made, w.File.Framework = true, true, cmp.Or(w.File.Framework, r.framework)
			if r.key = strconv.Itoa(n.Start()); w.Local {
				r.key = extract.FunctionKey(w.Symbol(w.In).Name) + r.key
			}
			w.Routes.SetPrefix(r.key, w.path(jsnode.Property(n.Field("arguments").First(), "prefix")))
		}
		return r
	}
	variable := extract.HandlerName(n.Text())
	name := strings.ToLower(model.LastName(variable))
	r.key = w.RouterKey(variable)
	r.framework = w.Routes.Framework(r.key)
	r.certain = r.framework != "" || name == "fastify" || extract.IsRouterName(name)
	if !r.certain && (w.File.Framework == "" || name == "axios" || name == "http" || name == "request" || strings.HasSuffix(name, "client")) {
		return router{}
	}
	if r.framework = cmp.Or(r.framework, w.File.Framework); name == "fastify" {
		r.framework = name
	}
	return r
}

// nameRouter makes a variable stand for the router that it is given.
func (w *walker) nameRouter(name, value cst.Node) {
	if value.Kind() != "new_expression" && value.Kind() != "call_expression" {
		return
	}
	r, variable := w.routerOf(value), w.RouterKey(name.Text())
	switch {
	case r.base != "":
		// What is later added to the variable goes under the base, and what the chain added is there already.
		if w.Routes.SetPrefix(variable, r.base); !r.made {
			w.Routes.Mount(variable, r.key, "")
		}
	case r.made:
		// The routes of the chain and of the variable share a prefix, and go wherever the variable is mounted.
		w.Routes.Rename(r.key, variable)
	default:
		return
	}
	w.Routes.SetFramework(variable, r.framework)
}

// routeCall notes what a method call does to a router. It reports whether it
// has visited the arguments.
func (w *walker) routeCall(call cst.Node) bool {
	name, arguments := call.Field("function").Last(), call.Field("arguments")
	verb, method := name.Text(), extract.HTTPMethod(name.Text())
	if method == "" && verb != "use" && verb != "route" && verb != "register" && verb != "on" {
		return false
	}
	r := w.routerOf(call.Field("function").First())
	if r.key == "" {
		return false
	}
	first, last := arguments.First(), arguments.Last()
	e := model.Endpoint{Method: method, Framework: r.framework, Handler: extract.HandlerName(jsnode.Property(last, "handler").Or(last).Text())}
	switch _, isString := jsnode.String(first); {
	case verb == "register":
		return w.plugin(r.key, arguments)
	case verb == "route" && first.Kind() == "object":
		w.routeOptions(r, e, first)
	case verb == "on":
		for _, method := range jsStrings(first) {
			if e.Method = extract.HTTPMethod(method); e.Method != "" && arguments.Nth(2).Exists() {
				w.addRoutes(r, e, arguments.Nth(1), name)
			}
		}
	case method == "":
		w.mount(r, first, last)
	case r.path != "" && !isString && last.Exists():
		e.Path = extract.JoinRoute(r.base, r.path)
		w.AddRoute(r.key, e, name.Start())
	case first != last:
		w.addRoutes(r, e, first, name)
	}
	return false
}

func (w *walker) addRoutes(r router, e model.Endpoint, paths, at cst.Node) {
	for _, path := range w.paths(paths) {
		if extract.HasAnyPrefix(path, "/", "*") || r.certain && extract.StartsUnknown(path) && !jsnode.IsFunction(paths) {
			e.Path = extract.JoinRoute(r.base, path)
			w.AddRoute(r.key, e, at.Start())
		}
	}
}

// namedLikePath tells the name of a prefix from that of a middleware.
var namedLikePath = text.Pattern(`^\$\{[\w.]*(?:(?i:prefix|path|base|url|route|root)|\b[A-Z_0-9]+)\}|\}.`)

// mount reads use(path, child) and Hono's route(path, child). The path is optional.
func (w *walker) mount(parent router, first, child cst.Node) {
	path := ""
	if kind := first.Kind(); first != child && kind != "call_expression" && !jsnode.IsFunction(first) {
		if path = extract.OrElse(w.paths(first), "")[0]; extract.StartsUnknown(path) && !namedLikePath().MatchString(path) {
			path = ""
		}
	}
	path = extract.JoinRoute(parent.base, path)
	switch {
	case jsnode.HelperName(child) == "routes" && child.Field("function").First().Kind() == "identifier": // Koa's
		w.Routes.Mount(w.RouterKey(child.Field("function").First().Text()), parent.key, path)
	case child.Kind() == "call_expression":
		w.Routes.Mount(extract.FunctionKey(jsnode.Name(child.Field("function"))), parent.key, path)
	case child.Kind() == "identifier" && (first != child || child.Parent().Prev().Last().Text() == "use"):
		w.Routes.Mount(w.RouterKey(child.Text()), parent.key, path)
	}
}

// routeOptions reads route({method, url, handler}).
func (w *walker) routeOptions(r router, e model.Endpoint, options cst.Node) {
	path := jsnode.Property(options, "url").Or(jsnode.Property(options, "path"))
	e.Handler = extract.HandlerName(jsnode.Property(options, "handler").Text())
	for _, method := range jsStrings(jsnode.Property(options, "method")) {
		if e.Method = extract.HTTPMethod(method); e.Method != "" {
			w.addRoutes(r, e, path, options)
		}
	}
}

// describedRoute reads the createRoute({method, path}) of Hono's OpenAPI support.
func (w *walker) describedRoute(call cst.Node) {
	if name := call.Field("function").Text(); name == "createRoute" && frameworkOf(w.ImportOf(name)) == "hono" {
		w.routeOptions(router{certain: true}, model.Endpoint{Framework: "hono"}, call.Field("arguments").First())
	}
}

// plugin reads Fastify's register(plugin, {prefix}).
func (w *walker) plugin(router string, arguments cst.Node) bool {
	plugin, options := arguments.First(), arguments.Nth(1)
	prefix := w.path(jsnode.Property(options, "prefix"))
	if !jsnode.IsFunction(plugin) {
		w.Routes.Mount(extract.FunctionKey(extract.HandlerName(plugin.Text())), router, prefix)
		return false
	}
	w.value(options)
	defer w.Leave(w.Block())
	w.Local = true
	w.signature(plugin, "", nil)
	if params := w.params(plugin); len(params) > 0 {
		w.Routes.Mount(w.RouterKey(params[0].Name), router, prefix)
	}
	w.body(plugin)
	return true
}
