package syntax

import (
	"regexp"
	"strings"
	"sync"
)

// jsDocTag matches "@param {Type} name", "@param {Type} [name=default]" and "@returns {Type}".
var jsDocTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@(param|returns?)\s+\{((?:[^{}]|\{[^{}]*\})*)\}[ \t]*(\[?)([\w$.]*)`)
})

// applyJSDoc gives a JavaScript function the types that its doc comment states.
func (w *jsWalker) applyJSDoc(id int) {
	s := w.symbol(id)
	if w.file.Language != JavaScript || !strings.Contains(s.Doc, "{") {
		return
	}
	for _, tag := range jsDocTag().FindAllStringSubmatch(s.Doc, -1) {
		typ, optional := strings.CutSuffix(w.oneLine(tag[2], maxSignatureBytes), "=")
		if tag[1] != "param" {
			s.Type = typ
			w.yield(id, jsDocValue(typ))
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
func jsDocValue(typ string) Expr {
	typ = strings.TrimLeft(strings.ReplaceAll(typ, " ", ""), "?!")
	typ = strings.TrimSuffix(strings.TrimSuffix(typ, "|undefined"), "|null")
	if promised, ok := strings.CutPrefix(typ, "Promise<"); ok {
		typ = strings.TrimSuffix(promised, ">")
	}
	typ, isArray := strings.CutSuffix(typ, "[]")
	if !isPath(typ) || typ == "any" || strings.EqualFold(typ, "object") {
		return Unknown
	}
	if isArray {
		return Expr(typ).instance().collection()
	}
	return Expr(typ).instance()
}

// documentedArgs returns the values of a JavaScript function's parameters, as its doc comment types them.
func (w *jsWalker) documentedArgs(id int) (args []Expr) {
	if w.file.Language == JavaScript {
		for _, param := range w.symbol(id).Params {
			args = append(args, jsDocValue(param.Type))
		}
	}
	return args
}
