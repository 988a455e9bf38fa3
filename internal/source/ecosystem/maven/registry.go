package maven

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/archive"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// getGoal names its plugin in full, which saves looking up the latest one.
const getGoal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:get"

// get downloads one artifact, with its POM and that POM's parents, into the
// local repository. It returns missing if there is no such artifact.
func get(ctx context.Context, c *dep.Client, name, artifact string, missing error) error {
	// With .mvn here, mvn looks no higher for extensions to load.
	if err := c.Write(".mvn/maven.config", ""); err != nil {
		return err
	}
	args := []string{"--batch-mode", "--no-transfer-progress", "--strict-checksums", "--update-snapshots", getGoal,
		"-Dtransitive=false", "-Dartifact=" + name + ":" + artifact, "-Dmaven.repo.local=" + string(findLocalRepository(c.Getenv))}
	if remote := remoteRepositories(c.Project); remote != "" {
		args = append(args, "-DremoteRepositories="+remote)
	}
	// So short a run gains nothing from the optimising compiler.
	options := "MAVEN_OPTS=-XX:+IgnoreUnrecognizedVMOptions -XX:TieredStopAtLevel=1 " + c.Getenv("MAVEN_OPTS")
	out, err := c.Run(ctx, []string{options}, "mvn", args...)
	if err != nil || out.ExitCode == 0 {
		return err
	}
	said := out.Stderr
	for line := range strings.Lines(string(out.Stdout)) {
		if strings.Contains(line, "ERROR") || strings.Contains(line, "WARNING") {
			said += line
		}
	}
	if !strings.Contains(said, "Couldn't download artifact") {
		return dep.Failure("mvn", name, said, nil) // it never got as far as the package
	}
	return dep.Failure("mvn", name, said, missing, "could not find", "was not found in", "failed to resolve version", "failure to find")
}

// remoteRepositories lists the POM's repositories as "id::layout::url". The id
// finds their credentials and mirrors in the user's settings.
func remoteRepositories(f *dep.Folder) string {
	if f.Dir == "" {
		return ""
	}
	m, _ := readProject(f)
	var all []string
	for _, p := range m.poms {
		for _, repository := range p.All("repositories", "repository") {
			id, url := m.expand(repository.Text("id")), m.expand(repository.Text("url"))
			web := strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")
			if web && dep.IsWord(id, ".-") && dep.IsWord(url, ".-:/~") && repository.Text("releases", "enabled") != "false" {
				all = append(all, id+"::default::"+url)
			}
		}
	}
	return strings.Join(dep.NonEmpty(all...), ",")
}

func registries(c *dep.Client, _ string) []string { return []string{remoteRepositories(c.Project)} }

// versions asks for the newest release, for which mvn must download the list.
func versions(ctx context.Context, c *dep.Client, name, _ string) (dep.Listing, error) {
	missing := dep.NoPackage("mvn", name)
	err := get(ctx, c, name, "RELEASE:pom", missing)
	if err != nil && !searchdocs.HasCode(err, searchdocs.CodeRepoNotFound) {
		return dep.Listing{}, err
	}
	listing := dep.Listing{Name: name}
	for _, file := range disk.Match(findLocalRepository(c.Getenv).dir(name), "maven-metadata-*.xml") {
		metadata, _ := dep.Load(&dep.Folder{}, file, dep.XML[dep.Node])
		for _, v := range metadata.All("versioning", "versions", "version") {
			listing.Versions = append(listing.Versions, v.Text())
		}
	}
	if listing.Versions = withoutDates(dep.NonEmpty(listing.Versions...)); len(listing.Versions) == 0 {
		return listing, missing
	}
	return listing, nil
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

// lookup downloads an exact version's sources at once, since each run of mvn
// costs seconds and they are what will be asked for next.
func lookup(ctx context.Context, c *dep.Client, name, wish string) (dep.Release, bool, error) {
	exact, ok := scheme().Exact(wish)
	if !ok {
		return dep.Release{}, false, nil
	}
	repository := findLocalRepository(c.Getenv)
	if !disk.Exists(repository.file(name, exact, ".pom")) {
		if err := get(ctx, c, name, exact+":jar:sources", nil); err != nil {
			return dep.Release{}, false, err
		}
	}
	return repository.release(name, exact), disk.Exists(repository.file(name, exact, ".pom")), nil
}

func describe(ctx context.Context, c *dep.Client, r dep.Release) (dep.Release, error) {
	found, ok, err := lookup(ctx, c, r.Name, scheme().Pin(r.Version))
	if !ok {
		return dep.Release{}, cmp.Or[error](err, dep.NoVersion(r.Name, r.Version, nil))
	}
	return found, nil
}

func download(ctx context.Context, c *dep.Client, r dep.Release, dir string) (dep.Release, error) {
	repository := findLocalRepository(c.Getenv)
	jar := repository.file(r.Name, r.Version, "-sources.jar")
	if !disk.Exists(jar) {
		if err := get(ctx, c, r.Name, r.Version+":jar:sources", nil); err != nil {
			return dep.Release{}, err
		}
	}
	if !disk.Exists(jar) && disk.Exists(repository.file(r.Name, r.Version, ".pom")) {
		return dep.Release{}, dep.NoSource(r, "was published without a source jar")
	} else if !disk.Exists(jar) {
		return dep.Release{}, dep.NoVersion(r.Name, r.Version, nil)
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
