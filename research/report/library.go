package report

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/report/internal/setting"
)

// librarySteps keeps an agent's reading of one library within a report's time.
const librarySteps = 4

// readLibrary asks the research machine, and makes a source of each file that it
// cites. Only the evidence is used, which that machine cut from the files.
func (m *Machine) readLibrary(ctx context.Context, r Request, library research.Request, question string) (haul, error) {
	library.Query, library.Untrusted = question, library.Untrusted || r.Untrusted
	library.ProjectDir, library.Ecosystem = cmp.Or(library.ProjectDir, r.ProjectDir), cmp.Or(library.Ecosystem, r.Ecosystem)
	library.Budget.Steps = min(librarySteps, m.shared.Budget.Steps)
	outcome := m.library.RunAll(ctx, []research.Request{library})[0]
	if outcome.Error != nil {
		return haul{}, outcome.Error
	}
	result := *outcome.Result
	label := result.Metadata.Label()
	h := haul{usage: result.Usage}
	for _, warning := range result.Warnings {
		h.limits = append(h.limits, label+": "+sentence(warning))
	}
	if len(result.Evidence) == 0 {
		return h, leftOut("the search of " + label + " found nothing on “" + question + "”")
	}
	h.limits = append(h.limits, caveats(result)...)
	settings, err := m.readSettings(ctx, library, result)
	if h.documents = settings; err != nil {
		h.limits = append(h.limits, label+": its defaults were not looked for: "+sentence(err.Error()))
	}
	for rank, e := range result.Evidence {
		what, _, _ := strings.Cut(e.Relevance, ": matches ") // less why the search ranked it
		h.documents = append(h.documents, document{
			Source: sourceOf(e, result.Sources[e.Source]), Lane: label, Relevance: 1 / float64(1+rank),
			Passages: []passage{{Text: e.Excerpt, Heading: what, Line: e.StartLine, Rank: rank}},
		})
	}
	return h, nil
}

// readSettings makes sources of the settings in the copy that gave result.
func (m *Machine) readSettings(ctx context.Context, library research.Request, result research.Result) (documents []document, _ error) {
	terms := topicTerms(library.Query)
	if library.Query == overview || len(terms) == 0 {
		return nil, nil
	}
	source, err := m.library.Fetch(ctx, library)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if got, want := source.Metadata, result.Metadata; got.Label() != want.Label() || got.Commit != want.Commit {
		return nil, leftOut("it changed while it was read")
	}
	files, err := tree.Open(source.Dir, source.Working)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	settings, err := setting.Find(ctx, files, terms)
	for rank, s := range settings {
		passages := []passage{{Text: s.Text, Heading: s.Block, Setting: s.Assignment, Line: s.Line, Rank: rank}}
		if doc := (passage{Text: s.Doc.Text, Heading: "Parameter `" + s.Name + "`", Explains: s.Name, Line: s.Doc.Line, Rank: rank}); doc.holds(doc.Text) {
			passages = append(passages, doc)
		}
		e := searchdocs.Evidence{File: s.File, URL: permalinkBeside(result.Evidence, s.File)}
		documents = append(documents, document{Source: sourceOf(e, result.Metadata), Lane: result.Metadata.Label(), Relevance: 1, Passages: passages})
	}
	return documents, err
}

// permalinkBeside returns the address of a file of the first source, if its evidence has one.
func permalinkBeside(evidence []searchdocs.Evidence, file string) string {
	escaped := func(file string) string { return (&url.URL{Path: file}).EscapedPath() }
	for _, e := range evidence {
		address, _, _ := strings.Cut(e.URL, "#")
		if root, found := strings.CutSuffix(address, "/"+escaped(e.File)); found && e.Source == 0 {
			return root + "/" + escaped(file)
		}
	}
	return ""
}

func sourceOf(e searchdocs.Evidence, library searchdocs.Metadata) Source {
	permalink, _, _ := strings.Cut(e.URL, "#")
	name := library.Label() + "/" + e.File
	return Source{URL: cmp.Or(permalink, name), Title: name, Authority: libraryAuthority, Kind: KindLibrary, Library: &library}
}

// caveats returns the notes that head an answer which no model wrote, such as
// that this version has no such feature.
func caveats(result research.Result) []string {
	if result.Usage.Steps > 0 {
		return nil
	}
	blocks := strings.Split(result.Findings, "\n\n")
	return blocks[:max(0, slices.IndexFunc(blocks, func(block string) bool { return strings.Contains(block, "```") }))]
}

func nameOf(library research.Request) string {
	return strings.TrimSuffix(cmp.Or(library.Package, library.URL, library.Dir)+"@"+cmp.Or(library.Version, library.Ref), "@")
}

// describeLibrary says which copy was read, and why that version.
func describeLibrary(m searchdocs.Metadata) string {
	origin := map[searchdocs.Origin]string{
		searchdocs.OriginInstalled: "the installed copy", searchdocs.OriginRegistry: "the published package",
		searchdocs.OriginDir: "a local folder", searchdocs.OriginGit: strings.TrimSpace(m.Repository + " " + m.Commit[:min(len(m.Commit), 12)]),
	}[m.Origin]
	why := map[searchdocs.VersionFrom]string{
		searchdocs.FromRequest: "the version asked for", searchdocs.FromProject: "the project's version",
		searchdocs.FromLatest: "the latest release", searchdocs.FromDefaultBranch: "the default branch",
	}[m.VersionFrom]
	return strings.Join(slices.DeleteFunc([]string{string(m.Ecosystem), why, "from " + origin}, func(s string) bool { return s == "" }), ", ")
}
