package typescript

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/jsnode"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// applyJSDoc gives a JavaScript function the types that its doc comment states.
func (w *walker) applyJSDoc(id int) {
	s := w.Symbol(id)
	if w.File.Language != javaScript || !strings.Contains(s.Doc, "{") {
		return
	}
	for _, tag := range jsnode.Tags(s.Doc) {
		typ := w.OneLine(tag.Type, extract.MaxSignatureBytes)
		if tag.Kind == "returns" {
			s.Type = typ
			w.Yield(id, jsDocValue(typ))
		}
		for i := range s.Params {
			if param := &s.Params[i]; tag.Kind == "param" && param.Name == tag.Name {
				param.Type, param.Optional = typ, param.Optional || tag.Optional
			}
		}
	}
}

// jsDocValue is a value of a JSDoc type that is a name, perhaps optional, promised or in an array.
func jsDocValue(typ string) model.Expr {
	typ = strings.TrimLeft(strings.ReplaceAll(typ, " ", ""), "?!")
	typ = strings.TrimSuffix(strings.TrimSuffix(typ, "|undefined"), "|null")
	if promised, ok := strings.CutPrefix(typ, "Promise<"); ok {
		typ = strings.TrimSuffix(promised, ">")
	}
	typ, isArray := strings.CutSuffix(typ, "[]")
	if !extract.IsPath(typ) || typ == "any" || strings.EqualFold(typ, "object") {
		return model.Unknown
	}
	if isArray {
		return model.Expr(typ).Instance().Collection()
	}
	return model.Expr(typ).Instance()
}

// documentedArgs returns the values of a JavaScript function's parameters, as its doc comment types them.
func (w *walker) documentedArgs(id int) (args []model.Expr) {
	if w.File.Language == javaScript {
		for _, param := range w.Symbol(id).Params {
			args = append(args, jsDocValue(param.Type))
		}
	}
	return args
}
