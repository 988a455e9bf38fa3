package lang

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// BenchmarkParse shows, per language, the cost of all facts beside that of a
// bare parse. It reads the folder in SEARCH_DOCS_BENCH_DIR, or else testdata.
func BenchmarkParse(b *testing.B) {
	files := benchmarkFiles(b)
	for _, test := range []struct {
		extension string
		grammar   *sitter.Language
	}{
		{".ts", typescript.GetLanguage()}, {".js", javascript.GetLanguage()}, {".py", python.GetLanguage()},
		{".rs", rust.GetLanguage()}, {".java", java.GetLanguage()}, {".cs", csharp.GetLanguage()}, {".go", nil},
	} {
		run := func(name string, parse func(content []byte)) {
			b.Run(test.extension[1:]+"/"+name, func(b *testing.B) {
				size := 0
				for b.Loop() {
					size = 0
					for _, content := range files[test.extension] {
						parse(content)
						size += len(content)
					}
				}
				b.SetBytes(int64(size))
			})
		}
		if len(files[test.extension]) > 0 {
			run("bare", func(content []byte) { bareParse(b, test.grammar, content) })
			run("facts", func(content []byte) { Parse(b.Context(), test.extension, content) })
		}
	}
}

func bareParse(b *testing.B, grammar *sitter.Language, content []byte) {
	if grammar == nil {
		_, _ = parser.ParseFile(token.NewFileSet(), "", content, parser.ParseComments|parser.SkipObjectResolution)
		return
	}
	p := sitter.NewParser()
	defer p.Close()
	p.SetLanguage(grammar)
	tree, err := p.ParseCtx(b.Context(), nil, content)
	if err != nil {
		b.Fatal(err)
	}
	tree.Close()
}

func benchmarkFiles(b *testing.B) map[string][][]byte {
	files := map[string][][]byte{}
	add := func(path string, content []byte) {
		if Skip(path, content) == "" {
			files[filepath.Ext(path)] = append(files[filepath.Ext(path)], content)
		}
	}
	dir := os.Getenv("SEARCH_DOCS_BENCH_DIR")
	if dir == "" {
		for _, archive := range archives(b) {
			for _, file := range archive.Files {
				add(file.Name, file.Data)
			}
		}
		return files
	}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		add(path, content)
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return files
}
