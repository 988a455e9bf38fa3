package gitpin

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
)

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
	return s.checkGroup(ctx, match)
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
