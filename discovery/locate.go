package discovery

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/catalog"
	"github.com/searchdocs/searchdocs/internal/ecosystem"
	"github.com/searchdocs/searchdocs/internal/importmap"
	"github.com/searchdocs/searchdocs/internal/text"
	"github.com/searchdocs/searchdocs/store"
)

// Locate finds where the wanted package lives. It looks in the import maps, the
// project, the catalog, the package's registry and at guessed addresses, and
// stops at the first that knows.
//
// If none does, the error is REPO_NOT_FOUND, with what was tried. A name that
// several ecosystems have is NEEDS_INPUT, with those as its candidates.
func (f *Finder) Locate(ctx context.Context, want Want) (Location, error) {
	want, err := f.checked(want)
	if err != nil || want.Package == "" {
		return Location{Want: want}, err
	}
	project, err := ecosystem.OpenProject(want.ProjectDir)
	if err != nil {
		return Location{}, err
	}
	s := &locator{Finder: f, Location: Location{Want: want}, project: project}
	if err := s.locate(ctx); err != nil {
		return Location{}, err
	}
	return s.Location, nil
}

// locator is one call of Locate.
type locator struct {
	*Finder
	Location
	project *ecosystem.Project
	// declared says that the project has the package, and listed that the catalog does.
	declared, listed bool
}

func (s *locator) tried(format string, args ...any) {
	if place := fmt.Sprintf(format, args...); !slices.Contains(s.Tried, place) {
		s.Tried = append(s.Tried, place)
	}
}

func (s *locator) locate(ctx context.Context) error {
	if err := s.askLocally(ctx); err != nil {
		return err
	}
	switch {
	case s.URL != "" || s.Repository.Named || s.Dir != "" || s.Fork.URL != "":
		return nil
	case s.Source == searchdocs.SourceGit && len(s.hints(s.Location, installedRelease(s.Location))) > 0:
		return nil
	case s.Source == searchdocs.SourceGit:
		return s.guess(ctx)
	case s.declared || s.listed:
		return nil
	case s.Source == searchdocs.SourceInstalled:
		return s.askInstalled()
	}
	err := s.askRegistries(ctx)
	switch {
	case err == nil || ctx.Err() != nil || hasCode(err, searchdocs.CodeNeedsInput):
		return err
	case s.Ecosystem != "" && s.isAuto() && (len(s.hints(s.Location, installedRelease(s.Location))) > 0 && !hasCode(err, searchdocs.CodeRepoNotFound) || s.askInstalled() == nil):
		return nil
	case !hasCode(err, searchdocs.CodeRepoNotFound, searchdocs.CodeToolMissing, searchdocs.CodeInvalidInput):
		return err
	case s.Source == searchdocs.SourceRegistry && !hasCode(err, searchdocs.CodeRepoNotFound):
		return err
	}
	return s.guess(ctx)
}

// askLocally asks the import maps, the project and the catalog. A name that one
// of them turns into another is looked for again.
func (s *locator) askLocally(ctx context.Context) error {
	for range 2 {
		asked := s.Package
		if err := s.askImportMaps(); err != nil {
			return err
		}
		if err := s.askProject(); err != nil {
			return err
		}
		if err := s.askCatalog(ctx); err != nil || s.Package == asked {
			return err
		}
	}
	return nil
}

func (s *locator) askImportMaps() error {
	if s.URL != "" || s.Repository.Named || !s.mayUse(searchdocs.SourceGit) {
		return nil
	}
	entry, from, trusted, err := s.lookUpImportMaps(s.ProjectDir, s.Package)
	if err != nil || from == "" {
		s.tried("the import map")
		return err
	}
	s.tried("%s", from)
	s.Repository = Repository{
		Ref: entry.Ref(), Folder: cmp.Or(entry.SearchPath, entry.Folder), SearchPath: entry.SearchPath, TagPrefix: entry.TagPrefix,
		Single: entry.Strategy == "single", Named: true, Trusted: trusted,
	}
	if s.Repository.URL, err = s.checkedURL(entry.URL, trusted); err != nil {
		failure := searchdocs.AsError(err, searchdocs.TypeInput)
		return searchdocs.Errorf(failure.Type, failure.Code, "%s: %q: %w", from, s.Package, err).WithHint("%s", failure.Hint)
	}
	return nil
}

