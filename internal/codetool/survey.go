package codetool

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/index"
	"github.com/searchdocs/searchdocs/internal/index/project"
	"github.com/searchdocs/searchdocs/internal/invalid"
	"github.com/searchdocs/searchdocs/internal/syntax"
	"github.com/searchdocs/searchdocs/internal/text"
	"github.com/searchdocs/searchdocs/tools"
)

const (
	defaultOutline = 200
	defaultSurvey  = 100
	defaultStatus  = 20
	summaryBytes   = 160
)

func surveyTools(open Opener) []tools.Tool {
	return []tools.Tool{
		define(open, "get_file_outline", "List what a file declares, with lines and signatures, or a document's headings. "+
			"Cheaper than reading the file.", fileOutline),
		define(open, "find_dead_code", "List the functions, methods, types and variables that nothing in use reaches. "+
			"Exports, entry points and tests count as in use.", findDeadCode),
		define(open, "find_endpoints", "List the HTTP routes of Express, Fastify, net/http, chi, gin, Flask, FastAPI, axum, Spring and ASP.NET.", findEndpoints),
		define(open, "index_files", "Bring the whole index up to date now, and say what that took. Other tools do so when they need to.", indexFiles),
		define(open, "get_status", "Describe the index: files by language, projects, files that were skipped or did not parse, "+
			"and the most central symbols. limit counts per list, 20 by default.", getStatus),
	}
}

type outlineArgs struct {
	Path string `json:"path" jsonschema:"Relative to the source's root"`
	common
}

