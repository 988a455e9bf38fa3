package codetool

import (
	"cmp"
	"context"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/dependency"
	"github.com/searchdocs/searchdocs/internal/code/graph"
	"github.com/searchdocs/searchdocs/internal/code/index"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/tools"
)

const defaultSurvey = 100

func surveyTools(open Opener) []tools.Tool {
	return []tools.Tool{
		define(open, "find_dead_code", "List the functions, methods, types and variables that nothing in use reaches. "+
			"A library's exports, entry points and tests count as in use.", findDeadCode),
		define(open, "find_endpoints", "List the HTTP routes of Express, Fastify, Hono, NestJS, Next.js, net/http, chi, gin, Flask, FastAPI, axum, Spring, ASP.NET and others.", findEndpoints),
	}
}

type folderArgs struct {
	Path string `json:"path,omitempty" jsonschema:"Only this file or folder"`
	common
}

type deadResult struct {
	Symbols   []symbolInfo `json:"symbols"`
	Total     int          `json:"total"`
	Truncated bool         `json:"truncated"`
}

func findDeadCode(ctx context.Context, c *call, in folderArgs) (out deadResult, err error) {
	wanted, err := c.under(in.Path)
	if err != nil {
		return out, err
	}
	all, err := c.DeadCode(ctx)
	var dead []symbolInfo
	for _, s := range all {
		if wanted(s.File) {
			dead = append(dead, infoOf(s))
		}
	}
	out.Total = len(dead)
	out.Symbols, out.Truncated = firstOf(dead, in.limitOr(defaultSurvey))
	return out, err
}

type endpointArgs struct {
	Path   string `json:"path,omitempty" jsonschema:"Only this file or folder"`
	Route  string `json:"route,omitempty" jsonschema:"Only routes that hold this text"`
	Method string `json:"method,omitempty" jsonschema:"Only routes that answer this HTTP method"`
	common
}

func (in endpointArgs) admits(e model.Endpoint) bool {
	return strings.Contains(e.Path, in.Route) && (in.Method == "" || e.Method == "ANY" || strings.EqualFold(e.Method, in.Method))
}

type endpoint struct {
	Method     string      `json:"method"`
	Route      string      `json:"route"`
	Unresolved bool        `json:"unresolved,omitempty" jsonschema:"The route holds code whose value is not known, as ${code}"`
	Framework  string      `json:"framework"`
	File       string      `json:"file"`
	Line       int         `json:"line"`
	Handler    *symbolInfo `json:"handler,omitempty" jsonschema:"Absent for an inline function"`
}

type endpointsResult struct {
	Endpoints []endpoint `json:"endpoints"`
	Truncated bool       `json:"truncated"`
}

func findEndpoints(ctx context.Context, c *call, in endpointArgs) (out endpointsResult, err error) {
	wanted, err := c.under(in.Path)
	if err != nil {
		return out, err
	}
	limit := in.limitOr(defaultSurvey)
	err = c.IndexedGraph(dependency.WithoutDownloads(ctx), func(g *graph.Graph, v *index.View) error {
		var found []endpoint
		for _, file := range v.Files() {
			if !wanted(file.Path) || len(found) > limit {
				continue
			}
			for _, e := range g.Endpoints(file.Path, v.Facts(file.Path)) {
				if in.admits(e) {
					found = append(found, endpoint{e.Method, e.Path, e.Unresolved, cmp.Or(e.Framework, "unknown"), file.Path, e.Line, codeGraph{g, v}.handlerOf(file.Path, e)})
				}
			}
		}
		out.Endpoints, out.Truncated = firstOf(found, limit)
		return nil
	})
	return out, err
}

// handlerOf finds the function that a route decorates, or else the one that it names.
func (g codeGraph) handlerOf(file string, e model.Endpoint) *symbolInfo {
	if e.Handler == "" {
		return nil
	}
	name, in := e.Handler[strings.LastIndexAny(e.Handler, ".:")+1:], g.File(file).Symbol(model.None)
	if symbols := g.Symbols(file); 0 <= e.In && e.In < len(symbols) {
		if in = symbols[e.In]; in.Name == name {
			return new(g.infoOf(in))
		}
	}
	for _, edge := range g.Outgoing(in, model.References, model.Calls) {
		if edge.To.Name == name && edge.Line >= e.Line {
			return new(g.infoOf(edge.To))
		}
	}
	return &symbolInfo{Name: e.Handler}
}
