package golang

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// unpublished knows the exports of internal packages and of programs. A package main
// that does nothing by itself is a plugin or a magefile, whose exports are found by name.
func unpublished(r *resolve.Resolver, files []*resolve.File) func(*resolve.File, int) bool {
	isProgram := map[string]bool{}
	for _, f := range files {
		main := slices.IndexFunc(f.Symbols, func(s model.Declaration) bool { return s.Name == "main" && s.Flags.Has(model.Entry) })
		if main >= 0 && slices.ContainsFunc(f.Refs, func(ref model.Ref) bool { return int(ref.In) == main }) {
			isProgram[path.Dir(f.Path)] = true
		}
	}
	closed := map[string]bool{}
	for _, f := range files {
		switch content := r.Source().Read(f.Path); {
		case bytes.Contains(content, []byte("//go:wasmexport ")):
		case f.Package == "main":
			closed[f.Path] = isProgram[path.Dir(f.Path)] && !bytes.Contains(content, []byte("//go:build"))
		default:
			closed[f.Path] = strings.Contains("/"+f.Path, "/internal/")
		}
	}
	return func(f *resolve.File, _ int) bool { return closed[f.Path] }
}

// directives covers the functions that C, the linker or a WebAssembly host calls.
func directives(content []byte) (found []byte) {
	for line := range bytes.Lines(content) {
		if bytes.HasPrefix(line, []byte("//export ")) || bytes.HasPrefix(line, []byte("//go:linkname ")) || bytes.HasPrefix(line, []byte("//go:wasmexport ")) {
			found = append(found, line...)
		}
	}
	return found
}
