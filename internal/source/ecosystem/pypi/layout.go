package pypi

import (
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func buildFiles() []dep.BuildFile {
	return []dep.BuildFile{
		{Kind: "python", Names: []string{"pyproject.toml"}, Read: pyprojectLayout},
		// The usual layouts are assumed, since setup.py is a program.
		{Kind: "python", Names: []string{"setup.py", "setup.cfg"}, Read: func(string, []byte) (dep.Layout, error) {
			return dep.Layout{Roots: usualRoots()}, nil
		}},
	}
}

// usualRoots are where a wheel, a source archive or a repository keeps its modules.
func usualRoots() []string { return []string{".", "src", "lib"} }

func pyprojectLayout(_ string, content []byte) (dep.Layout, error) {
	doc, err := dep.ParseValue(content)
	m := parsePyproject(doc, "")
	layout := dep.Layout{Name: m.Name, Members: m.Members, Roots: rootsIn(doc)}
	for _, script := range doc.At("project", "scripts").Entries() {
		module, _, _ := strings.Cut(script.Text(), ":")
		for _, root := range layout.Roots {
			layout.Entries = append(layout.Entries, path.Join(root, strings.ReplaceAll(module, ".", "/")+".py"))
		}
	}
	return layout, err
}

// rootsIn returns the usual roots, and those that a pyproject.toml names.
func rootsIn(doc dep.Value) []string {
	tool := doc.At("tool")
	roots := append(usualRoots(), tool.Text("setuptools", "package-dir", ""), tool.Text("maturin", "python-source"))
	roots = append(roots, tool.At("setuptools", "packages", "find", "where").Texts()...)
	for _, pkg := range tool.At("poetry", "packages").List() {
		roots = append(roots, pkg.Text("from"))
	}
	return dep.NonEmpty(roots...)
}
