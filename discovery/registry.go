package discovery

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ecosystem"
)

func (w Want) registry() ecosystem.Registry {
	return ecosystem.Registry{ProjectDir: w.ProjectDir, NoGit: !w.mayUse(searchdocs.SourceGit)}
}

// releaseKey names a question about a package in the registry that applies.
func releaseKey(kind string, w Want, wish string) string {
	if exact, ok := w.scheme().Exact(wish); ok {
		wish = "=" + exact
	}
	return keyOf(kind, string(w.Ecosystem), ecosystem.Normalize(w.Ecosystem, w.Package), wish, registryScope(w))
}

// release returns the published version that wish means.
func (f *Finder) release(ctx context.Context, w Want, wish string) (ecosystem.Release, error) {
	if err := ecosystem.CheckName(w.Ecosystem, w.Package); err != nil {
		return ecosystem.Release{}, err
	}
	found, err := answer(ctx, f, question[ecosystem.Release]{
		key: releaseKey("release", w, wish), about: w.Package + "@" + wish,
		ask: func() (memo[ecosystem.Release], error) {
			f.config.Logger.DebugContext(ctx, "asking the registry", "ecosystem", w.Ecosystem, "package", w.Package, "wish", wish)
			release, err := w.registry().Resolve(ctx, w.Ecosystem, w.Package, wish)
			release = withoutSecrets(release)
			_, isExact := w.scheme().Exact(wish)
			if err == nil && (!isExact || release.Name != w.Package) { // for when it is asked for outright
				w.Package = release.Name
				remember(ctx, f, releaseKey("release", w, w.scheme().Pin(release.Version)), memo[ecosystem.Release]{Value: release})
			}
			return memo[ecosystem.Release]{Value: release, Moving: !isExact}, err
		},
	})
	if found.stale != "" {
		found.Value.Warnings = append(found.Value.Warnings, found.stale)
	}
	return found.Value, err
}

// described returns a release with what it says of its repository. That is free
// once the release was downloaded.
func (f *Finder) described(ctx context.Context, w Want, release ecosystem.Release) (ecosystem.Release, error) {
	if release.Described {
		return release, nil
	}
	w.Package = release.Name
	found, err := answer(ctx, f, question[ecosystem.Release]{
		key: releaseKey("described", w, w.scheme().Pin(release.Version)), about: release.Name + "@" + release.Version, optional: true,
		ask: func() (memo[ecosystem.Release], error) {
			full, err := w.registry().Describe(ctx, release)
			return memo[ecosystem.Release]{Value: withoutSecrets(full)}, err
		},
	})
	if err != nil {
		return release, err
	}
	return found.Value, nil
}

func withoutSecrets(release ecosystem.Release) ecosystem.Release {
	release.Repositories = slices.Clone(release.Repositories)
	for i, address := range release.Repositories {
		release.Repositories[i] = withoutSecret(address)
	}
	return release
}

// askRegistries finds the one ecosystem that publishes the name.
func (s *locator) askRegistries(ctx context.Context) error {
	kinds := []searchdocs.Ecosystem{s.Ecosystem}
	if s.Ecosystem == "" {
		kinds = ecosystem.Possible(s.Package)
	}
	if len(kinds) == 0 {
		return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeRepoNotFound, "%q is not a package's name in any ecosystem", s.Package)
	} else if len(kinds) == 1 {
		s.Ecosystem = kinds[0]
	}
	likely := preferring(kinds, s.usesEcosystem)
	found, err := s.publishers(ctx, likely)
	if len(likely) < len(kinds) && hasCode(err, searchdocs.CodeRepoNotFound) {
		found, err = s.publishers(ctx, slices.DeleteFunc(kinds, s.usesEcosystem))
	}
	if err != nil {
		return err
	} else if len(found) > 1 {
		return s.whichEcosystem(found)
	}
	s.Ecosystem = searchdocs.Ecosystem(found[0].Value)
	return s.askCatalog(ctx) // for what it has learned
}

