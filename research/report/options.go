package report

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/invalid"
	"github.com/searchdocs/searchdocs/internal/limit"
	"github.com/searchdocs/searchdocs/internal/web"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/websearch"
)

// AnyLanguage turns the language filter off.
const AnyLanguage = "any"

// Options configure a [Machine]. The zero value works, and searches no web. The
// store, memory, events, logger, budget, allowed hosts and Offline are the
// research machine's.
type Options struct {
	// Model plays the four roles. The default is the research machine's.
	Model llms.Model
	// Search are the services that each query goes to.
	Search []websearch.Searcher
	// Deny are domains that are never read, with those under them.
	Deny []string
	// Language is that of the pages to take from a search, "en" by default.
	Language string
	// Bounds bound each run.
	Bounds Bounds
}

// Bounds bound a run. A zero field takes the machine's value, or the default.
type Bounds struct {
	// Depth is the most rounds of searching, 2 by default.
	Depth int `json:"depth"`
	// Breadth is the most queries in a round, 4 by default.
	Breadth int `json:"breadth"`
	// Sources is the most sources to take, 12 by default.
	Sources int `json:"sources"`
	// Parallel is how many searches or reads run at once, 5 by default.
	Parallel int `json:"parallel"`
	// Retries is how often a search or page is tried again: 2 by default, and never if negative.
	Retries int `json:"retries"`
	// Fetch bounds one try at a search or page, 20 seconds by default.
	Fetch time.Duration `json:"fetch"`
	// Time bounds the run, which then writes from what it has. The default is the
	// research machine's budget, or 120 seconds.
	Time time.Duration `json:"time"`
}

func (b Bounds) or(o Bounds) Bounds {
	return Bounds{
		cmp.Or(b.Depth, o.Depth), cmp.Or(b.Breadth, o.Breadth), cmp.Or(b.Sources, o.Sources), cmp.Or(b.Parallel, o.Parallel),
		cmp.Or(b.Retries, o.Retries), cmp.Or(b.Fetch, o.Fetch), cmp.Or(b.Time, o.Time),
	}
}

// DefaultBounds returns the bounds that hold where none are set.
func DefaultBounds() Bounds {
	return Bounds{Depth: 2, Breadth: 4, Sources: 12, Parallel: 5, Retries: 2, Fetch: 20 * time.Second, Time: 2 * time.Minute}
}

func (b Bounds) check() error {
	switch {
	case min(b.Depth, b.Breadth, b.Sources, b.Parallel) < 0 || b.Fetch < 0 || b.Time < 0:
		return invalid.Input("a bound of the report is negative").WithHint("Give a positive one, or zero for the default.")
	case b.Depth > limit.ReportDepth:
		return limit.Exceeded(searchdocs.TypeInput, "the depth", limit.ReportDepth, "rounds", "Lower it.")
	case b.Breadth > limit.ReportBreadth:
		return limit.Exceeded(searchdocs.TypeInput, "the breadth", limit.ReportBreadth, "queries", "Lower it.")
	case b.Sources > limit.ReportInputs:
		return limit.Exceeded(searchdocs.TypeInput, "the number of sources", limit.ReportInputs, "sources", "Lower it.")
	}
	return nil
}

func (b Bounds) attempts() web.Attempts { return web.Attempts{Timeout: b.Fetch, Retries: b.Retries} }

// Request asks for one report. Only Topic is needed.
type Request struct {
	Topic string `json:"topic"`
	// URLs are pages to read, and Files local documents: HTML, Markdown, text or PDF.
	URLs  []string `json:"urls,omitempty"`
	Files []string `json:"files,omitempty"`
	// Libraries are the sources to read, as from [research.ParseSpec]. The default
	// is those that Topic names.
	Libraries []research.Request `json:"libraries,omitempty"`
	// Ecosystem and ProjectDir settle the libraries that Topic names.
	Ecosystem  searchdocs.Ecosystem `json:"ecosystem,omitempty"`
	ProjectDir string               `json:"projectDir,omitempty"`
	// Untrusted marks a request from a model or a remote client. It may name no
	// file, and its repositories must be on allowed hosts.
	Untrusted bool   `json:"untrusted,omitempty"`
	Bounds    Bounds `json:"bounds"`
	// OnEvent receives this run's events.
	OnEvent func(research.Event) `json:"-"`
}

// complete checks a request and pins its paths down, as a run may be resumed from anywhere.
func (r Request) complete(bounds Bounds) (Request, error) {
	r.Topic, r.Bounds = strings.TrimSpace(strings.TrimPrefix(r.Topic, "\ufeff")), r.Bounds.or(bounds)
	if err := cmp.Or(r.check(), r.Bounds.check()); err != nil {
		return r, err
	}
	r.Files, r.Libraries = slices.Clone(r.Files), slices.Clone(r.Libraries)
	paths := []*string{&r.ProjectDir}
	for i, file := range r.Files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return r, searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeFileNotFound, "there is no file %s", file).WithHint("Give a document's path.")
		}
		paths = append(paths, &r.Files[i])
	}
	for i, library := range r.Libraries {
		if login, _, found := strings.Cut(library.URL, "@"); found && strings.Count(login, ":") > 1 {
			return r, invalid.Input("a repository's URL holds a password").WithHint("Leave it out, and use a token variable or git's credential helper.")
		}
		paths = append(paths, &r.Libraries[i].Dir, &r.Libraries[i].ProjectDir)
	}
	for _, path := range paths {
		if abs, err := filepath.Abs(*path); err == nil && *path != "" {
			*path = abs
		}
	}
	return r, nil
}

func (r Request) check() error {
	switch {
	case r.Topic == "":
		return invalid.Input("the topic is empty").WithHint(`Give one, such as "compare retry handling in axios, got and ky".`)
	case len(r.Topic) > limit.QuestionBytes:
		return limit.Exceeded(searchdocs.TypeInput, "the topic", limit.QuestionBytes, "bytes", "Give long text as a file.")
	case len(r.URLs)+len(r.Files)+len(r.Libraries) > limit.ReportInputs:
		return limit.Exceeded(searchdocs.TypeInput, "the list of URLs, files and libraries", limit.ReportInputs, "entries", "Split the topic.")
	case r.Untrusted && len(r.Files) > 0:
		return invalid.Input("an untrusted request may read no file").WithHint("Give public URLs or libraries.")
	}
	for _, address := range r.URLs {
		if _, err := web.ParseURL(address); err != nil {
			return err
		}
	}
	return nil
}
