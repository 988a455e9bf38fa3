package gitpin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// A Maven artifact may move to another group and keep its repository and its tags.
// A release under the one group is then no release under the other.

// otherGroup returns the group that the artifact has at a commit, if that is
// certainly not the one that was asked for.
func (s *search) otherGroup(ctx context.Context, at *survey) (string, error) {
	wanted, _, isMaven := strings.Cut(s.Name, ":")
	if !isMaven || at.own != nil || s.Single {
		return "", nil
	}
	for _, m := range at.read {
		group, name, _ := strings.Cut(m.Name, ":")
		if name == artifact(s.Name) && group != "" && !strings.Contains(group, "$") && !classify.IsSample(m.folder) {
			return group, nil
		}
	}
	groups, err := scriptedGroups(ctx, at, s.likelyFolder(at))
	if err != nil || len(groups) == 0 || slices.Contains(groups, wanted) {
		return "", err
	}
	// A script may yet compute the wanted group, unless the build spells that out at another time.
	for _, commit := range s.endsOfHistory() {
		then, err := s.survey(ctx, commit)
		if err != nil {
			return "", err
		}
		if stated, err := scriptedGroups(ctx, then, s.likelyFolder(then)); err != nil || then.own != nil || slices.Contains(stated, wanted) {
			return groups[len(groups)-1], err
		}
	}
	return "", nil
}

// endsOfHistory returns the default branch's commit and that of the first release.
func (s *search) endsOfHistory() []string {
	var first tag
	for _, t := range s.tags {
		if t.kind >= shared && (first.name == "" || s.scheme.Compare(t.version, first.version) < 0) {
			first = t
		}
	}
	return slices.DeleteFunc([]string{s.refs.Head, first.commit}, func(commit string) bool { return commit == "" })
}

// scriptedGroups returns the groups that a build's scripts state at its root, then in folder.
func scriptedGroups(ctx context.Context, at *survey, folder string) (groups []string, _ error) {
	for _, c := range ecosystem.Among("") {
		if c.Scripts == nil {
			continue
		}
		files := slices.DeleteFunc(slices.Clone(at.tree.Files), func(file string) bool {
			return !c.Scripts.MayStateGroup(file) || folderOf(file) != "" && folderOf(file) != folder
		})
		slices.SortStableFunc(files, func(a, b string) int { return len(folderOf(a)) - len(folderOf(b)) })
		contents, err := at.tree.Read(ctx, files...)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			groups = text.AppendDistinct(groups, c.Scripts.Groups(contents[file])...)
		}
	}
	return groups, nil
}

// checkGroup warns of a Gradle build that states groups, but not the package's.
// No manifest names a package there, so any group would pass. It is no refusal,
// since a script may yet compute the one that was asked for.
func (s *search) checkGroup(ctx context.Context, match Match) (Match, error) {
	wanted, _, isMaven := strings.Cut(s.Name, ":")
	if !isMaven || match.Found {
		return match, nil
	}
	groups, err := scriptedGroups(ctx, &survey{tree: match.Tree}, match.Folder)
	if err != nil {
		return Match{}, err
	}
	if len(groups) > 0 && !slices.ContainsFunc(groups, func(group string) bool { return strings.HasPrefix(wanted+".", group+".") }) {
		match.Warnings = append(match.Warnings, fmt.Sprintf("the Gradle build gives its group as %s, so this may not be %s", groups[len(groups)-1], s.Name))
	}
	return match, nil
}
