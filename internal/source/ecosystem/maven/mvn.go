package maven

import (
	"context"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// getGoal names its plugin in full, which saves looking up the latest one.
const getGoal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:get"

// session runs mvn against the repositories that a project has for one package.
type session struct {
	*dep.Client
	remotes
	local localRepository
}

// newSession first downloads the project's missing parents, as mvn would, since
// they may name repositories.
func newSession(ctx context.Context, c *dep.Client, name string) (session, error) {
	s := session{c, remotesFor(c, name), findLocalRepository(c.Getenv)}
	for tried := []string{""}; s.problem == nil && s.missingParent != ""; s.remotes = remotesFor(c, name) {
		parent, v := splitCoordinates(s.missingParent)
		absent := dep.UnknownRegistry(name, "the parent POM "+s.missingParent+" may name it, and cannot be downloaded")
		if slices.Contains(tried, s.missingParent) || s.local.file(parent, v, ".pom") == "" {
			return s, absent
		}
		tried = append(tried, s.missingParent)
		if _, err := s.fetch(ctx, parent, v, "pom"); err != nil {
			return s, err
		}
	}
	if s.problem != nil {
		return s, dep.UnknownRegistry(name, s.problem.Error())
	}
	return s, nil
}

// fetch downloads one of a release's files from the first repository that has the
// release, and reports whether any has.
func (s session) fetch(ctx context.Context, name, v, kind string) (bool, error) {
	for _, stage := range s.stages(strings.HasSuffix(v, "-SNAPSHOT")) {
		found, err := s.get(ctx, stage, name, v+":"+kind)
		if found || err != nil {
			return found, err
		}
		if s.cameFrom(stage, name, v) {
			return true, nil // the release is there, without that file
		}
	}
	return false, nil
}

// cameFrom reports whether the local repository has a release's POM from one of
// these repositories. One that `mvn install` put there counts for any.
func (s session) cameFrom(stage []remote, name, v string) bool {
	file := s.local.file(name, v, ".pom")
	if !disk.Exists(file) {
		return false
	}
	record, _ := dep.ReadFile(disk.Join(file, "../_remote.repositories"))
	ids, recorded := s.idsOf(stage), false
	for line := range strings.Lines(string(record)) {
		if _, id, ok := strings.Cut(strings.TrimSpace(line), ".pom>"); ok {
			if id, recorded = strings.TrimSuffix(id, "="), true; id == "" || isAmong(id, ids) {
				return true
			}
		}
	}
	return !recorded
}

// idsOf returns the ids under which mvn records what it gets from a stage: those
// of its repositories, and of the user's mirrors and profiles.
func (s session) idsOf(stage []remote) []string {
	var ids []string
	for _, r := range stage {
		ids = append(ids, r.ID)
	}
	for _, settings := range readInvocation(&dep.Folder{}, s.Getenv).settings {
		for _, mirror := range settings.All("mirrors", "mirror") {
			if slices.ContainsFunc(stage, func(r remote) bool { return r.fits(mirror.Text("mirrorOf")) }) {
				ids = append(ids, mirror.Text("id"))
			}
		}
		for _, repository := range settings.All("profiles", "profile", "repositories", "repository") {
			ids = append(ids, repository.Text("id"))
		}
	}
	return ids
}

// isAmong allows for the digest of the address that Maven 4 may put after an id.
func isAmong(recorded string, ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool {
		digest, ok := strings.CutPrefix(recorded, id+"-")
		return recorded == id || ok && dep.Commit(digest) != ""
	})
}

// get downloads one artifact, with its POM and that POM's parents, into the
// local repository. It reports false if these repositories say that they lack it.
func (s session) get(ctx context.Context, stage []remote, name, artifact string) (bool, error) {
	args, err := s.prepare(stage, name)
	if err != nil {
		return false, err
	}
	// So short a run gains nothing from the optimising compiler.
	options := "MAVEN_OPTS=-XX:+IgnoreUnrecognizedVMOptions -XX:TieredStopAtLevel=1 " + s.Getenv("MAVEN_OPTS")
	out, err := s.Run(ctx, []string{options}, "mvn", append(args, getGoal, "-Dtransitive=false", "-Dartifact="+name+":"+artifact)...)
	if err != nil || out.ExitCode == 0 {
		return err == nil, err
	}
	said := out.Stderr
	for line := range strings.Lines(string(out.Stdout)) {
		if strings.Contains(line, "ERROR") || strings.Contains(line, "WARNING") {
			said += line
		}
	}
	// It may never have got as far as the package, or got a reply that it could not use.
	lower := strings.ToLower(said)
	if !strings.Contains(said, "Couldn't download artifact") || strings.Contains(lower, "could not transfer") || strings.Contains(lower, "is invalid") || strings.Contains(lower, "could not read metadata") {
		return false, dep.Failure("mvn", name, said, nil)
	}
	return false, dep.Failure("mvn", name, said, nil, "could not find", "was not found in", "failed to resolve version", "failure to find")
}

// prepare writes the project that mvn runs in, and returns mvn's options.
func (s session) prepare(stage []remote, name string) ([]string, error) {
	for _, r := range stage {
		if r.problem != nil {
			return nil, dep.UnknownRegistry(name, r.problem.Error())
		}
	}
	args := []string{"--batch-mode", "--no-transfer-progress", "--strict-checksums", "--update-snapshots", "-Dmaven.repo.local=" + string(s.local)}
	// With .mvn here, mvn looks no higher for extensions to load.
	files := map[string]string{".mvn/maven.config": "", manifestName: scratchPOM(stage)}
	if len(s.servers) > 0 || s.replacesSettings {
		files["settings.xml"] = s.scratchSettings(readInvocation(&dep.Folder{}, s.Getenv).userSettings)
		args = append(args, "--settings", "settings.xml")
	}
	for file, content := range files {
		if err := s.Write(file, content); err != nil {
			return nil, err
		}
	}
	return args, nil
}
