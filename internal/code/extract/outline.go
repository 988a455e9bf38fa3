package extract

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/cst"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Outline returns a walker for a language that has only a grammar and a query, and so
// gives symbols but no imports or uses. As in tree-sitter's tags.scm files, a pattern
// captures a declaration as @definition.KIND, where KIND is a [model.Kind], and its
// name as @name. Its signature ends at @body, or else at its field of that name.
// A name that several patterns match is declared once.
//
// The walker panics if the query is not valid, which any test of the language shows.
func Outline(grammar func() *cst.Grammar, query string, style Style) func(context.Context, *Builder) {
	compiled := sync.OnceValues(func() (*cst.Query, error) { return cst.NewQuery(grammar(), query) })
	return func(ctx context.Context, b *Builder) {
		q, err := compiled()
		if err != nil {
			panic(err)
		}
		root := b.Parse(ctx, grammar())
		b.Style, b.File.Doc = style, FileComment(root)
		b.declareNested(definitionsOf(q.Matches(ctx, root)))
	}
}

type definition struct {
	kind              model.Kind
	whole, name, body cst.Node
}

// definitionsOf puts each definition before those that it holds.
func definitionsOf(matches []map[string]cst.Node) (all []definition) {
	seen := map[cst.Node]bool{}
	for _, match := range matches {
		for capture, whole := range match {
			if kind, ok := strings.CutPrefix(capture, "definition."); ok && whole.Exists() && match["name"].Exists() && !seen[match["name"]] {
				seen[match["name"]] = true
				all = append(all, definition{model.Kind(kind), whole, match["name"], match["body"].Or(whole.Field("body"))})
			}
		}
	}
	slices.SortStableFunc(all, func(x, y definition) int { return cmp.Or(x.whole.Start()-y.whole.Start(), y.whole.End()-x.whole.End()) })
	return all
}

func (b *Builder) declareNested(all []definition) {
	for len(all) > 0 {
		d, inside := all[0], 1
		for inside < len(all) && all[inside].whole != d.whole && all[inside].whole.Start() < d.whole.End() {
			inside++
		}
		s := model.Declaration{Kind: d.kind, Flags: model.Exported, Signature: b.Header(d.whole.Start(), d.whole, d.body)}
		if s.Kind == model.Function && b.Symbol(b.In).Kind.IsType() {
			s.Kind = model.Method
		}
		outer := b.Enter(b.Declare(s, d.name, d.whole))
		b.Local = b.Local || s.Kind.IsCallable()
		b.declareNested(all[1:inside])
		b.Leave(outer)
		all = all[inside:]
	}
}
