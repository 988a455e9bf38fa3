package rust

import (
	"bytes"
	"path"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// unpublished knows the public items of a package that has a program and no library.
func unpublished(r *resolve.Resolver, files []*resolve.File) func(*resolve.File, int) bool {
	closed := map[string]bool{}
	for _, f := range files {
		closed[f.Path] = isInProgram(r.Source(), f.Path)
	}
	return func(f *resolve.File, _ int) bool { return closed[f.Path] }
}

func isInProgram(source *model.Source, file string) bool {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if manifest := path.Join(dir, "Cargo.toml"); source.Has(manifest) {
			content := source.Read(manifest)
			hasLibrary := source.Has(path.Join(dir, "src/lib.rs")) || bytes.Contains(content, []byte("[lib]"))
			return !hasLibrary && (source.Has(path.Join(dir, "src/main.rs")) || bytes.Contains(content, []byte("[[bin]]")))
		}
		if dir == path.Dir(dir) {
			return false
		}
	}
}
