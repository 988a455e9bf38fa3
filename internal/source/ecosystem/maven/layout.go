package maven

import (
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func buildFiles() []dep.BuildFile {
	return []dep.BuildFile{
		{Kind: "maven", Names: []string{manifestName}, Read: pomLayout},
		// A script is a program, so its project goes by the name of its folder.
		{Kind: "gradle", Names: []string{"build.gradle", "build.gradle.kts"}, Read: func(file string, _ []byte) (dep.Layout, error) {
			return dep.Layout{Name: strings.TrimSuffix(path.Base(path.Dir(file)), ".")}, nil
		}},
	}
}

func pomLayout(file string, content []byte) (dep.Layout, error) {
	root, err := dep.XML[dep.Node](content)
	if err != nil {
		return dep.Layout{}, err
	}
	p := pom{root, file}
	return dep.Layout{Name: inherited([]pom{p}, "groupId") + ":" + p.Text("artifactId"), Members: p.listedModules()}, nil
}
