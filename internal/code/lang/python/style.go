package python

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
)

func style() spec.Style {
	return spec.Style{
		HashComments: true, HasCopies: true, MessageMethods: []string{"__str__", "__init__"},
		FolderFiles: []string{"__init__"}, Entry: "__init__.py",
		MayReexport: func(file string) bool { return strings.Count(file, "/") <= 2 },
	}
}
