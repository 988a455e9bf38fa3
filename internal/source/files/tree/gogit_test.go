package tree

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// These benchmarks are the reason why go-git's readers are not used: every query of
// a working folder walks it.

func manyPaths() (paths []string) {
	for i := range 10000 {
		paths = append(paths, fmt.Sprintf("packages/p%03d/src/parts/file%05d.ts", i/100, i))
	}
	return paths
}

func BenchmarkIgnoreBesideGoGit(b *testing.B) {
	lines := strings.Fields("node_modules/ dist/ build/ coverage/ .cache/ .idea/ .vscode/* !.vscode/settings.json .env .env.* .DS_Store " +
		"*.log *.pid *.tmp *.tgz *.tsbuildinfo /out /tmp docs/_build **/generated/*.ts")
	paths := manyPaths()
	b.Run("ours", func(b *testing.B) {
		rules := &ruleSet{rules: parseRules([]byte(strings.Join(lines, "\n")))}
		for b.Loop() {
			for _, file := range paths {
				rules.ignores(file, path.Base(file), false)
			}
		}
	})
	b.Run("go-git", func(b *testing.B) {
		var patterns []gitignore.Pattern
		for _, line := range lines {
			patterns = append(patterns, gitignore.ParsePattern(line, nil))
		}
		matcher := gitignore.NewMatcher(patterns)
		for b.Loop() {
			for _, file := range paths {
				matcher.Match(strings.Split(file, "/"), false)
			}
		}
	})
}

func BenchmarkIndexBesideGoGit(b *testing.B) {
	staged := &index.Index{Version: 2}
	for _, file := range manyPaths() {
		staged.Add(file)
	}
	var data bytes.Buffer
	if err := index.NewEncoder(&data).Encode(staged); err != nil {
		b.Fatal(err)
	}
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			if got := len(parseIndex(data.Bytes(), "")); got != len(staged.Entries) {
				b.Fatalf("read %d entries", got)
			}
		}
	})
	b.Run("go-git", func(b *testing.B) {
		for b.Loop() {
			if err := index.NewDecoder(bytes.NewReader(data.Bytes())).Decode(&index.Index{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
