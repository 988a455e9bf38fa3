package maven

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/archive"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// versions asks for the newest release, for which mvn must download the list. It
// stops at the first repository that has a stable one.
func versions(ctx context.Context, c *dep.Client, name, _ string) (dep.Listing, error) {
	s, err := newSession(ctx, c, name)
	if err != nil {
		return dep.Listing{}, err
	}
	listing := dep.Listing{Name: name}
	for _, stage := range s.stages(false) {
		found, err := s.get(ctx, stage, name, "RELEASE:pom")
		if err != nil {
			return dep.Listing{}, err
		}
		listed, err := s.listed(stage, name)
		if err == nil && found && len(listed) == 0 {
			err = dep.Unreadable("mvn", name, "it left no list of versions in "+s.local.dir(name))
		}
		if err != nil {
			return dep.Listing{}, err
		}
		listing.Versions = append(listing.Versions, listed...)
		if slices.ContainsFunc(listed, func(v string) bool { return !scheme().Prerelease(v) }) {
			break
		}
	}
	if listing.Versions = withoutDates(dep.NonEmpty(listing.Versions...)); len(listing.Versions) == 0 {
		return listing, dep.NoPackage("mvn", name)
	}
	return listing, nil
}

// listed reads the lists that mvn keeps for these repositories. Other projects'
// repositories leave theirs in the same folder.
func (s session) listed(stage []remote, name string) ([]string, error) {
	var all []string
	ids := append(s.idsOf(stage), "local")
	for _, file := range disk.Match(s.local.dir(name), "maven-metadata-*.xml") {
		if !isAmong(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), "maven-metadata-"), ".xml"), ids) {
			continue
		}
		metadata, ok := dep.Load(&dep.Folder{}, file, dep.XML[dep.Node])
		if !ok || !metadata.Is("metadata") {
			return nil, dep.Unreadable("mvn", name, file+" is not a list of versions")
		}
		for _, v := range metadata.All("versioning", "versions", "version") {
			all = append(all, v.Text())
		}
	}
	return all, nil
}

// withoutDates drops versions such as 20030203.000550, which some old packages
// used before they had numbers, and which would outrank every later release.
func withoutDates(all []string) []string {
	numbered := slices.DeleteFunc(slices.Clone(all), func(v string) bool { return scheme().Admits(">=19900000 <20100000", v) })
	if slices.ContainsFunc(numbered, func(v string) bool { return scheme().Admits("<19900000", v) }) {
		return numbered
	}
	return all
}

// obtain downloads a release's sources, unless the local repository already has
// the file with that ending from one of the project's repositories. It reports
// whether the release exists.
func obtain(ctx context.Context, c *dep.Client, name, v, ending string) (bool, error) {
	s := session{c, remotesFor(c, name), findLocalRepository(c.Getenv)}
	file := s.local.file(name, v, ending)
	if s.problem == nil && disk.Exists(file) && s.cameFrom(s.list, name, v) {
		return true, nil
	}
	s, err := newSession(ctx, c, name)
	if err != nil {
		return false, err
	}
	found, err := s.fetch(ctx, name, v, "jar:sources")
	if found && !disk.Exists(s.local.file(name, v, ".pom")) && !disk.Exists(s.local.file(name, v, "-sources.jar")) {
		return false, dep.Unreadable("mvn", name, "it reported a download, but left nothing at "+file)
	}
	return found, err
}

// lookup downloads an exact version's sources at once, since each run of mvn
// costs seconds and they are what will be asked for next.
func lookup(ctx context.Context, c *dep.Client, name, requested string) (dep.Release, bool, error) {
	exact, ok := scheme().Exact(requested)
	if !ok {
		return dep.Release{}, false, nil
	}
	found, err := obtain(ctx, c, name, exact, ".pom")
	return findLocalRepository(c.Getenv).release(name, exact), found, err
}

func describe(ctx context.Context, c *dep.Client, r dep.Release) (dep.Release, error) {
	found, ok, err := lookup(ctx, c, r.Name, scheme().Pin(r.Version))
	if !ok {
		return dep.Release{}, cmp.Or[error](err, dep.NoVersion(r.Name, r.Version, nil))
	}
	return found, nil
}

func download(ctx context.Context, c *dep.Client, r dep.Release, dir string) (dep.Release, error) {
	if exists, err := obtain(ctx, c, r.Name, r.Version, "-sources.jar"); !exists {
		return dep.Release{}, cmp.Or[error](err, dep.NoVersion(r.Name, r.Version, nil))
	}
	repository := findLocalRepository(c.Getenv)
	jar := repository.file(r.Name, r.Version, "-sources.jar")
	if !disk.Exists(jar) {
		if m, err := newLoader(readSlashed, repository).bom(r.Name, r.Version); err == nil {
			if to, at, moved := m.relocation(r.Name, r.Version); moved {
				return dep.Release{}, dep.NoSource(r, "has moved to "+to+" "+at).WithHint("Ask about %s instead.", to)
			}
		}
		return dep.Release{}, dep.NoSource(r, "was published without a source jar")
	}
	// A jar that `mvn install` put here has no checksum.
	if sum, err := os.ReadFile(jar + ".sha1"); err == nil {
		if err := archive.Verify(jar, "sha1-"+strings.TrimSpace(string(sum))); err != nil {
			return dep.Release{}, err
		}
	}
	found := repository.release(r.Name, r.Version)
	var err error
	if found.Digest, err = archive.Digest(jar); err != nil {
		return dep.Release{}, err
	}
	return found, archive.Unzip(jar, dir, "")
}
