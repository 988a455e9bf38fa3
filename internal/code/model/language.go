package model

// Language is the language of a file.
type Language string

// The languages. Text is any other file; it has no facts but its length.
const (
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	JavaScript Language = "javascript"
	Vue        Language = "vue"
	Svelte     Language = "svelte"
	Astro      Language = "astro"
	Go         Language = "go"
	Python     Language = "python"
	Rust       Language = "rust"
	Java       Language = "java"
	CSharp     Language = "csharp"
	Markdown   Language = "markdown"
	RST        Language = "rst"
	Text       Language = "text"
)

// IsCode reports whether l is a programming language.
func (l Language) IsCode() bool { return l != "" && l != Text && l != Markdown && l != RST }

// IsScript reports whether l is JavaScript or TypeScript, whose files import each other.
func (l Language) IsScript() bool {
	return l == TypeScript || l == TSX || l == JavaScript || l == Vue || l == Svelte || l == Astro
}
