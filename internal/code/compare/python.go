package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
)

// pyright asks pyright-langserver, which must be on the PATH. Words in short
// strings are asked about too, for annotations and f-strings.
func pyright() oracle {
	inModulePath := regexp.MustCompile(`^\s*(from [\w.]*|import [\w., ]*)$`)
	return server{
		tokens: regexp.MustCompile(`(?s)(?:^|\s)#[^\n]*|""".*?"""|'''.*?'''|\d\w*|([\pL_][\pL\d_]*)`),
		keywords: strings.Fields(`and as assert async await break class continue def del elif else except finally for from global if
			import in is lambda nonlocal not or pass raise return try while with yield None True False self cls`),
		standard: regexp.MustCompile(`/typeshed-fallback/stdlib/`),
		kind: func(before, _, after string) string {
			switch {
			case inModulePath.MatchString(before):
				return "modules in imports"
			case strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") && !strings.HasSuffix(before, "."):
				return "keyword arguments"
			}
			return ""
		},
		rekind: func(r reference, line string) string {
			all := func(test func(place) bool) bool {
				return !slices.ContainsFunc(r.Declarations, func(p place) bool { return !test(p) })
			}
			switch {
			case all(func(p place) bool { return p.Line == 0 }):
				return "modules"
			case all(func(p place) bool { return strings.Contains(filepath.ToSlash(p.File), "/typeshed-fallback/stubs/") }):
				return "only in pyright's own stubs"
			case strings.HasSuffix(line[:r.At.Column-1], " as "):
				return "new names in imports"
			}
			return ""
		},
		prepare: activate,
	}
}

// activate puts the project's virtual environment first on the PATH, where pyright
// looks for an interpreter.
func activate(dir string) error {
	for _, name := range []string{".venv", "venv"} {
		if programs := filepath.Join(dir, name, "bin"); disk.Exists(programs) {
			return os.Setenv("PATH", programs+string(os.PathListSeparator)+os.Getenv("PATH"))
		}
	}
	return nil
}
