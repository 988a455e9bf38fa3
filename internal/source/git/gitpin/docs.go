package gitpin

import (
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// maxDocsDepth is how far down a repository's docs are looked for.
const maxDocsDepth = 4

// Docs returns the folders and top-level files that hold a repository's
// documentation, but for that of the siblings of the package in folder.
func Docs(files []string, folder string) []string {
	var roots []string
	siblings := folderOf(folder)
	for _, file := range files {
		root := docsRoot(file)
		if root == "" || slices.Contains(roots, root) {
			continue
		}
		owner := folderOf(root)
		if ofSibling := siblings != "" && owner != folder && folderOf(owner) == siblings && !isSite(path.Base(owner)); !ofSibling {
			roots = append(roots, root)
		}
	}
	return roots
}

func docsRoot(file string) string {
	if !IsProse(file) {
		return ""
	}
	parts := strings.Split(file, "/")
	if len(parts) == 1 {
		for _, start := range []string{"readme.", "changelog", "changes", "history", "migrat", "upgrad", "faq"} {
			if strings.HasPrefix(strings.ToLower(file), start) {
				return file
			}
		}
	}
	for i, part := range parts[:min(len(parts)-1, maxDocsDepth)] {
		switch name := strings.ToLower(part); {
		case classify.IsSample(name) || strings.HasPrefix(name, ".") || isOtherEdition(name):
			return ""
		case slices.Contains([]string{"docs", "doc", "documentation", "guide", "guides", "manual", "book"}, name),
			i > 0 && isSite(parts[i-1]) && (name == "content" || name == "pages"):
			return strings.Join(parts[:i+1], "/")
		}
	}
	return ""
}

func isSite(name string) bool {
	return name == "website" || name == "site" || name == "www" || name == "web"
}

// isOtherEdition is true of the folders for other versions and languages.
func isOtherEdition(name string) bool { return name == "versioned_docs" || name == "i18n" }

// IsProse reports whether file is a page of this version's documentation.
func IsProse(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc"}, strings.ToLower(path.Ext(file))) &&
		!slices.ContainsFunc(strings.Split(file, "/"), isOtherEdition)
}