type heading struct {
	Title     string `json:"title"`
	Level     int    `json:"level"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
}

type outlineResult struct {
	index.File
	Symbols   []declaration `json:"symbols"`
	Sections  []heading     `json:"sections,omitempty"`
	Imports   []string      `json:"imports,omitempty"`
	Truncated bool          `json:"truncated"`
}

func fileOutline(ctx context.Context, c *call, in outlineArgs) (out outlineResult, err error) {
	path, err := c.Tree().Clean(in.Path)
	if err == nil {
		_, err = c.Tree().Stat(path)
	}
	if err != nil {
		return out, err
	}
	err = c.Graph(ctx, index.Symbols, func(v *index.View) error {
		file, ok := v.File(path)
		if !ok {
			return invalid.Input("%s is a folder, a link or an ignored file, so it has no outline", path).WithHint("Use list_directory or file_read.")
		}
		out = outlineOf(v, file)
		var cutSymbols, cutSections bool
		out.Symbols, cutSymbols = firstOf(out.Symbols, in.limitOr(defaultOutline))
		out.Sections, cutSections = firstOf(out.Sections, in.limitOr(defaultOutline))
		out.Truncated = cutSymbols || cutSections
		return nil
	})
	return out, err
}

func outlineOf(v *index.View, file index.File) outlineResult {
	out, facts := outlineResult{File: file}, v.Facts(file.Path)
	for _, s := range v.Symbols(file.Path) {
		if !s.Flags.Has(syntax.Local | syntax.Option) {
			summary, _, _ := strings.Cut(s.Doc, "\n")
			d := declarationOf(s, text.Clip(summary, summaryBytes))
			d.File = ""
			out.Symbols = append(out.Symbols, d)
		}
	}
	for _, s := range facts.Sections {
		if s.Level > 0 {
			out.Sections = append(out.Sections, heading{s.Title, s.Level, s.StartLine, s.EndLine})
		}
	}
	imports := map[string]bool{}
	for _, imported := range facts.Imports {
		imports[imported.From] = true
	}
	out.Imports = slices.Sorted(maps.Keys(imports))
	return out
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
	err = c.Graph(ctx, index.Edges, func(v *index.View) error {
		var dead []symbolInfo
		for _, s := range v.DeadCode(c.Tree().ReadFile) {
			if wanted(s.File) {
				dead = append(dead, infoOf(s))
			}
		}
		out.Total = len(dead)
		out.Symbols, out.Truncated = firstOf(dead, in.limitOr(defaultSurvey))
		return nil
	})
	return out, err
}

type endpointArgs struct {
	Path   string `json:"path,omitempty" jsonschema:"Only this file or folder"`
	Route  string `json:"route,omitempty" jsonschema:"Only routes that hold this text"`
	Method string `json:"method,omitempty" jsonschema:"Only routes that answer this HTTP method"`
	common
}

func (in endpointArgs) admits(e syntax.Endpoint) bool {
	return strings.Contains(e.Path, in.Route) && (in.Method == "" || e.Method == "ANY" || strings.EqualFold(e.Method, in.Method))
}

type endpoint struct {
	Method    string      `json:"method"`
	Route     string      `json:"route"`
	Framework string      `json:"framework"`
	File      string      `json:"file"`
	Line      int         `json:"line"`
	Handler   *symbolInfo `json:"handler,omitempty" jsonschema:"Absent for an inline function"`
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
	err = c.Graph(ctx, index.Edges, func(v *index.View) error {
		var found []endpoint
		for _, file := range v.Files() {
			if !wanted(file.Path) || len(found) > limit {
				continue
			}
			for _, e := range v.Facts(file.Path).Endpoints {
				if in.admits(e) {
					found = append(found, endpoint{e.Method, e.Path, e.Framework, file.Path, e.Line, handlerOf(v, file.Path, e)})
				}
			}
		}
		out.Endpoints, out.Truncated = firstOf(found, limit)
		return nil
	})
	return out, err
}

// handlerOf finds the function that a route decorates, or else the one that it names.
func handlerOf(v *index.View, file string, e syntax.Endpoint) *symbolInfo {
	if e.Handler == "" {
		return nil
	}
	name, in := e.Handler[strings.LastIndexAny(e.Handler, ".:")+1:], v.FileSymbol(file)
	if e.In != syntax.None {
		if in = v.Symbols(file)[e.In]; in.Name == name {
			return new(infoOf(in))
		}
	}
	for _, edge := range v.Outgoing(in, index.References, index.Calls) {
		if edge.To.Name == name && edge.Line >= e.Line {
			return new(infoOf(edge.To))
		}
	}
	return &symbolInfo{Name: e.Handler}
}

// Indexed is the result of index_files.
type Indexed struct {
	Totals
	index.Stats
	Truncated bool     `json:"truncated"`
	Warnings  []string `json:"warnings,omitempty"`
}

// Totals counts what an index holds. Files includes those that were skipped.
type Totals struct {
	Files      int `json:"files"`
	Symbols    int `json:"symbols"`
	Skipped    int `json:"skipped"`
	WithErrors int `json:"withErrors"`
}

func (t *Totals) add(f index.File) {
	t.Files++
	t.Symbols += f.Symbols
	if f.Skipped != "" {
		t.Skipped++
	}
	if f.HasErrors {
		t.WithErrors++
	}
}

func indexFiles(ctx context.Context, c *call, _ struct{ common }) (out Indexed, err error) {
	ix, stats, err := c.Index(ctx)
	if err != nil {
		return out, err
	}
	err = ix.Read(ctx, index.Edges, func(v *index.View) error {
		out = Indexed{Stats: stats}
		for _, f := range v.Files() {
			out.add(f)
		}
		return nil
	})
	if err == nil {
		out.Warnings, err = c.PrepareSearch(ctx)
	}
	return out, err
}

type projectInfo struct {
	Kind     project.Kind `json:"kind"`
	Name     string       `json:"name,omitempty"`
	Manifest string       `json:"manifest"`
	Members  []string     `json:"members,omitempty" jsonschema:"The folders of a workspace"`
	Problem  string       `json:"problem,omitempty"`
}

type rankedSymbol struct {
	symbolInfo
	Rank float32 `json:"rank" jsonschema:"PageRank; the mean is 1"`
}

type statusResult struct {
	Totals
	Languages    map[syntax.Language]int `json:"languages" jsonschema:"Indexed files of each"`
	Projects     []projectInfo           `json:"projects"`
	SkippedFiles []index.File            `json:"skippedFiles"`
	ErrorFiles   []string                `json:"errorFiles" jsonschema:"Files of which a part did not parse"`
	TopSymbols   []rankedSymbol          `json:"topSymbols"`
	Truncated    bool                    `json:"truncated"`
}

func getStatus(ctx context.Context, c *call, in struct{ common }) (out statusResult, err error) {
	limit := in.limitOr(defaultStatus)
	err = c.Graph(ctx, index.Ranks, func(v *index.View) error {
		out = statusResult{Languages: map[syntax.Language]int{}, TopSymbols: []rankedSymbol{}}
		for _, f := range v.Files() {
			out.addFile(f)
		}
		for _, p := range v.Projects() {
			out.Projects = append(out.Projects, projectInfo{p.Kind, p.Name, p.Manifest, p.Members, p.Problem})
		}
		for _, s := range v.TopSymbols(limit) {
			out.TopSymbols = append(out.TopSymbols, rankedSymbol{infoOf(s.Symbol), s.Rank})
		}
		out.Truncated = max(len(out.Projects), out.Skipped, out.WithErrors) > limit
		out.Projects, _ = firstOf(out.Projects, limit)
		out.SkippedFiles, _ = firstOf(out.SkippedFiles, limit)
		out.ErrorFiles, _ = firstOf(out.ErrorFiles, limit)
		return nil
	})
	return out, err
}

func (s *statusResult) addFile(f index.File) {
	if s.add(f); f.Skipped != "" {
		s.SkippedFiles = append(s.SkippedFiles, f)
	} else {
		s.Languages[f.Language]++
	}
	if f.HasErrors {
		s.ErrorFiles = append(s.ErrorFiles, f.Path)
	}
}
