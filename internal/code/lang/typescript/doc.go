package typescript

import (
	"regexp"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// jsDocTag matches "@param {Type} name", "@param {Type} [name=default]" and "@returns {Type}".
var jsDocTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@(param|returns?)\s+\{((?:[^{}]|\{[^{}]*\})*)\}[ \t]*(\[?)([\w$.]*)`)
})

// applyJSDoc gives a JavaScript function the types that its doc comment states.
func (w *walker) applyJSDoc(id int) {
	s := w.Symbol(id)
	if w.File.Language != model.JavaScript || !strings.Contains(s.Doc, "{") {
		return
	}
	for _, tag := range jsDocTag().FindAllStringSubmatch(s.Doc, -1) {
		typ, optional := strings.CutSuffix(w.OneLine(tag[2], extract.MaxSignatureBytes), "=")
		if tag[1] != "param" {
			s.Type = typ
			w.Yield(id, jsDocValue(typ))
			continue
		}
		for i := range s.Params {
			if param := &s.Params[i]; param.Name == tag[4] {
				param.Type, param.Optional = typ, param.Optional || optional || tag[3] != ""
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
	if w.File.Language == model.JavaScript {
		for _, param := range w.Symbol(id).Params {
			args = append(args, jsDocValue(param.Type))
		}
	}
	return args
}
