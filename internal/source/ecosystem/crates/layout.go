package crates

import (
	"cmp"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func buildFiles() []dep.BuildFile {
	return []dep.BuildFile{{Kind: "cargo", Names: []string{manifestName}, Read: layoutOf}}
}

func layoutOf(_ string, content []byte) (dep.Layout, error) {
	manifest, err := dep.ParseValue(content)
	layout := dep.Layout{Name: libraryName(manifest), Members: manifest.At("workspace", "members").Texts()}
	if layout.Name != "" {
		layout.Entries = []string{libraryRoot(manifest), "src/main.rs"}
	}
	for _, program := range manifest.At("bin").List() {
		layout.Entries = append(layout.Entries, program.Text("path"))
	}
	return layout, err
}

func libraryName(manifest dep.Value) string {
	return asIdentifier(cmp.Or(manifest.Text("lib", "name"), manifest.Text("package", "name")))
}

func libraryRoot(manifest dep.Value) string {
	return cmp.Or(manifest.Text("lib", "path"), "src/lib.rs")
}
