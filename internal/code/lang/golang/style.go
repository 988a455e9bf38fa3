package golang

import (
	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
)

func style() spec.Style {
	return spec.Style{
		FolderScoped: true, FolderFiles: []string{"doc"}, MessageMethods: []string{"Error"},
	}
}
