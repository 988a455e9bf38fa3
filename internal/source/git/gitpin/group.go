package gitpin

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// groupPattern matches a group that a script quotes, or that gradle.properties sets.
var groupPattern = sync.OnceValue(func() *regexp.Regexp {
	const group = `([\w-]+(?:\.[\w-]+)+)`
	return regexp.MustCompile(`(?im)^\s*group(?:\s*=?\s*["']` + group + `["']|=` + group + `)\s*$`)
})

// checkGroup warns of a Gradle build that states groups, but not the package's.
// No manifest names a package there, so any group would pass. It is no refusal,
// since a script may yet compute the one that was asked for.
func (s *search) checkGroup(ctx context.Context, match Match) (Match, error) {
	wanted, _, isMaven := strings.Cut(s.Name, ":")
	if !isMaven || match.Found {
		return match, nil
	}
	files := slices.DeleteFunc(slices.Clone(match.Tree.Files), func(file string) bool {
		return !isGradle(file) && path.Base(file) != "gradle.properties" || folderOf(file) != "" && folderOf(file) != match.Folder
	})
	contents, err := match.Tree.Read(ctx, files...)
	if err != nil {
		return Match{}, err
	}
	other := ""
	for _, file := range files {
		for _, found := range groupPattern().FindAllSubmatch(contents[file], -1) {
			if other = string(found[1]) + string(found[2]); strings.HasPrefix(wanted+".", other+".") {
				return match, nil
			}
		}
	}
	if other != "" {
		match.Warnings = append(match.Warnings, fmt.Sprintf("the Gradle build gives its group as %s, so this may not be %s", other, s.Name))
	}
	return match, nil
}
