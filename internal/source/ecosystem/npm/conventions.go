package npm

import (
	"strings"
	"unicode"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

const typesScope = "@types/"

func conventions() dep.Conventions {
	return dep.Conventions{
		Outer: func(imported string) string {
			if name, _ := splitImport(imported); len(name) < len(imported) && !strings.Contains(imported, "::") {
				return name
			}
			return ""
		},
		// Without a scope, "owner/name" may be a repository.
		IsImport:      func(name string, chosen bool) bool { return chosen || strings.HasPrefix(name, "@") },
		Builtin:       func(imported string) bool { return strings.HasPrefix(imported, "node:") },
		Identifier:    isCamelCase,
		InstallFolder: "node_modules",
		ShortNames:    true,
		DistTags:      true,
		Minified:      true,
		Types:         typesPackage,
		TypesOf:       describedBy,
	}
}

// isCamelCase looks at the last member, since "yaml.Unmarshal" is no camel case.
func isCamelCase(word string) bool {
	member := word[strings.LastIndexByte(word, '.')+1:]
	return member != strings.ToLower(member) && unicode.IsLower(rune(member[0])) && !strings.Contains(word, "::")
}

func typesPackage(name string) string {
	if strings.HasPrefix(name, typesScope) {
		return ""
	}
	return typesScope + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
}

func describedBy(types string) string {
	name, ok := strings.CutPrefix(types, typesScope)
	if !ok {
		return ""
	}
	if scope, inner, scoped := strings.Cut(name, "__"); scoped {
		return "@" + scope + "/" + inner
	}
	return name
}
