package rust

import (
	"cmp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// useTree flattens one use declaration; prefix is the path of the braces around n.
func (w *walker) useTree(n cst.Node, prefix string, public bool) {
	join := func(path string) string {
		if path = w.OneLine(path, model.MaxExprBytes); prefix == "" || path == "" {
			return prefix + path
		}
		return prefix + "::" + path
	}
	switch n.Kind() {
	case "scoped_use_list":
		if path := join(n.Field("path").Text()); len(path) < extract.MaxSignatureBytes {
			w.useTree(n.Field("list"), path, public)
		}
		return
	case "use_list":
		for part := range n.Children() {
			w.useTree(part, prefix, public)
		}
		return
	}
	path, alias := join(n.Text()), n.Field("alias")
	if alias.Exists() {
		path = join(n.Field("path").Text())
	}
	path = strings.TrimSuffix(path, "::self")
	imported := model.Import{From: path, Name: model.All, Local: strings.TrimPrefix(path, externPrefix), Renamed: alias.Exists()}
	if last := strings.LastIndex(path, "::"); last > 0 {
		imported.From, imported.Name, imported.Local = path[:last], path[last+2:], path[last+2:]
	}
	imported.Local = cmp.Or(alias.Text(), imported.Local)
	if alias.Exists() {
		n = n.Field("path")
	}
	if imported.Name != model.All {
		imported.Column = n.Field("name").Or(n).Column()
	}
	if w.Symbol(w.In).Kind != model.Macro {
		w.AddImport(imported, n.Start())
	}
	if public {
		w.AddExport(model.Export{Name: imported.Local, Local: imported.Name, From: imported.From}, n.Start())
	}
}
