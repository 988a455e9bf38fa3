package discovery

import (
	"cmp"
	"slices"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/catalog/importmap"
)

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
	s.Repository = repoHint{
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

// MappedNames lists the package names in the import maps that apply to a project.
func (f *Finder) MappedNames(projectDir string) ([]string, error) {
	maps, err := f.importMaps(projectDir)
	var names []string
	for _, m := range maps {
		names = append(names, m.Names()...)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
