package crates

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func conventions() dep.Conventions {
	return dep.Conventions{
		Outer: func(imported string) string {
			if crate, _, nested := strings.Cut(imported, "::"); nested {
				return crate
			}
			return ""
		},
		IsImport:    func(string, bool) bool { return true },
		Builtin:     isStandard,
		Identifier:  func(word string) bool { return strings.Contains(word, "::") },
		ShortNames:  true,
		CommonWords: true,
	}
}

func isStandard(imported string) bool {
	crate, _, _ := strings.Cut(imported, "::")
	return slices.Contains([]string{"std", "core", "alloc", "proc_macro", "test"}, crate)
}
