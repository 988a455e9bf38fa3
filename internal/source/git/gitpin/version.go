package gitpin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/version"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
)

// ByVersion finds the highest version that requested admits. A request that does not speak
// of versions is taken for a ref.
func ByVersion(ctx context.Context, remote *gitwire.Remote, pkg Package, requested string) (Match, error) {
	s := newSearch(remote, pkg)
	if !s.scheme.IsRequest(requested) {
		return ByRef(ctx, remote, pkg, requested)
	}
	var err error
	if s.refs, err = remote.Refs(ctx, ""); err != nil {
		return Match{}, err
	}
	match, ok, err := s.tagged(ctx, requested)
	if !ok && err == nil {
		match, ok, err = s.nicknamed(ctx, requested)
	}
	switch {
	case err != nil:
		return Match{}, err
	case ok:
		return s.checkGroup(ctx, match)
	case version.IsLatest(requested):
		return s.unreleased(ctx)
	case gitwire.LooksLikeCommit(requested), s.refs.Tags[requested] != "" && !s.isVersionTag(requested):
		return ByRef(ctx, remote, pkg, requested)
	}
	return Match{}, s.noVersion(requested)
}

// tagged looks for the requested version among the commits that are marked as releases.
func (s *search) tagged(ctx context.Context, requested string) (match Match, ok bool, err error) {
	if err := s.learnTags(ctx); err != nil {
		return Match{}, false, err
	}
	exact, isExact := s.scheme.Exact(requested)
	if isExact {
		match, ok, err = s.recorded(ctx, exact)
	}
	if !ok && err == nil {
		match, ok, err = s.highest(ctx, s.admitted(requested))
	}
	if !ok && err == nil && isExact {
		match, ok, err = s.respelled(ctx, exact)
	}
	if match.Moving = !isExact; isExact && s.isPath() {
		match.Version = exact // a tag lacks "+incompatible"
	}
	return match, ok, err
}

// nicknamed tries again without the name, if that may be only the user's word
// for the repository: it belongs to no ecosystem, and nothing there bears it.
func (s *search) nicknamed(ctx context.Context, requested string) (Match, bool, error) {
	if s.Name == "" || s.Ecosystem != "" || s.Unconfirmed || s.ownTags || s.refs.Head == "" {
		return Match{}, false, nil
	}
	if _, err := s.survey(ctx, s.refs.Head); err != nil {
		return Match{}, false, err
	}
	for _, at := range s.surveyed {
		if at.own != nil {
			return Match{}, false, nil
		}
	}
	unnamed := newSearch(s.remote, s.Package)
	unnamed.Name, unnamed.refs = "", s.refs
	match, ok, err := unnamed.tagged(ctx, requested)
	if ok {
		match.Warnings = append(match.Warnings, fmt.Sprintf("no manifest in the repository names a package %s, so %s is read", s.Name, cmp.Or(match.Name, match.Ref)))
		match.Name = cmp.Or(match.Name, s.Name)
	}
	return match, ok, err
}

// recorded follows the commit that the publisher recorded, or that the
// version spells. The commit may never have been pushed.
func (s *search) recorded(ctx context.Context, exact string) (Match, bool, error) {
	commit := s.Commit
	if s.paths() != nil {
		commit = cmp.Or(commit, s.paths().Commit(exact))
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
	if (s.Unconfirmed || s.Ecosystem != "" && s.Name != "" && !s.Single) && at.own == nil && at.verifiable() && !at.holdsImport(s.Name) {
		return Match{}, s.noVersion("latest")
	}
	match = s.match(at, s.refs.Default, "")
	match.Moving, match.Unreleased = true, true
	match.Warnings = append(match.Warnings, fmt.Sprintf("no tag marks a release of %s, so the default branch is used", s.title()))
	return match, nil
}

func (s *search) noVersion(requested string) error {
	var versions []string
	for _, t := range s.tags {
		if t.kind >= shared && !s.scheme.Admits(requested, t.version) && (t.kind != shared || !s.ownTags || s.namesake()) {
			versions = append(versions, s.scheme.Spell(t.version))
		}
	}
	nearest := s.scheme.Nearest(requested, versions, versionsShown)
	hint := "Name a branch or commit with --ref, or use the published package with --source registry."
	if len(nearest) > 0 {
		hint = "The nearest tags are " + strings.Join(nearest, ", ") + ". " + hint
	}
	cause := ""
	if other := s.regrouped; other.name != "" {
		cause = fmt.Sprintf(": version %s was released under another group, as %s", other.version, other.name)
		hint, nearest = fmt.Sprintf("Ask for %s@%s.", other.name, other.version), nil // the tags around it are that group's too
	}
	return searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeVersionNotFound, "no tag of the repository is %s %s%s", s.title(), requested, cause).
		WithHint("%s", hint).WithDetails(searchdocs.Details{Available: nearest})
}