// publishers asks several registries at once. Those that have the wished version
// count, or failing that, those that have the name.
func (s *locator) publishers(ctx context.Context, kinds []searchdocs.Ecosystem) ([]searchdocs.Candidate, error) {
	wish, _ := s.wish()
	parts := []string{s.Package, wish}
	for _, kind := range kinds {
		s.tried("the %s registry", kind)
		parts = append(parts, string(kind), registryScope(Want{Ecosystem: kind, ProjectDir: s.ProjectDir}))
	}
	if len(kinds) == 1 { // the release's own memo will do
		found, _, err := s.probeRegistries(ctx, kinds, wish)
		return found, err
	}
	found, err := answer(ctx, s.Finder, question[[]searchdocs.Candidate]{
		key: keyOf("publishers", parts...), about: s.Package,
		ask: func() (memo[[]searchdocs.Candidate], error) {
			found, certain, err := s.probeRegistries(ctx, kinds, wish)
			return memo[[]searchdocs.Candidate]{Value: found, Moving: !certain}, err
		},
	})
	return found.Value, err
}

func (s *locator) probeRegistries(ctx context.Context, kinds []searchdocs.Ecosystem, wish string) (found []searchdocs.Candidate, certain bool, err error) {
	releases, failures := make([]ecosystem.Release, len(kinds)), make([]error, len(kinds))
	var group sync.WaitGroup
	for i, kind := range kinds {
		want := s.Want
		want.Ecosystem = kind
		group.Go(func() { releases[i], failures[i] = s.release(ctx, want, wish) })
	}
	group.Wait()
	var withName []searchdocs.Candidate
	var absent, trouble error
	for i, failure := range failures {
		switch {
		case failure == nil:
			found = withCandidate(found, kinds[i], releases[i].Name+" "+releases[i].Version)
		case hasCode(failure, searchdocs.CodeVersionNotFound):
			withName = withCandidate(withName, kinds[i], s.Package+", though not at "+wish)
		case hasCode(failure, searchdocs.CodeRepoNotFound):
			absent = failure
		case hasCode(failure, searchdocs.CodeToolMissing):
			s.tried("the %s registry could not be asked: %v", kinds[i], failure)
			absent = cmp.Or(absent, failure)
		default:
			trouble = cmp.Or(trouble, failure)
		}
	}
	switch {
	case len(found) > 0:
		return found, len(found) == 1 && trouble == nil, nil
	case len(withName) > 0 && trouble == nil:
		return withName, false, nil
	}
	return nil, false, cmp.Or(trouble, absent)
}

// pinRelease pins a published package.
func pinRelease(loc Location, release ecosystem.Release, from searchdocs.VersionFrom) Pin {
	return Pin{
		Metadata: searchdocs.Metadata{
			Package: release.Name, Ecosystem: loc.Ecosystem, Version: release.Version, VersionFrom: from, Origin: searchdocs.OriginRegistry,
			Repository: cmp.Or(firstRepository(release.Repositories...), firstRepository(loc.Repository.URL)), Commit: wholeCommit(release.Commit),
		},
		Warnings: distinct(loc.Warnings, release.Warnings), ProjectDir: loc.ProjectDir, Digest: release.Digest, NoGit: loc.registry().NoGit,
	}
}

func wholeCommit(commit string) string {
	const whole = 40
	if len(commit) != whole {
		return ""
	}
	return commit
}

// fetchRelease downloads a published package, unless the cache has it.
func (f *Finder) fetchRelease(ctx context.Context, pin Pin) (*Source, error) {
	m := pin.Metadata
	want := Want{Package: m.Package, Ecosystem: m.Ecosystem, ProjectDir: pin.ProjectDir}
	if _, err := absolute(want.ProjectDir); err != nil { // the pin was made on another machine
		want.ProjectDir = ""
	}
	wish := want.scheme().Pin(m.Version)
	return f.snapshot(ctx, pin, releaseKey("registry", want, wish), func(ctx context.Context, dir string) ([]string, error) {
		if f.config.Offline {
			return nil, offline(m.Label())
		}
		registry := ecosystem.Registry{ProjectDir: want.ProjectDir, NoGit: pin.NoGit}
		got, err := registry.Download(ctx, ecosystem.Release{Ecosystem: m.Ecosystem, Name: m.Package, Version: m.Version, Digest: pin.Digest}, dir)
		if err != nil {
			return nil, err
		}
		remember(ctx, f, releaseKey("described", want, wish), memo[ecosystem.Release]{Value: withoutSecrets(got.Release)})
		f.learn(ctx, got.Release.Name, m.Ecosystem, Repository{URL: firstRepository(got.Release.Repositories...), Folder: got.Release.Folder})
		return got.Release.Warnings, nil
	})
}

func registryScope(Want) string { return "" }
