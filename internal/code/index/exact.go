package index

import (
	"context"
	"database/sql"
	"slices"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/index/pack"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// exactPath is no real file's path. Its users are the files with exact edges.
const exactPath = "//exact"

// Use is what a language server says a name means, at Line and Column of In's file.
type Use struct {
	In           Symbol
	Line, Column int
	// Kind is Calls or References.
	Kind EdgeKind
	To   []Symbol
}

// ReplaceEdges swaps the edges at each of the uses for exact ones, all or none.
// Their symbols come from a view of that generation; if the index has moved on
// since, nothing is replaced. What a server's answer rests on is not known, so
// exact edges last until any file changes.
func (ix *Index) ReplaceEdges(ctx context.Context, generation int64, uses []Use) error {
	byFile := map[string][]Use{}
	for _, use := range uses {
		byFile[use.In.File] = append(byFile[use.In.File], use)
	}
	return ix.explain(ix.db.Write(ctx, func(tx *sql.Tx) error {
		v := newView(newSession(ctx, tx))
		if err := v.raise(Edges); err != nil {
			return err
		}
		if v.at.generation != generation {
			return searchdocs.Errorf(searchdocs.TypeAST, searchdocs.CodeInvalidInput, "the files changed during the query").
				WithHint("Ask again.").AsRetryable()
		}
		for path, uses := range byFile {
			if row, ok := v.File(path); ok && row.Language.IsCode() && row.Skipped == "" {
				edges := v.replaced(v.dropEdges(row.ID), uses)
				v.exec(`INSERT INTO links VALUES (?, ?)`, row.ID, pack.Encode(edges, edgeList))
				v.insertUsers(userRows(row.ID, edges))
			}
		}
		v.exec(`UPDATE state SET level = ?`, Edges)
		return v.failure()
	}))
}

func (v *View) replaced(edges []resolve.Edge, uses []Use) []resolve.Edge {
	sites := map[[2]int]bool{}
	for _, use := range uses {
		sites[[2]int{use.Line, use.Column}] = true
	}
	edges = slices.DeleteFunc(edges, func(e resolve.Edge) bool {
		return sites[[2]int{e.Line, e.Column}] && (e.Kind == Calls || e.Kind == References || e.Kind == Unresolved)
	})
	for _, use := range uses {
		for _, to := range use.To {
			edges = append(edges, resolve.Edge{Kind: use.Kind, From: use.In.Index, To: v.targetOf(to), Line: use.Line, Column: use.Column, Exact: true})
		}
	}
	resolve.SortEdges(edges)
	return edges
}

// unlinkExact gives the files that have exact edges back to the built-in resolver.
func (s *session) unlinkExact() {
	for _, file := range column[int64](s, `SELECT file FROM users WHERE target = ?`, int64(resolve.FileKey(exactPath))) {
		s.unlink(file)
	}
}
