package lang

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// BenchmarkParse shows the cost of all facts, per language. It reads the folder
// in SEARCH_DOCS_BENCH_DIR, or else testdata.
func BenchmarkParse(b *testing.B) {
	files := benchmarkFiles(b)
	for _, extension := range slices.Sorted(maps.Keys(files)) {
		if !NameOf(extension).IsCode() {
			continue
		}
		b.Run(extension[1:], func(b *testing.B) {
			size := 0
			for b.Loop() {
				size = 0
				for _, content := range files[extension] {
					Parse(b.Context(), extension, content)
					size += len(content)
				}
			}
			b.SetBytes(int64(size))
		})
	}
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