// lookUpImportMaps also returns the entry's file, which is empty if there is none.
func (f *Finder) lookUpImportMaps(projectDir, name string) (_ importmap.Entry, file string, trusted bool, _ error) {
	maps, err := f.importMaps(projectDir)
	for i, m := range maps {
		if entry, ok := m.Lookup(name); ok {
			return entry, m.File, i == 0, nil
		}
	}
	return importmap.Entry{}, "", false, err
}

// importMaps returns the user's map, then the project's, which may have been
// written by anyone.
func (f *Finder) importMaps(projectDir string) ([]importmap.Map, error) {
	own, err := importmap.Read(f.config.ConfigDir)
	if err != nil {
		return nil, err
	}
	projects, err := importmap.ReadProject(projectDir)
	if err != nil {
		return nil, err
	}
	return []importmap.Map{own, projects}, nil
}

// Names lists the package names in the import maps that apply to a project.
func (f *Finder) Names(projectDir string) ([]string, error) {
	maps, err := f.importMaps(projectDir)
	var names []string
	for _, m := range maps {
		names = append(names, m.Names()...)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (s *locator) askProject() error {
	if s.declared || s.project.Dir == "" {
		return nil
	}
	s.tried("the project in %s", s.project.Dir)
	found := s.project.Find(s.Ecosystem, s.Package)
	if len(found) == 0 {
		return nil
	}
	var candidates []searchdocs.Candidate
	var versions []string
	for _, d := range found {
		candidates = withCandidate(candidates, d.Ecosystem, d.Package+" "+d.Version+", which the project uses")
		versions = append(versions, d.Version)
	}
	if len(candidates) > 1 {
		return s.whichEcosystem(candidates)
	}
	s.Ecosystem, s.declared = found[0].Ecosystem, true
	d := found[max(0, slices.IndexFunc(versions, func(v string) bool { return s.Version != "" && s.scheme().Admits(s.Version, v) }))]
	if len(found) > 1 && s.Version == "" && slices.ContainsFunc(versions, func(v string) bool { return v != d.Version }) {
		s.Location = s.warn("the project has %s at %s; name a version to read another than %s", d.Package, strings.Join(versions, ", "), d.Version)
	}
	if d.Version == "" || slices.ContainsFunc(s.project.Warnings, func(w string) bool { return strings.Contains(w, d.Name) }) {
		s.Warnings = append(s.Warnings, s.project.Warnings...)
	}
	s.adopt(d)
	return nil
}

// adopt takes over what the project says of a dependency.
func (s *locator) adopt(d ecosystem.Dependency) {
	s.Package, s.Locked, s.Dir, s.Unpublished = d.Package, d.Version, d.Dir, !d.Published()
	if d.Published() {
		s.Declared = d.Range
	}
	if d.Git.URL != "" {
		s.Fork = Repository{URL: withoutSecret(d.Git.URL), Ref: cmp.Or(d.Git.Commit, d.Git.Ref, "HEAD"), Folder: d.Git.Folder, Named: true}
	}
	if s.mayUse(searchdocs.SourceInstalled) && d.Dir == "" {
		s.Installed = findInstalled(s.project, s.Ecosystem, s.Package, s.Locked)
	}
	if s.Unpublished && !strings.HasPrefix(s.Installed.Dir, s.project.Dir) { // a shared cache holds the published one
		s.Installed = Installed{}
	}
}

func (s *locator) askCatalog(ctx context.Context) error {
	if s.URL != "" || s.Repository.URL != "" {
		return nil
	}
	s.tried("the catalog")
	entries := s.catalogEntries(ctx)
	var candidates []searchdocs.Candidate
	for _, entry := range entries {
		candidates = withCandidate(candidates, entry.Ecosystem, entry.Name+", from "+entry.URL)
	}
	if len(candidates) > 1 && slices.ContainsFunc(entries, func(e catalog.Entry) bool { return e.URL != entries[0].URL || s.Source != searchdocs.SourceGit }) {
		return s.whichEcosystem(candidates)
	} else if len(entries) == 0 {
		return nil
	}
	entry := entries[0]
	if !s.declared {
		s.Package, s.Ecosystem = entry.Name, entry.Ecosystem
	}
	s.listed = entry.Origin != store.CatalogLearned
	s.Repository = Repository{URL: entry.URL, Folder: entry.Folder, TagPrefix: entry.TagPrefix, Trusted: entry.Origin == store.CatalogUser}
	return nil
}

// catalogEntries returns the packages that the name could mean. A real name
// beats another name, and one of the project's ecosystems beats the rest.
func (s *locator) catalogEntries(ctx context.Context) []catalog.Entry {
	entries, err := s.catalog.Lookup(ctx, s.Ecosystem, s.Package)
	if err != nil {
		s.config.Logger.WarnContext(ctx, "cannot read the catalog", "error", err)
	}
	isReal := func(e catalog.Entry) bool {
		return strings.EqualFold(ecosystem.Normalize(e.Ecosystem, e.Name), ecosystem.Normalize(e.Ecosystem, s.Package))
	}
	isAlias := func(e catalog.Entry) bool {
		return slices.ContainsFunc(e.Aliases, func(alias string) bool { return store.CatalogKey(alias) == store.CatalogKey(s.Package) })
	}
	// With its ecosystem, a valid name is that package, whatever else is called so.
	literal := s.declared || s.Ecosystem != "" && ecosystem.CheckName(s.Ecosystem, s.Package) == nil
	entries = slices.DeleteFunc(entries, func(e catalog.Entry) bool {
		// What happened to be resolved before must not decide between ecosystems.
		learned := e.Origin == store.CatalogLearned && s.Ecosystem == "" && s.Source != searchdocs.SourceGit
		return learned || !isReal(e) && (literal || !isAlias(e))
	})
	entries = preferring(entries, func(e catalog.Entry) bool { return s.usesEcosystem(e.Ecosystem) })
	entries = preferring(entries, isReal)
	return preferring(entries, func(e catalog.Entry) bool { return e.Origin == store.CatalogUser })
}

func (s *locator) usesEcosystem(kind searchdocs.Ecosystem) bool {
	return slices.ContainsFunc(s.project.Dependencies, func(d ecosystem.Dependency) bool { return d.Ecosystem == kind })
}

// preferring returns the items that are better, or all if none is.
func preferring[T any](items []T, better func(T) bool) []T {
	if !slices.ContainsFunc(items, better) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !better(item) })
}

