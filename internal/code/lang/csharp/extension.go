package csharp

import (
	"regexp"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

const extensionKeyword = "extension"

// extensionsAsClasses turns "extension<T>(List<T> list)" into a class with no parameters.
// The grammar would take such a block for a constructor.
func extensionsAsClasses() cst.Repair {
	repair := cst.Edit(`(?m)(?:^|[;{}])[ \t]*(`+extensionKeyword+`)\s*(?:<[^(){};]*>\s*)?(\((?:[^(){};]|\([^(){};]*\))*\))\s*(?:where\s[^{};]*)?\{`, func(group []byte) {
		if group[0] == '(' {
			cst.Fill(group, ' ')
		} else {
			copy(group, "class ___")
		}
	})
	repair.Misread = extensionKeyword
	return repair
}

// extensionBlock declares a block's members in the class around it, as extensions of its receiver.
func (w *walker) extensionBlock(n cst.Node) {
	start := n.Child("type_parameter_list").Or(n.Field("name")).End()
	written := w.Text[start:n.Child("type_parameter_constraints_clause").Or(n.Field("body")).Start()]
	parts := receiverParts().FindStringSubmatch(w.OneLine(written, extract.MaxSignatureBytes))
	if parts == nil {
		w.children(n.Field("body"))
		return
	}
	defer w.Leave(w.Block())
	w.typeParams(n)
	param, first := model.Param{Type: parts[1], Name: parts[2]}, len(w.File.Symbols)
	container := strings.TrimSuffix(extract.TypeName(param.Type), "?")
	if _, isParam := w.Lookup(extract.TypeParamKey(container)); isParam || !extract.IsPath(container) {
		w.Bind(param.Name, model.Unknown)
	} else {
		if at := strings.Index(written, container); extract.IsCapitalized(container) && !strings.Contains(container, ".") && at >= 0 {
			w.Ref("", container, start+at, extract.AsType())
		}
		w.Bind(param.Name, model.Expr(container).Instance())
	}
	w.children(n.Field("body"))
	for id := first; id < len(w.File.Symbols); id++ {
		if s := w.Symbol(id); s.Parent == w.In {
			if s.Kind == model.Method && !s.Flags.Has(model.Static) {
				s.Params = append([]model.Param{param}, s.Params...) // as for a method whose first parameter is "this"
			}
			s.Flags, s.Container = s.Flags|model.Extension, container
		}
	}
}

// receiverParts finds the type and the optional name in "([Attribute] ref Type name)".
var receiverParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\((?:\[.*?\]\s*|(?:ref|in|readonly|scoped)\s+)*(.+?)(?:\s+(\w+))?\)$`)
})
