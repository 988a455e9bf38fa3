package gitpin

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
)

const (
	// maxCommits bounds the commits that one search looks into.
	maxCommits = 100
	// maxManifests bounds the manifests read at one commit, likeliest first.
	maxManifests = 3000
)

// manifest is a manifest and its place.
type manifest struct {
	ecosystem.Manifest
	folder string
}

// survey is what the manifests of one commit say.
type survey struct {
	tree *gitwire.Tree
	// own is the package's manifest, if the commit has it.
	own *manifest
	// read are the manifests read so far, and unread the files that remain.
	read   []manifest
	unread []string
	// scripted says that a build script decides the names.
	scripted bool
}

// version returns the version that the package's manifest states, if it does.
func (at *survey) version() string {
	if at.own == nil || isPlaceholder(at.own.Version) {
		return ""
	}
	return at.own.Version
}

// verifiable reports whether the commit's packages say what they are called.
// Those built by Gradle or Ant, or named by a program, do not.
func (at *survey) verifiable() bool {
	return !at.scripted && slices.ContainsFunc(at.read, func(m manifest) bool { return m.Name != "" && !classify.IsSample(m.folder) })
}

// names reports whether a manifest in folder gives a name.
func (at *survey) names(folder string) bool {
	return slices.ContainsFunc(at.read, func(m manifest) bool { return m.folder == folder && m.Name != "" })
}

// holdsImport reports whether name is a package inside one of the commit's modules.
func (at *survey) holdsImport(name string) bool {
	return slices.ContainsFunc(at.read, func(m manifest) bool {
		inside, ok := strings.CutPrefix(name, m.Name+"/")
		return ok && ecosystem.ConventionsOf(m.Ecosystem).Paths != nil && Holds(at.tree, path.Join(m.folder, inside))
	})
}

// Holds reports whether a commit has the given file or folder.
func Holds(tree *gitwire.Tree, name string) bool {
	return slices.ContainsFunc(tree.Files, func(file string) bool { return Within(file, name) })
}

// Within reports whether file is folder, or inside it.
func Within(file, folder string) bool {
	rest, ok := strings.CutPrefix(file, folder)
	return ok && (folder == "" || rest == "" || rest[0] == '/')
}

// survey finds the package at a commit. Folders move, so where the likely
// manifests are not the package's, it reads the rest.
func (s *search) survey(ctx context.Context, commit string) (*survey, error) {
	if at, ok := s.surveyed[commit]; ok {
		return at, nil
	}
	if len(s.surveyed) >= maxCommits {
		return nil, limit.Exceeded(searchdocs.TypeGit, "the search for "+s.title()+" among the tags", maxCommits, "commits", "Name an exact version, or a tag with --ref.")
	}
	tree, err := s.remote.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	at := &survey{tree: tree}
	likely := s.listManifests(at)
	if err := s.read(ctx, at, likely); err != nil {
		return nil, err
	}
	if at.own == nil && s.Name != "" || at.own != nil && at.own.Private && (s.Folder == "" || at.own.folder != s.Folder) {
		if err := s.read(ctx, at, len(at.unread)); err != nil {
			return nil, err
		}
	}
	s.surveyed[commit] = at
	return at, nil
}

// listManifests fills at.unread, and counts the likely ones, which come first.
func (s *search) listManifests(at *survey) int {
	var likely, plain, samples []string
	names := append(s.shortNames(), label(s.Repository, nil))
	for _, file := range at.tree.Files {
		if folderOf(file) == "" && isScript(s.Ecosystem, file) {
			at.scripted = true
		}
		kind, ok := ecosystem.ManifestOf(file)
		if !ok || s.Ecosystem != "" && kind != s.Ecosystem || slices.ContainsFunc(strings.Split(file, "/"), ecosystem.IsInstallFolder) {
			continue
		}
		switch folder := folderOf(file); {
		case folder == s.Folder || folder == "":
			likely = append(likely, file)
		case classify.IsSample(folder):
			samples = append(samples, file)
		case slices.Contains(names, label(path.Base(folder), nil)):
			likely = append(likely, file)
		default:
			plain = append(plain, file)
		}
	}
	at.unread = slices.Concat(likely, plain, samples)
	at.unread = at.unread[:min(len(at.unread), maxManifests)]
	return min(len(likely), maxManifests)
}

// read parses the next n manifests, fetched in one request.
func (s *search) read(ctx context.Context, at *survey, n int) error {
	files := at.unread[:n]
	_, failure := at.tree.Read(ctx, files...)
	content := func(file string) ([]byte, error) {
		contents, err := at.tree.Read(ctx, file)
		if failure = cmp.Or(failure, err); contents[file] == nil {
			return nil, fs.ErrNotExist
		}
		return contents[file], nil
	}
	for _, file := range files {
		if failure != nil {
			break
		}
		if parsed, err := ecosystem.ParseManifest(file, content); err == nil {
			at.read = append(at.read, manifest{parsed, folderOf(file)})
			at.scripted = at.scripted || parsed.Name == "" && file == path.Join(s.Folder, "setup.py") && !at.names(s.Folder)
		}
	}
	at.unread, at.own = at.unread[n:], nil
	for _, m := range at.read {
		if s.isOwn(m) && (at.own == nil || s.rank(m) < s.rank(*at.own)) {
			at.own = &m
		}
	}
	return failure
}

func (s *search) isOwn(m manifest) bool {
	switch {
	case m.Name == "":
		return false
	case s.Name != "":
		return ecosystem.Normalize(m.Ecosystem, m.Name) == ecosystem.Normalize(m.Ecosystem, s.Name)
	case s.Folder != "":
		return m.folder == s.Folder
	}
	return m.folder == "" && !m.Private || label(baseName(m.Name), nil) == label(s.Repository, nil)
}

// rank orders the manifests that bear the package's name, best first. A
// monorepo's root, a fixture or a template may bear it too.
func (s *search) rank(m manifest) int {
	rank := 0
	for _, fault := range []bool{classify.IsSample(m.folder) && m.folder != s.Folder, m.Private, s.Folder != "" && m.folder != s.Folder, m.Version == ""} {
		if rank *= 2; fault {
			rank++
		}
	}
	return rank*(limit.PathDepth+2) + strings.Count(m.folder, "/") + min(len(m.folder), 1)
}

// likelyFolder is the package's folder where no manifest says: the hinted one,
// or a Gradle module called after it.
func (s *search) likelyFolder(at *survey) string {
	if Holds(at.tree, s.Folder) && s.Folder != "" {
		return s.Folder
	}
	for _, file := range at.tree.Files {
		if folder := folderOf(file); path.Base(folder) == artifact(s.Name) && isScript("", file) && !classify.IsSample(folder) {
			return folder
		}
	}
	return ""
}

// isScript reports whether a file is a build that is a program. An empty ecosystem is any.
func isScript(kind searchdocs.Ecosystem, file string) bool {
	for _, c := range ecosystem.Among(kind) {
		if c.Scripts != nil && c.Scripts.Is(file) {
			return true
		}
	}
	return false
}

func folderOf(file string) string { return file[:max(strings.LastIndexByte(file, '/'), 0)] }
