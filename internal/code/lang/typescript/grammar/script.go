package grammar

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
)

// Script is the code in a file.
type Script struct {
	// Text is as long as the file, and has its lines. What is not code is blank.
	Text    string
	Grammar *cst.Grammar
	// Typed says that it is TypeScript.
	Typed bool
}

// PlainInterpreters lists the programs that run JavaScript.
func PlainInterpreters() []string { return []string{"node", "nodejs", "zx"} }

// TypedInterpreters lists the programs that run TypeScript.
func TypedInterpreters() []string { return []string{"tsx", "ts-node", "deno", "bun"} }

// IsComponent reports whether a file holds scripts within markup.
func IsComponent(file string) bool {
	return slices.Contains([]string{".vue", ".svelte", ".astro"}, strings.ToLower(path.Ext(file)))
}

// IsExecutable reports whether content's #! line makes it JavaScript or TypeScript.
func IsExecutable(content []byte) bool {
	return slices.Contains(append(PlainInterpreters(), TypedInterpreters()...), extract.Interpreter(content))
}

// ScriptOf returns the code in a file, with a grammar that gives TypeScript's trees.
// For a component that is its scripts, and each of their names that its template uses,
// as a statement of its own.
func ScriptOf(ctx context.Context, file, content string) Script {
	extension := strings.ToLower(path.Ext(file))
	switch extension {
	case ".ts", ".mts", ".cts":
		return Script{content, TypeScript(), true}
	case ".vue", ".svelte", ".astro":
		return readComponent(extension, content).script(ctx)
	case "":
		if slices.Contains(TypedInterpreters(), extract.Interpreter([]byte(content))) {
			return Script{content, TypeScript(), true}
		}
	}
	return Script{content, TSX(), extension == ".tsx"}
}

// component is a single-file component taken apart.
type component struct {
	extension, content string
	// code and markup are the file with all else blanked.
	code, markup []byte
	language     string
	// shared says that the template sees the script's names. Without "setup", Vue's does not.
	shared bool
}

const tagAttributes = `((?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?)`

var (
	frontMatter = lazily(`(?s)\A\s*---(.*?\n)[ \t]*---`)
	rawElement  = lazily(`(?s)<!--.*?-->|<(script|style)` + tagAttributes + `>`)
	attribute   = lazily(`([^\s="']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+)))?`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func readComponent(extension, content string) *component {
	c := &component{extension: extension, content: content, code: []byte(content), markup: []byte(content), shared: extension != ".vue"}
	cst.Fill(c.code, ' ')
	at := 0
	if extension == ".astro" {
		c.language = "ts"
		if match := frontMatter().FindStringSubmatchIndex(content); match != nil {
			at = match[1]
			c.keep(match[2], match[3])
			cst.Fill(c.markup[:at], ' ')
		}
	}
	for {
		match := rawElement().FindStringSubmatchIndex(content[at:])
		if match == nil {
			return c
		}
		start, body, end := at+match[0], at+match[1], at+match[1]
		if match[2] >= 0 && !strings.HasSuffix(content[:body], "/>") {
			name := content[at+match[2] : at+match[3]]
			inner, _, _ := strings.Cut(content[body:], "</"+name)
			if end += len(inner); name == "script" && c.readAttributes(content[at+match[4]:at+match[5]]) {
				c.keep(body, end)
			}
		}
		cst.Fill(c.markup[start:end], ' ')
		at = end
	}
}

// keep copies a script, and ends its last statement.
func (c *component) keep(start, end int) {
	if copy(c.code[start:], c.content[start:end]); end < len(c.code) {
		c.code[end] = ';'
	}
}

// readAttributes reports whether a script element holds JavaScript or TypeScript.
func (c *component) readAttributes(attributes string) bool {
	values := map[string]string{}
	for _, match := range attribute().FindAllStringSubmatch(attributes, -1) {
		values[match[1]] = strings.ToLower(match[2] + match[3] + match[4])
	}
	language, kind := values["lang"], strings.TrimPrefix(strings.TrimPrefix(values["type"], "text/"), "application/")
	if !slices.Contains([]string{"", "js", "jsx", "ts", "tsx", "typescript"}, language) || !slices.Contains([]string{"", "module", "javascript", "typescript"}, kind) {
		return false
	}
	if language = cmp.Or(language, kind); strings.HasPrefix(language, "t") {
		c.language = language
	}
	_, isSetup := values["setup"]
	c.shared = c.shared || isSetup
	return true
}

func (c *component) script(ctx context.Context) Script {
	script := Script{Grammar: TSX(), Typed: c.language != ""}
	if script.Typed && c.language != "tsx" {
		script.Grammar = TypeScript()
	}
	if c.shared {
		root, _ := cst.Parse(ctx, script.Grammar, string(c.code)) // with no tree, no names are known
		c.keepTemplateUses(ctx, topLevelNames(root))
	}
	script.Text = string(c.code)
	return script
}
