package nuget

import (
	"cmp"
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func buildFiles() []dep.BuildFile {
	return []dep.BuildFile{{Kind: "dotnet", Names: []string{"*.csproj"}, Read: layoutOf}}
}

func layoutOf(file string, content []byte) (dep.Layout, error) {
	project, err := dep.XML[dep.Node](content)
	layout := dep.Layout{Name: cmp.Or(project.Text("PropertyGroup", "PackageId"), strings.TrimSuffix(path.Base(file), path.Ext(file)))}
	for _, using := range project.All("ItemGroup", "Using") {
		layout.Usings = append(layout.Usings, using.Attr("Include"))
	}
	return layout, err
}
