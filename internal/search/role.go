package search

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Role is what a file is for, which decides the questions it may answer.
type Role uint8

// The roles of a file.
const (
	Code Role = iota
	Docs
	Changelog
	Example
	Test
	// Aside is code that is rarely the subject: vendored, generated, or the
	// project's own tooling.
	Aside
	// Data is configuration, legal text and whatever else is neither code nor a manual.
	Data
)

// String names the role as explanations do.
func (r Role) String() string {
	return [...]string{"code", "docs", "changelog", "example", "test", "vendored or generated", "data"}[min(r, Data)]
}

// IsProse reports whether files of this role are written for people alone.
func (r Role) IsProse() bool { return r == Docs || r == Changelog }

// RoleOf tells a file's role by its path.
func RoleOf(file string) Role {
	folder, base := path.Split(file)
	extension := strings.ToLower(path.Ext(base))
	name := strings.TrimSuffix(base, path.Ext(base))
	lower := strings.ToLower(name)
	under := func(names string) bool {
		return slices.ContainsFunc(strings.Split(strings.ToLower(folder), "/"), func(f string) bool {
			return among(strings.Trim(f[strings.LastIndexByte(f, '.')+1:], "_"), names)
		})
	}
	prose := among(extension, ".md .mdx .markdown .rst .rest .adoc .asciidoc .rdoc") ||
		among(extension, ".txt") && under("doc docs") || (extension == "" || extension == ".txt") && among(lower, "readme "+changelogNames)
	code := !prose && (lang.NameOf(file) != model.Text || among(extension, otherCode))
	switch {
	case under("testdata fixtures fixture snapshots mocks"), strings.Contains("/"+folder, "/internal/test"):
		return Test
	case !prose && !code, prose && (under("github changeset") || among(lower, boilerplateNames)):
		return Data
	case under("vendor vendored third_party thirdparty node_modules"):
		return Aside
	case prose && (among(lower, changelogNames) || strings.HasPrefix(lower, "changelog") || under("changelog changelogs releases")):
		return Changelog
	case prose:
		return Docs
	case extension == ".go" && strings.HasSuffix(lower, "_test") && strings.Contains(lower, "example"):
		return Example
	case isTestName(name) || under("test tests spec e2e bench benches benchmark benchmarks unittests testsuite"):
		return Test
	case under("example examples sample samples demo demos docs_src"):
		return Example
	case base == "doc.go":
		return Docs
	case under("scripts umd"):
		return Aside
	}
	return Code
}

const (
	changelogNames   = "changelog changes history news releases release_notes release-notes releasenotes version_history"
	boilerplateNames = "license licence notice authors contributors contributing code_of_conduct security maintainers"
	// otherCode lists languages that have no parser here and are searched as plain code.
	otherCode = ".c .h .cc .cpp .cxx .hpp .hh .m .mm .kt .kts .scala .swift .rb .php .ex .exs .erl .hs .lua .zig .dart " +
		".sh .bash .zsh .ps1 .pl .r .jl .clj .ml .fs .vb .groovy .vue .svelte .astro .proto .graphql .sql .pyx .css .scss"
)

func isTestName(name string) bool {
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(name, suffix) && name != suffix }
	return strings.HasPrefix(name, "test_") && !strings.HasPrefix(name, "test_util") || name == "conftest" || name == "tests" ||
		slices.ContainsFunc([]string{"_test", "_tests", "_spec", ".test", ".spec", ".test-d", ".bench", "Test", "Tests"}, hasSuffix)
}

// among reports whether word is one of the words of list, which spaces separate.
func among(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}
