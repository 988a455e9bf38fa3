package extract

import (
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

const (
	// AnyMethod is the method of a route that answers all.
	AnyMethod = "ANY"
	// MaxMounts ends the climb through routers that are mounted on each other.
	MaxMounts = 32
)

// routeTable joins routes to their prefixes once the whole file is read, since
// a router is often mounted after its routes are added. Routers go by the keys
// that [Builder.RouterKey] gives.
type routeTable struct {
	Routes []route
	Mounts map[string]Mount
	// prefixes holds what a router was made with, whatever it is mounted on.
	prefixes map[string]string
	// frameworks holds the routers that the file makes itself, with what makes them.
	frameworks map[string]string
}

type route struct {
	model.Endpoint
	router string
}

// Mount places a router under a prefix of another.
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

// Rename gives a router that was just made the key of its variable.
func (t *routeTable) Rename(made, variable string) {
	t.SetPrefix(variable, t.prefixes[made])
	t.SetPrefix(made, "")
	t.Mount(made, variable, "")
}

// SetFramework notes which framework makes a router.
func (t *routeTable) SetFramework(router, framework string) {
	if t.frameworks == nil {
		t.frameworks = map[string]string{}
	}
	t.frameworks[router] = framework
}

// Framework returns what [routeTable.SetFramework] was told of a router.
func (t *routeTable) Framework(router string) string { return t.frameworks[router] }

// ImportOf returns the module that the first name of a dotted path is imported from, if any.
func (b *Builder) ImportOf(path string) string {
	name, _, _ := strings.Cut(path, ".")
	for _, imported := range b.File.Imports {
		if imported.Local == name {
			return imported.From
		}
	}
	return ""
}

func (t *routeTable) endpoints() []model.Endpoint {
	var endpoints []model.Endpoint
	for _, r := range t.Routes {
		router := r.router
		for range MaxMounts {
			r.Path = JoinRoute(t.prefixes[router], r.Path)
			m, ok := t.Mounts[router]
			if function, _, isLocal := strings.Cut(router, "()"); !ok && isLocal && function != "" {
				// A function's own router goes wherever the function is mounted.
				m, ok = t.Mounts[function+"()"]
			}
			if !ok {
				break
			}
			router, r.Path = m.parent, JoinRoute(m.prefix, r.Path)
		}
		if !strings.Contains(r.Path, "/") && r.Path != "*" && !StartsUnknown(r.Path) {
			r.Path = "/" + r.Path
		}
		r.Unresolved = strings.Contains(r.Path, unknownMark)
		endpoints = append(endpoints, r.Endpoint)
	}
	return endpoints
}

// JoinRoute puts a path under a prefix. It adds no slash before an unknown part, which may have its own.
func JoinRoute(prefix, path string) string {
	if prefix == "" || len(path) > MaxSignatureBytes {
		return path
	}
	if !StartsUnknown(prefix) {
		prefix = "/" + strings.TrimPrefix(prefix, "/")
	}
	switch {
	case path == "" || path == "/":
		return prefix
	case StartsUnknown(path):
		return strings.TrimRight(prefix, "/") + path
	}
	return strings.TrimRight(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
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

// HTTPMethod returns the method that a function such as get or GET registers, if any.
func HTTPMethod(name string) string {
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

// OrElse returns the start of a list or, if it is empty, only one value.
func OrElse(list []string, only string) []string {
	if len(list) == 0 {
		return []string{only}
	}
	return list[:min(len(list), maxAnnotationValues)]
}
