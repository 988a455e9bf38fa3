package golang

import (
	"golang.org/x/mod/modfile"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func buildFiles() []dep.BuildFile {
	return []dep.BuildFile{
		{Kind: "go", Names: []string{"go.mod"}, Read: moduleLayout},
		{Kind: "go", Names: []string{"go.work"}, Read: workLayout},
	}
}

// moduleLayout finds the module's path even if other lines cannot be read.
func moduleLayout(file string, content []byte) (dep.Layout, error) {
	layout := dep.Layout{Name: modfile.ModulePath(content)}
	if parsed, _ := modfile.ParseLax(file, content, nil); parsed != nil && parsed.Go != nil {
		layout.LanguageVersion = parsed.Go.Version
	}
	return layout, nil
}

func workLayout(file string, content []byte) (layout dep.Layout, _ error) {
	work, err := modfile.ParseWork(file, content, nil)
	if err != nil {
		return layout, err
	}
	for _, use := range work.Use {
		layout.Members = append(layout.Members, use.Path)
	}
	return layout, nil
}
