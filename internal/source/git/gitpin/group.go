package gitpin

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// A Maven artifact may move to another group and keep its repository and its tags.
// A release under the one group is then no release under the other.

// groupPattern matches a group that a script quotes, or that gradle.properties sets.
var groupPattern = sync.OnceValue(func() *regexp.Regexp {
	const group = `([\w-]+(?:\.[\w-]+)+)`
	return regexp.MustCompile(`(?im)^\s*group(?:\s*=?\s*["']` + group + `["']|=` + group + `)\s*$`)
})

// otherGroup returns the group that the artifact has at a commit, if that is
// certainly not the one that was asked for.
func (s *search) otherGroup(ctx context.Context, at *survey) (string, error) {
	wanted, _, isMaven := strings.Cut(s.Name, ":")
	if !isMaven || at.own != nil || s.Single {
		return "", nil
	}
	for _, m := range at.read {
		group, name, _ := strings.Cut(m.Name, ":")
		if name == artifact(s.Name) && group != "" && !strings.Contains(group, "$") && !isSample(m.folder) {
			return group, nil
		}
	}
	groups, err := gradleGroups(ctx, at, s.likelyFolder(at))
	if err != nil || len(groups) == 0 || slices.Contains(groups, wanted) {
		return "", err
	}
	// A script may yet compute the wanted group, unless the build spells that out at another time.
	for _, commit := range s.endsOfHistory() {
		then, err := s.survey(ctx, commit)
		if err != nil {
			return "", err
		}
		if stated, err := gradleGroups(ctx, then, s.likelyFolder(then)); err != nil || then.own != nil || slices.Contains(stated, wanted) {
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

// gradleGroups returns the groups that a Gradle build states at its root, then in folder.
func gradleGroups(ctx context.Context, at *survey, folder string) (groups []string, _ error) {
	files := slices.DeleteFunc(slices.Clone(at.tree.Files), func(file string) bool {
		return !isGradle(file) && path.Base(file) != "gradle.properties" || folderOf(file) != "" && folderOf(file) != folder
	})
	slices.SortStableFunc(files, func(a, b string) int { return len(folderOf(a)) - len(folderOf(b)) })
	contents, err := at.tree.Read(ctx, files...)
	for _, file := range files {
		for _, found := range groupPattern().FindAllSubmatch(contents[file], -1) {
			groups = text.AppendDistinct(groups, string(found[1])+string(found[2]))
		}
	}
	return groups, err
}

// checkGroup warns of a Gradle build that states groups, but not the package's.
// No manifest names a package there, so any group would pass. It is no refusal,
// since a script may yet compute the one that was asked for.
func (s *search) checkGroup(ctx context.Context, match Match) (Match, error) {
	wanted, _, isMaven := strings.Cut(s.Name, ":")
	if !isMaven || match.Found {
		return match, nil
	}
	groups, err := gradleGroups(ctx, &survey{tree: match.Tree}, match.Folder)
	if err != nil {
		return Match{}, err
	}
	if len(groups) > 0 && !slices.ContainsFunc(groups, func(group string) bool { return strings.HasPrefix(wanted+".", group+".") }) {
		match.Warnings = append(match.Warnings, fmt.Sprintf("the Gradle build gives its group as %s, so this may not be %s", groups[len(groups)-1], s.Name))
	}
	return match, nil
}
