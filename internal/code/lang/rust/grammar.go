package rust

import (
	"sync"

	binding "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

var grammar = sync.OnceValue(func() *cst.Grammar { return cst.NewGrammar(binding.Language()) })
