// Package gitpin finds the commit of a package's version in a repository, and
// the package's folder at that commit.
//
// No tag scheme is configured or assumed. Each tag is split into a label and a
// version, and the label says how much the tag proves by itself (tags.go): one
// that names the package is enough, while one that the whole repository shares
// needs the manifest at its commit to agree (judge.go). A version with no such
// tag is refused, never replaced by a neighbour.
package gitpin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/ecosystem"
	"github.com/searchdocs/searchdocs/internal/ecosystem/version"
	"github.com/searchdocs/searchdocs/internal/gitwire"
	"github.com/searchdocs/searchdocs/internal/text"
)

// How many names an error offers instead.
const (
	versionsShown = 6
	branchesShown = 12
)

// Package is what is known of the package before its repository is read. Every
// field may be empty.
type Package struct {
	// Name, if empty, stands for whatever package Folder holds.
	Name      string
	Ecosystem searchdocs.Ecosystem
	// Repository is the repository's own name, the last part of its address.
	Repository string
	// Folder and TagPrefix are hints, which are tried first.
	Folder, TagPrefix string
	// Commit and Tag are what the publisher recorded for the wanted version.
	Commit, Tag string
	// Single says that the repository holds this package alone.
	Single bool
	// Unconfirmed says that the repository may be the wrong one, so that Name
	// cannot be just the user's word for what it holds.
	Unconfirmed bool
}

// Match is a package at one commit.
type Match struct {
	Tree *gitwire.Tree
	// Ref is the tag or branch, if one was used.
	Ref string
	// Version is set only if the commit is that release.
	Version string
	// Name and Ecosystem are those of the manifest, if Found.
	Name      string
	Ecosystem searchdocs.Ecosystem
	Found     bool
	// Folder is the package's folder; empty is the root.
	Folder string
	// Moving says that asking again later may give another commit.
	Moving bool
	// Unreleased says that the default branch stands in, as nothing is tagged.
	Unreleased bool
	Warnings   []string
}

// TagPrefix returns what comes before the version in the tag that was used.
func (m Match) TagPrefix() string {
	prefix, ok := strings.CutSuffix(m.Ref, strings.TrimPrefix(m.Version, "v"))
	if !ok || m.Version == "" {
		return ""
	}
	return prefix
}

// search is one question about one repository.
type search struct {
	Package
	remote   *gitwire.Remote
	scheme   version.Scheme
	refs     gitwire.Refs
	tags     []tag
	ownTags  bool // some tag names the package
	surveyed map[string]*survey
}

func newSearch(remote *gitwire.Remote, pkg Package) *search {
	if possible := ecosystem.Possible(pkg.Name); pkg.Ecosystem == "" && len(possible) == 1 {
		pkg.Ecosystem = possible[0]
	}
	return &search{Package: pkg, remote: remote, scheme: version.For(pkg.Ecosystem), surveyed: map[string]*survey{}}
}

func (s *search) title() string { return cmp.Or(s.Name, s.Repository) }

// ByWish finds the highest version that wish admits. A wish that does not speak
// of versions is taken for a ref.
func ByWish(ctx context.Context, remote *gitwire.Remote, pkg Package, wish string) (Match, error) {
	s := newSearch(remote, pkg)
	if !s.scheme.IsWish(wish) {
		return ByRef(ctx, remote, pkg, wish)
	}
	var err error
	if s.refs, err = remote.Refs(ctx, ""); err != nil {
		return Match{}, err
	}
	if err := s.learnTags(ctx); err != nil {
		return Match{}, err
	}
	exact, isExact := s.scheme.Exact(wish)
	if isExact {
		if match, ok, err := s.recorded(ctx, exact); ok || err != nil {
			return match, err
		}
	}
	match, ok, err := s.highest(ctx, s.admitted(wish))
	if !ok && err == nil && isExact {
		match, ok, err = s.respelled(ctx, exact)
	}
	switch {
	case ok || err != nil:
		match.Moving = !isExact
		return match, err
	case version.IsLatest(wish):
		return s.unreleased(ctx)
	case gitwire.LooksLikeCommit(wish), s.refs.Tags[wish] != "" && !s.isVersionTag(wish):
		return ByRef(ctx, remote, pkg, wish)
	}
	return Match{}, s.noVersion(wish)
}

// recorded follows the commit that the publisher recorded, or that a Go
// pseudo-version spells. The commit may never have been pushed.
func (s *search) recorded(ctx context.Context, exact string) (Match, bool, error) {
	commit := s.Commit
	if revision, err := module.PseudoVersionRev(exact); err == nil && s.Ecosystem == searchdocs.Go {
		commit = cmp.Or(commit, revision)
	}
	if !gitwire.LooksLikeCommit(commit) {
		return Match{}, false, nil
	}
	at, err := s.surveyCommit(ctx, commit)
	if searchdocs.HasCode(err, searchdocs.CodeBranchNotFound) {
		return Match{}, false, nil
	} else if err != nil {
		return Match{}, false, err
	}
	match := s.match(at, "", exact)
	if i := slices.IndexFunc(s.tags, func(t tag) bool { return t.commit == at.tree.Commit && s.same(t.version, exact) }); i >= 0 {
		match.Ref = s.tags[i].name
	}
	if stated := at.version(); stated != "" && !s.same(stated, exact) {
		match.Warnings = append(match.Warnings, fmt.Sprintf("%s %s was published from commit %.12s, where its manifest says %s", s.title(), exact, commit, stated))
	}
	return match, true, nil
}

