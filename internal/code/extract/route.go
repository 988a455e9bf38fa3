package extract

import (
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

const (
	AnyMethod = "ANY"
	// MaxMounts ends the climb through routers that are mounted on each other.
	MaxMounts = 32
)

// routeTable joins routes to their prefixes once the whole file is read, since
// a router is often mounted after its routes are added. Routers go by the keys
// that [builder.routerKey] gives.
type routeTable struct {
	Routes []route
	Mounts map[string]Mount
	// prefixes holds what a router was made with, whatever it is mounted on.
	prefixes map[string]string
}

type route struct {
	model.Endpoint
	router string
}

type Mount struct{ parent, prefix string }

func (t *routeTable) Mount(child, parent, prefix string) {
	if t.Mounts == nil {
		t.Mounts = map[string]Mount{}
	}
	if child != parent && child != "" {
		t.Mounts[child] = Mount{parent, prefix}
	}
}

func (t *routeTable) SetPrefix(router, prefix string) {
	if t.prefixes == nil {
		t.prefixes = map[string]string{}
	}
	t.prefixes[router] = prefix
}

func (t *routeTable) endpoints() []model.Endpoint {
	var endpoints []model.Endpoint
	for _, r := range t.Routes {
		router := r.router
		for range MaxMounts {
			r.Path = JoinRoute(t.prefixes[router], r.Path)
			m, ok := t.Mounts[router]
			if function, _, isLocal := strings.Cut(router, "()"); !ok && isLocal {
				// A function's own router goes wherever the function is mounted.
				m, ok = t.Mounts[function+"()"]
			}
			if !ok {
				break
			}
			router, r.Path = m.parent, JoinRoute(m.prefix, r.Path)
		}
		if !strings.Contains(r.Path, "/") && r.Path != "*" {
			r.Path = "/" + r.Path
		}
		endpoints = append(endpoints, r.Endpoint)
	}
	return endpoints
}

func JoinRoute(prefix, path string) string {
	switch {
	case prefix == "" || len(path) > MaxSignatureBytes:
		return path
	case path == "" || path == "/":
		return "/" + strings.TrimPrefix(prefix, "/")
	}
	return strings.TrimSuffix("/"+strings.Trim(prefix, "/"), "/") + "/" + strings.TrimPrefix(path, "/")
}

// AddRoute notes a route of the router with that key.
func (b *Builder) AddRoute(router string, e model.Endpoint, offset int) {
	e.Line, e.In = b.line(offset), b.In
	b.Routes.Routes = append(b.Routes.Routes, route{e, router})
}

// RouterKey tells one variable from another of the same name: a local's key
// starts with its function's.
func (b *Builder) RouterKey(variable string) string {
	if bound, ok := b.Lookup(variable); ok && !bound.Declared {
		return FunctionKey(b.Symbol(bound.In).Name) + variable + strconv.Itoa(bound.serial)
	}
	return variable
}

// FunctionKey stands for the routers that a function is given or makes.
func FunctionKey(name string) string { return model.LastName(name) + "()" }

// HttpMethod returns the method that a function such as get or GET registers, if any.
func HttpMethod(name string) string {
	switch method := strings.ToUpper(name); method {
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT":
		return method
	case "ALL", AnyMethod:
		return AnyMethod
	}
	return ""
}

// HandlerName returns code if it is a name or a path of names.
func HandlerName(code string) string {
	if len(code) > model.MaxExprBytes || strings.ContainsAny(code, "({[|= \"'`\n") {
		return ""
	}
	return code
}

// maxAnnotationValues bounds the lists whose product is a method's routes.
const maxAnnotationValues = 8

func OrElse(list []string, only string) []string {
	if len(list) == 0 {
		return []string{only}
	}
	return list[:min(len(list), maxAnnotationValues)]
}
