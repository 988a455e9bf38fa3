// Package grammar holds the grammars of JavaScript and TypeScript, for both the
// walker and the solver.
package grammar

import (
	"sync"

	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// The grammars. TSX also reads JavaScript.
var (
	TypeScript = sync.OnceValue(func() *cst.Grammar { return cst.NewGrammar(typescript.LanguageTypescript(), typeScriptRepairs()...) })
	TSX        = sync.OnceValue(func() *cst.Grammar { return cst.NewGrammar(typescript.LanguageTSX(), typeScriptRepairs()...) })
	JavaScript = sync.OnceValue(func() *cst.Grammar { return cst.NewGrammar(javascript.Language(), javaScriptRepairs()...) })
)