// unreleased stands in for "latest" when no stable release is tagged.
func (s *search) unreleased(ctx context.Context) (Match, error) {
	match, ok, err := s.highest(ctx, s.ordered(slices.DeleteFunc(slices.Clone(s.tags), func(t tag) bool { return !s.scheme.Prerelease(t.version) })))
	if ok {
		match.Moving = true
		match.Warnings = append(match.Warnings, fmt.Sprintf("%s has no stable release, so %s is used", s.title(), match.Version))
	}
	if ok || err != nil {
		return match, err
	}
	if s.refs.Head == "" {
		return Match{}, s.noRef(ctx, "HEAD")
	}
	at, err := s.survey(ctx, s.refs.Head)
	if err != nil {
		return Match{}, err
	}
	if s.Unconfirmed && at.own == nil && at.verifiable() {
		return Match{}, s.noVersion("latest")
	}
	match = s.match(at, s.refs.Default, "")
	match.Moving, match.Unreleased = true, true
	match.Warnings = append(match.Warnings, fmt.Sprintf("no tag marks a release of %s, so the default branch is used", s.title()))
	return match, nil
}

// ByRef finds the package at a tag, a branch, a commit or "HEAD".
func ByRef(ctx context.Context, remote *gitwire.Remote, pkg Package, ref string) (Match, error) {
	s := newSearch(remote, pkg)
	var err error
	if s.refs, err = remote.Refs(ctx, ref); err != nil {
		return Match{}, err
	}
	commit, isTag := s.refs.Find(ref)
	name := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/tags/"), "refs/heads/")
	switch {
	case commit == "" && !gitwire.LooksLikeCommit(ref):
		return Match{}, s.noRef(ctx, ref)
	case commit == "":
		commit, name = ref, ""
	case ref == "HEAD":
		name = cmp.Or(s.refs.Default, ref)
	}
	at, err := s.surveyCommit(ctx, commit)
	if searchdocs.HasCode(err, searchdocs.CodeBranchNotFound) {
		return Match{}, s.noRef(ctx, ref)
	} else if err != nil {
		return Match{}, err
	}
	// A branch's manifest holds the last release's number, or the next one's.
	match := s.match(at, name, "")
	if isTag {
		match.Version = s.versionAt(at, name)
	}
	match.Moving = name != "" && !isTag
	return match, nil
}

// surveyCommit takes a hash that may be abbreviated.
func (s *search) surveyCommit(ctx context.Context, commit string) (*survey, error) {
	const whole = 40
	if len(commit) < whole {
		found, err := s.remote.Expand(ctx, commit)
		if err != nil {
			return nil, err
		} else if len(found) > 1 {
			return nil, searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeAmbiguous, "several commits start with %s", commit).
				WithHint("Give more of the hash.").WithDetails(searchdocs.Details{Available: found})
		} else if len(found) == 1 {
			commit = found[0]
		}
	}
	return s.survey(ctx, strings.ToLower(commit))
}

func (s *search) match(at *survey, ref, release string) Match {
	match := Match{Tree: at.tree, Ref: ref, Version: release, Name: s.Name, Ecosystem: s.Ecosystem, Folder: s.likelyFolder(at)}
	switch {
	case at.own != nil:
		match.Name, match.Ecosystem, match.Folder, match.Found = at.own.Name, at.own.Ecosystem, at.own.folder, true
		if stated := at.version(); release != "" && s.same(stated, release) {
			match.Version = stated
		}
	case s.Name != "" && at.verifiable() && !at.holdsGoPackage(s.Name):
		match.Warnings = []string{fmt.Sprintf("no manifest at %s names a package %s", cmp.Or(ref, at.tree.Commit), s.Name)}
	}
	if match.Version != "" {
		match.Version = version.For(match.Ecosystem).Spell(match.Version)
	}
	return match
}

func (s *search) noVersion(wish string) error {
	var versions []string
	for _, t := range s.tags {
		if t.kind != unrelated && !s.scheme.Admits(wish, t.version) && (t.kind != shared || !s.ownTags || s.namesake()) {
			versions = append(versions, s.scheme.Spell(t.version))
		}
	}
	nearest := s.scheme.Nearest(wish, versions, versionsShown)
	hint := "Name a branch or commit with --ref, or use the published package with --source registry."
	if len(nearest) > 0 {
		hint = "The nearest tags are " + strings.Join(nearest, ", ") + ". " + hint
	}
	return searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeVersionNotFound, "no tag of the repository is %s %s", s.title(), wish).
		WithHint("%s", hint).WithDetails(searchdocs.Details{Available: nearest})
}

func (s *search) noRef(ctx context.Context, ref string) error {
	refs, err := s.remote.Refs(ctx, "")
	if err != nil {
		return err
	}
	failure := searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeBranchNotFound, "the repository has no tag, branch or commit %q", text.Clip(ref, 200))
	branches := slices.Sorted(maps.Keys(refs.Branches))
	var shown []string
	for _, name := range slices.Concat([]string{refs.Default}, text.Nearest(ref, branches, branchesShown/2), branches) {
		if refs.Branches[name] != "" && len(shown) < branchesShown && !slices.Contains(shown, name) {
			shown = append(shown, name)
		}
	}
	hint := "It has no branches."
	if len(shown) > 0 {
		hint = "Its branches include " + strings.Join(shown, ", ") + "."
	}
	if tags := text.Nearest(ref, slices.Collect(maps.Keys(refs.Tags)), versionsShown); len(tags) > 0 {
		hint += " Similar tags are " + strings.Join(tags, ", ") + "."
	}
	return failure.WithHint("%s", hint).WithDetails(searchdocs.Details{Available: shown})
}
