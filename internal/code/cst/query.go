package cst

import (
	"context"
	"fmt"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Query is a set of tree-sitter patterns. It is safe for concurrent use, and is meant to last as long as the program.
type Query struct {
	language *sitter.Language
	compiled *sitter.Query
}

// NewQuery compiles patterns for the trees of a grammar.
func NewQuery(g *Grammar, patterns string) (*Query, error) {
	language := sitter.NewLanguage(unsafe.Pointer(g.language)) //nolint:gosec // the binding's own pointer goes back to it
	compiled, err := sitter.NewQuery(language, patterns)
	if err != nil {
		return nil, fmt.Errorf("the tree-sitter query is not valid: %w", err)
	}
	return &Query{language, compiled}, nil
}

// Matches returns the captured nodes of each match in a file, by their names. It stops early if ctx ends.
//
// Queries run on the runtime's own trees, so the file is parsed once more. That it was parsed in time bounds the cost.
func (q *Query) Matches(ctx context.Context, root Node) (all []map[string]Node) {
	parser := sitter.NewParser()
	defer parser.Close()
	if !root.Exists() || parser.SetLanguage(q.language) != nil {
		return nil
	}
	text := root.tree.edits.apply(root.tree.repaired)
	tree := parser.Parse(text, nil)
	defer tree.Close()
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()

	type place struct {
		start, end uint32
		kind       string
	}
	nodes := map[place]Node{}
	for id := range root.tree.nodes[1:] {
		n := Node{root.tree, uint32(id + 1)}
		nodes[place{n.data().start, n.data().end, n.Kind()}] = n
	}
	matches := cursor.Matches(q.compiled, tree.RootNode(), text)
	for match := matches.Next(); match != nil && ctx.Err() == nil && !root.TimedOut(); match = matches.Next() {
		captured := map[string]Node{}
		for _, c := range match.Captures {
			start, end := root.tree.edits.original(uint32(c.Node.StartByte())), root.tree.edits.original(uint32(c.Node.EndByte()))
			captured[q.compiled.CaptureNames()[c.Index]] = nodes[place{start, end, c.Node.Kind()}]
		}
		all = append(all, captured)
	}
	return all
}
