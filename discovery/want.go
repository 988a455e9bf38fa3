package discovery

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ecosystem/version"
	"github.com/searchdocs/searchdocs/internal/invalid"
	"github.com/searchdocs/searchdocs/internal/limit"
	"github.com/searchdocs/searchdocs/internal/repourl"
)

// maxNameBytes bounds a name, a wish or a ref.
const maxNameBytes = 1024

// checked returns want tidied, and with no secret in its URL.
func (f *Finder) checked(want Want) (Want, error) {
	for _, field := range []*string{&want.Package, &want.Version, &want.Ref} {
		if *field = strings.TrimSpace(*field); len(*field) > maxNameBytes {
			return want, limit.Exceeded(searchdocs.TypeInput, "a name or version", maxNameBytes, "bytes", "Give just the package's name and version.")
		} else if strings.ContainsFunc(*field, unicode.IsControl) {
			return want, invalid.Input("%q holds a control character", *field).WithHint("Give just the package's name and version.")
		}
	}
	want.URL = strings.TrimSpace(want.URL)
	modes := []searchdocs.SourceMode{"", searchdocs.SourceAuto, searchdocs.SourceInstalled, searchdocs.SourceGit, searchdocs.SourceRegistry}
	switch {
	case want.Package == "" && want.URL == "":
		return want, invalid.Input("no package is named").WithHint("Name a package, or a repository with --url.")
	case want.Ecosystem != "" && !slices.Contains(searchdocs.Ecosystems(), want.Ecosystem):
		return want, invalid.Input("%q is not an ecosystem", want.Ecosystem).WithHint("Use one of %v.", searchdocs.Ecosystems())
	case !slices.Contains(modes, want.Source):
		return want, invalid.Input("%q is not a source", want.Source).WithHint("Use one of %v.", modes[1:])
	case !want.mayUse(searchdocs.SourceGit) && want.namesGit():
		return want, invalid.Input("a URL, a ref or a path means git, but the source is %s", want.Source).WithHint("Leave out --source, or --url, --ref and --path.")
	}
	var err error
	if want.SearchPaths, err = tidyFolders(want.SearchPaths); err != nil || want.URL == "" {
		return want, err
	}
	want.URL, err = f.checkedURL(want.URL, !want.Untrusted)
	return want, err
}

func tidyFolders(spelled []string) (folders []string, err error) {
	for _, s := range spelled {
		folder, err := repourl.Folder(s)
		if err != nil {
			return nil, err
		}
		if folder = cmp.Or(folder, "."); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

// checkedURL returns an address that may be contacted and saved: any password
// in it stays behind, in memory.
func (f *Finder) checkedURL(address string, trusted bool) (string, error) {
	if dir, ok := repourl.LocalPath(address); ok && trusted {
		return absolute(dir)
	}
	repo, err := repourl.Parse(address)
	if err == nil {
		err = f.git.Allow.Check(repo, trusted)
	}
	if err != nil || repo.Secret == nil {
		return address, err
	}
	f.git.Remember(repo)
	return repo.Spelled(), nil
}

func (w Want) mayUse(mode searchdocs.SourceMode) bool { return w.isAuto() || w.Source == mode }

func (w Want) isAuto() bool { return w.Source == "" || w.Source == searchdocs.SourceAuto }

func (w Want) namesGit() bool { return w.URL != "" || w.Ref != "" || len(w.SearchPaths) > 0 }

func (w Want) scheme() version.Scheme { return version.For(w.Ecosystem) }

// followsProject reports whether the request leaves the choice to the project:
// it names no version, or a range that admits the project's.
func (l Location) followsProject() bool {
	return l.Ref == "" && (l.Version == "" || !version.IsLatest(l.Version) && l.scheme().Admits(l.Version, l.Locked))
}

// wish returns what is to be resolved, and what decided it.
func (l Location) wish() (string, searchdocs.VersionFrom) {
	_, isExact := l.scheme().Exact(l.Version)
	switch {
	case l.Settled != "":
		return l.scheme().Pin(l.Settled), l.SettledFrom
	case l.Locked != "" && l.followsProject() && isExact:
		return l.scheme().Pin(l.Locked), searchdocs.FromRequest
	case l.Locked != "" && l.followsProject():
		return l.scheme().Pin(l.Locked), searchdocs.FromProject
	case l.Version == "" && !version.IsLatest(l.Declared):
		return l.Declared, searchdocs.FromProject
	case version.IsLatest(l.Version):
		return "latest", searchdocs.FromLatest
	}
	return l.Version, searchdocs.FromRequest
}
