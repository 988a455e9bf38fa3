package typescript

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func (w *walker) noteFramework(from string) {
	switch from {
	case "express", "fastify", "hono":
		w.framework = from
	case "fastify-plugin":
		w.framework = "fastify"
	case "@koa/router", "koa-router":
		w.framework = "koa"
	}
}

// frameworkOf names the framework of a router. A file that is handed its router
// imports none, and then only the usual names are trusted.
func (w *walker) frameworkOf(router string) string {
	switch name := strings.ToLower(model.LastName(router)); {
	case name == "fastify":
		return name
	case name == "app" || strings.HasSuffix(name, "router"):
		return cmp.Or(w.framework, "express")
	case name == "axios" || name == "http" || name == "request" || strings.HasSuffix(name, "client"):
		return ""
	}
	return w.framework
}

// chainStart follows "app.route('/a').get(f).post(g)" back to app and the path.
func chainStart(n cst.Node) (router cst.Node, path string) {
	for range extract.MaxMounts {
		function := n.Field("function")
		if function.Kind() != "member_expression" || jsnode.HelperName(n) == "Router" {
			break
		}
		if jsnode.HelperName(n) == "route" {
			path, _ = jsnode.String(n.Field("arguments").First())
		}
		n = function.First()
	}
	return n, path
}

// nameRouter mounts a variable on the prefix that its router is made with.
func (w *walker) nameRouter(name, value cst.Node) {
	if w.framework == "" || value.Kind() != "new_expression" {
		return
	}
	if prefix, ok := jsnode.String(jsnode.Property(value.Field("arguments").First(), "prefix")); ok {
		w.Routes.SetPrefix(w.RouterKey(name.Text()), prefix)
	}
}

// routeCall notes what a method call does to a router. It reports whether it
// has visited the arguments.
func (w *walker) routeCall(call cst.Node) bool {
	name, arguments := call.Field("function").Last(), call.Field("arguments")
	method := extract.HttpMethod(name.Text())
	if method == "" && name.Text() != "use" && name.Text() != "route" && name.Text() != "register" {
		return false
	}
	start, chained := chainStart(call.Field("function").First())
	variable := extract.HandlerName(start.Text())
	e := model.Endpoint{Method: method, Framework: w.frameworkOf(variable)}
	if e.Framework == "" || variable == "" {
		return false
	}
	router, first, last := w.RouterKey(variable), arguments.First(), arguments.Last()
	path, hasPath := jsnode.String(first)
	switch {
	case name.Text() == "register":
		return w.plugin(router, arguments)
	case name.Text() == "route" && first.Kind() == "object":
		w.routeOptions(router, e, first)
	case method == "":
		if last.Kind() == "call_expression" {
			w.Routes.Mount(extract.FunctionKey(jsnode.Name(last.Field("function"))), router, path)
		} else if last.Kind() == "identifier" {
			w.Routes.Mount(w.RouterKey(last.Text()), router, path)
		}
	case chained != "" && !hasPath && last.Exists():
		e.Path, e.Handler = chained, extract.HandlerName(last.Text())
		w.AddRoute(router, e, name.Start())
	case first != last:
		e.Handler = extract.HandlerName(jsnode.Property(last, "handler").Or(last).Text())
		for _, e.Path = range jsStrings(first) {
			if extract.HasAnyPrefix(e.Path, "/", "*") {
				w.AddRoute(router, e, name.Start())
			}
		}
	}
	return false
}

// jsStrings reads a string, or an array of them.
func jsStrings(n cst.Node) (all []string) {
	if s, ok := jsnode.String(n); ok {
		return []string{s}
	}
	for element := range n.Children() {
		if s, ok := jsnode.String(element); ok && n.Kind() == "array" {
			all = append(all, s)
		}
	}
	return all
}

// routeOptions reads Fastify's route({method, url, handler}).
func (w *walker) routeOptions(router string, e model.Endpoint, options cst.Node) {
	path, ok := jsnode.String(jsnode.Property(options, "url").Or(jsnode.Property(options, "path")))
	e.Path, e.Handler = path, extract.HandlerName(jsnode.Property(options, "handler").Text())
	for _, method := range jsStrings(jsnode.Property(options, "method")) {
		if e.Method = extract.HttpMethod(method); ok && e.Method != "" {
			w.AddRoute(router, e, options.Start())
		}
	}
}

// plugin reads Fastify's register(plugin, {prefix}).
func (w *walker) plugin(router string, arguments cst.Node) bool {
	plugin, options := arguments.First(), arguments.Nth(1)
	prefix, _ := jsnode.String(jsnode.Property(options, "prefix"))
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
