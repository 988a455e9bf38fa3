package syntax

import (
	"strconv"
	"strings"
)

const (
	anyMethod = "ANY"
	// maxMounts ends the climb through routers that are mounted on each other.
	maxMounts = 32
)

// routeTable joins routes to their prefixes once the whole file is read, since
// a router is often mounted after its routes are added. Routers go by the keys
// that [builder.routerKey] gives.
type routeTable struct {
	routes []route
	mounts map[string]mount
	// prefixes holds what a router was made with, whatever it is mounted on.
	prefixes map[string]string
}

type route struct {
	Endpoint
	router string
}

type mount struct{ parent, prefix string }

func (t *routeTable) mount(child, parent, prefix string) {
	if t.mounts == nil {
		t.mounts = map[string]mount{}
	}
	if child != parent && child != "" {
		t.mounts[child] = mount{parent, prefix}
	}
}

func (t *routeTable) setPrefix(router, prefix string) {
	if t.prefixes == nil {
		t.prefixes = map[string]string{}
	}
	t.prefixes[router] = prefix
}

func (t *routeTable) endpoints() []Endpoint {
	var endpoints []Endpoint
	for _, r := range t.routes {
		router := r.router
		for range maxMounts {
			r.Path = joinRoute(t.prefixes[router], r.Path)
			m, ok := t.mounts[router]
			if function, _, isLocal := strings.Cut(router, "()"); !ok && isLocal {
				// A function's own router goes wherever the function is mounted.
				m, ok = t.mounts[function+"()"]
			}
			if !ok {
				break
			}
			router, r.Path = m.parent, joinRoute(m.prefix, r.Path)
		}
		if !strings.Contains(r.Path, "/") && r.Path != "*" {
			r.Path = "/" + r.Path
		}
		endpoints = append(endpoints, r.Endpoint)
	}
	return endpoints
}

func joinRoute(prefix, path string) string {
	switch {
	case prefix == "" || len(path) > maxSignatureBytes:
		return path
	case path == "" || path == "/":
		return "/" + strings.TrimPrefix(prefix, "/")
	}
	return strings.TrimSuffix("/"+strings.Trim(prefix, "/"), "/") + "/" + strings.TrimPrefix(path, "/")
}

// addRoute notes a route of the router with that key.
func (b *builder) addRoute(router string, e Endpoint, offset int) {
	e.Line, e.In = b.line(offset), b.in
	b.routes.routes = append(b.routes.routes, route{e, router})
}

// routerKey tells one variable from another of the same name: a local's key
// starts with its function's.
func (b *builder) routerKey(variable string) string {
	if bound, ok := b.lookup(variable); ok && !bound.declared {
		return functionKey(b.symbol(bound.in).Name) + variable + strconv.Itoa(bound.serial)
	}
	return variable
}

// functionKey stands for the routers that a function is given or makes.
func functionKey(name string) string { return LastName(name) + "()" }

// httpMethod returns the method that a function such as get or GET registers, if any.
func httpMethod(name string) string {
	switch method := strings.ToUpper(name); method {
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT":
		return method
	case "ALL", anyMethod:
		return anyMethod
	}
	return ""
}

// handlerName returns code if it is a name or a path of names.
func handlerName(code string) string {
	if len(code) > maxExprBytes || strings.ContainsAny(code, "({[|= \"'`\n") {
		return ""
	}
	return code
}

// maxAnnotationValues bounds the lists whose product is a method's routes.
const maxAnnotationValues = 8

func orElse(list []string, only string) []string {
	if len(list) == 0 {
		return []string{only}
	}
	return list[:min(len(list), maxAnnotationValues)]
}
