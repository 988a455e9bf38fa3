package syntax

import (
	"context"
	"path"
	"slices"
	"strings"
)

// Language is the language of a file.
type Language string

// The languages. Text is any other file; it has no facts but its length.
const (
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	JavaScript Language = "javascript"
	Go         Language = "go"
	Python     Language = "python"
	Rust       Language = "rust"
	Java       Language = "java"
	CSharp     Language = "csharp"
	Markdown   Language = "markdown"
	RST        Language = "rst"
	Text       Language = "text"
)

// languageRow says which files are in a language, and how their facts are read.
type languageRow struct {
	language   Language
	extensions []string
	extract    func(context.Context, *builder)
}

var languageRows = []languageRow{
	{TypeScript, []string{".ts", ".mts", ".cts"}, extractTypeScript},
	{TSX, []string{".tsx"}, extractTSX},
	{JavaScript, []string{".js", ".mjs", ".cjs", ".jsx"}, extractJavaScript},
	{Go, []string{".go"}, extractGo},
	{Python, []string{".py", ".pyi", ".pyw"}, extractPython},
	{Rust, []string{".rs"}, extractRust},
	{Java, []string{".java"}, extractJava},
	{CSharp, []string{".cs", ".csx"}, extractCSharp},
	{Markdown, []string{".md", ".mdx", ".markdown"}, extractMarkdown},
	{RST, []string{".rst", ".rest"}, extractRST},
}

func rowOf(name string) languageRow {
	extension := strings.ToLower(path.Ext(name))
	for _, row := range languageRows {
		if slices.Contains(row.extensions, extension) {
			return row
		}
	}
	return languageRow{language: Text}
}

// LanguageOf tells a file's language by its name.
func LanguageOf(path string) Language { return rowOf(path).language }

// IsCode reports whether l is a programming language.
func (l Language) IsCode() bool { return l != "" && l != Text && l != Markdown && l != RST }

// IsScript reports whether l is JavaScript or TypeScript, whose files import each other.
func (l Language) IsScript() bool { return l == TypeScript || l == TSX || l == JavaScript }