func withCandidate(candidates []searchdocs.Candidate, kind searchdocs.Ecosystem, description string) []searchdocs.Candidate {
	if slices.ContainsFunc(candidates, func(c searchdocs.Candidate) bool { return c.Value == string(kind) }) {
		return candidates
	}
	return append(candidates, searchdocs.Candidate{Value: string(kind), Description: description})
}

func (s *locator) whichEcosystem(candidates []searchdocs.Candidate) error {
	return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeNeedsInput, "%s is a package in several ecosystems. Which one is meant?", s.Package).
		WithHint("Name it, as in --ecosystem %s.", candidates[0].Value).
		WithDetails(searchdocs.Details{Candidates: candidates, Tried: s.Tried})
}

// notFound says what was tried, and how to say where the package is.
func (s *locator) notFound(ctx context.Context) error {
	var known []string
	for _, d := range s.project.Dependencies {
		known = append(known, d.Name)
	}
	entries, _ := s.catalog.List(ctx) // the seed comes even with an error
	for _, entry := range entries {
		if entry.Name != s.Package && (s.Ecosystem == "" || entry.Ecosystem == s.Ecosystem) {
			known = append(known, entry.Name)
		}
	}
	near := slices.DeleteFunc(text.Nearest(s.Package, known, 3), func(name string) bool { return name == s.Package })
	return noRepository(s.Location, near)
}

func noRepository(loc Location, near []string) error {
	name, _ := json.Marshal(loc.Package) // a string always marshals
	hint := fmt.Sprintf(`Name its repository with --url, or add it to %s: {"aliases": {%s: "https://github.com/OWNER/NAME"}}`, importmap.FileName, name)
	if len(near) > 0 {
		hint = "Did you mean " + strings.Join(near, " or ") + "? " + hint
	}
	return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeRepoNotFound, "no source of %s was found", loc.Package).
		WithHint("%s", hint).WithDetails(searchdocs.Details{Tried: loc.Tried, Available: near})
}
