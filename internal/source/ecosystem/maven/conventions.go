package maven

import (
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func conventions() dep.Conventions {
	return dep.Conventions{Scripts: &dep.Scripts{
		Is:            isGradleScript,
		MayStateGroup: func(file string) bool { return isGradleScript(file) || path.Base(file) == "gradle.properties" },
		Groups:        statedGroups,
	}}
}

func isGradleScript(file string) bool {
	return strings.HasSuffix(file, ".gradle") || strings.HasSuffix(file, ".gradle.kts")
}

// statedGroup matches a group that a script quotes, or that gradle.properties sets.
var statedGroup = text.Pattern(`(?im)^\s*group(?:\s*=?\s*["']([\w-]+(?:\.[\w-]+)+)["']|=([\w-]+(?:\.[\w-]+)+))\s*$`)

func statedGroups(content []byte) (groups []string) {
	for _, found := range statedGroup().FindAllSubmatch(content, -1) {
		groups = append(groups, string(found[1])+string(found[2]))
	}
	return groups
}
