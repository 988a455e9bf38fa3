package solver

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// outline is what a file adds to a program. It is skimmed from the tokens, as the
// compiler does, so that thousands of files can be considered and few parsed.
type outline struct {
	imports, requires []string
	// paths and types are the triple-slash references.
	paths, types []string
	// modules are the modules that it declares, and names all that it declares
	// globally or adds to another module.
	modules, names []string
}

var tripleSlash = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^///\s*<reference\s+(path|types)\s*=\s*["']([^"']+)`)
})

// The blocks whose declarations can be seen from other files.
const (
	inOther = iota
	inFile
	inModule
	inGlobal
)

// skimmer holds the last three tokens, the newest first. A string keeps its opening quote.
type skimmer struct {
	outline
	last     [3][]byte
	blocks   []int
	declared [inGlobal + 1][]string
	isModule bool
}

func skim(content []byte) outline {
	k := &skimmer{blocks: []int{inFile}}
	for rest := content; len(rest) > 0; {
		token := rest[:tokenLength(rest)]
		rest = rest[len(token):]
		switch {
		case token[0] <= ' ':
		case token[0] == '/' && len(token) > 1:
			k.comment(token)
		default:
			k.token(token)
			k.last = [3][]byte{token, k.last[0], k.last[1]}
		}
	}
	if k.isModule {
		k.modules, k.names = nil, append(k.declared[inGlobal], k.declared[inModule]...)
	} else {
		k.names = append(k.declared[inGlobal], k.declared[inFile]...)
	}
	return k.outline
}

// tokenLength measures a word, a comment, a string or one other byte. A quote that
// is not closed on its line, as in a regular expression or JSX, stands alone.
func tokenLength(rest []byte) int {
	until := func(from int, end string) int {
		if i := bytes.Index(rest[from:], []byte(end)); i >= 0 {
			return from + i + len(end)
		}
		return len(rest)
	}
	switch first := rest[0]; {
	case isNameByte(first):
		n := 1
		for n < len(rest) && isNameByte(rest[n]) {
			n++
		}
		return n
	case first == '/' && len(rest) > 1 && rest[1] == '/':
		return until(2, "\n")
	case first == '/' && len(rest) > 1 && rest[1] == '*':
		return until(2, "*/")
	case isQuote(first):
		for n := 1; n < len(rest) && (rest[n] != '\n' || first == '`'); n++ {
			switch rest[n] {
			case first:
				return n + 1
			case '\\':
				n++
			}
		}
	}
	return 1
}

func isNameByte(b byte) bool { return model.IsWordByte(b) || b == '$' || b >= 0x80 }

func isQuote(b byte) bool { return b == '"' || b == '\'' || b == '`' }

func (k *skimmer) comment(text []byte) {
	if k.last[0] != nil { // references come before any code
		return
	}
	if found := tripleSlash().FindSubmatch(text); found != nil && string(found[1]) == "path" {
		k.paths = append(k.paths, string(found[2]))
	} else if found != nil {
		k.types = append(k.types, string(found[2]))
	}
}

func (k *skimmer) after(back int, word string) bool { return string(k.last[back]) == word }

func (k *skimmer) token(token []byte) {
	block := k.blocks[len(k.blocks)-1]
	if block == inFile && (k.after(0, "export") || k.after(0, "import") && token[0] != '(') {
		k.isModule = true
	}
	switch {
	case token[0] == '{':
		k.blocks = append(k.blocks, k.opened())
	case token[0] == '}' && len(k.blocks) > 1:
		k.blocks = k.blocks[:len(k.blocks)-1]
	case isQuote(token[0]) && len(token) > 2:
		k.specifier(string(token[1:len(token)-1]), block)
	case block == inOther || !isNameByte(token[0]):
	case k.after(0, "namespace") && k.after(1, "as"):
		k.declared[inGlobal] = append(k.declared[inGlobal], string(token))
	default:
		switch string(k.last[0]) {
		case "var", "let", "const", "function", "class", "interface", "namespace", "module", "type", "enum", "import":
			k.declared[block] = append(k.declared[block], string(token))
		}
	}
}

// opened says what kind of block a brace starts.
func (k *skimmer) opened() int {
	switch {
	case k.after(0, "global"):
		return inGlobal
	case k.after(1, "module") && isQuote(k.last[0][0]):
		return inModule
	}
	return inOther
}

func (k *skimmer) specifier(text string, block int) {
	switch {
	case k.after(0, "from"), k.after(0, "import"), k.after(0, "(") && k.after(1, "import"):
		k.imports = append(k.imports, text)
	case k.after(0, "(") && k.after(1, "require"):
		k.requires = append(k.requires, text)
	case k.after(0, "module") && block == inFile:
		k.modules = append(k.modules, text)
	}
}
