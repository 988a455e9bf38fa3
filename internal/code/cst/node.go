package cst

import (
	"iter"
	"slices"
	"strings"
	"time"
)

type tree struct {
	*Grammar
	nodes  []node
	source string
	// The tree is that of the repaired source, after recovery's edits.
	repaired string
	edits    edits
	lines    Lines
	// deadline ends the time that the file may take, with all its parts parsed again.
	deadline time.Time
	unparsed []span
}

// Node is a place in a tree. Nodes are comparable. The zero Node is no node, and
// every method accepts it, so that a path such as n.Field("a").Field("b").Text()
// needs no checks.
type Node struct {
	tree *tree
	id   uint32
}

// Exists reports whether n is a node.
func (n Node) Exists() bool { return n.tree != nil }

// Or returns n if it exists, and other if not.
func (n Node) Or(other Node) Node {
	if n.Exists() {
		return n
	}
	return other
}

func (n Node) data() node {
	if n.tree == nil {
		return node{}
	}
	return n.tree.nodes[n.id]
}

func (n Node) at(id uint32) Node {
	if id == 0 {
		return Node{}
	}
	return Node{n.tree, id}
}

// Kind is the grammar's name for n: a rule, a token's own text, or ERROR.
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if symbol := int(n.tree.nodes[n.id].symbol); symbol < len(n.tree.kinds) {
		return n.tree.kinds[symbol]
	}
	return "ERROR"
}

// FieldName is the role that n has in its parent, if the grammar names one.
func (n Node) FieldName() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.fields[n.tree.nodes[n.id].field]
}

// Text is n's source. It shares memory with the whole file's.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.source[n.Start():n.End()]
}

// Start is the offset of n's first byte.
func (n Node) Start() int { return int(n.data().start) }

// End is the offset after n's last byte.
func (n Node) End() int { return int(n.data().end) }

// Line is the line that n starts on, from 1.
func (n Node) Line() int {
	line, _ := n.position(n.Start())
	return line
}

// Column is the byte in its line that n starts at, from 1.
func (n Node) Column() int {
	_, column := n.position(n.Start())
	return column
}

// EndLine is the line of n's last byte.
func (n Node) EndLine() int {
	line, _ := n.position(max(n.Start(), n.End()-1))
	return line
}

func (n Node) position(offset int) (line, column int) {
	if n.tree == nil {
		return 0, 0
	}
	return n.tree.lines.Position(offset)
}

// IsNamed reports whether n stands for a rule, and not for a keyword or punctuation.
func (n Node) IsNamed() bool { return n.data().flags&named != 0 }

// IsComment reports whether n is a comment, or other text that may stand anywhere.
func (n Node) IsComment() bool {
	data := n.data()
	return data.flags&extra != 0 && data.symbol != errorSymbol
}

// HasError reports whether anything in n failed to parse.
func (n Node) HasError() bool { return n.data().flags&damaged != 0 }

// Unparsed yields the byte offsets of what did not parse in n's file, in no order.
// They are equal where something is missing.
func (n Node) Unparsed() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if n.tree == nil {
			return
		}
		for _, s := range n.tree.unparsed {
			if !yield(s.start, s.end) {
				return
			}
		}
	}
}

// TimedOut reports whether n's file has used up its time, so that recovery or
// [Node.Reparse] may have stopped early.
func (n Node) TimedOut() bool { return n.tree != nil && time.Now().After(n.tree.deadline) }

// Parent is the node that holds n.
func (n Node) Parent() Node { return n.at(n.data().parent) }

// Prev is the sibling before n, which may be a token or a comment.
func (n Node) Prev() Node { return n.at(n.data().prev) }

// Next is the sibling after n, which may be a token or a comment.
func (n Node) Next() Node { return n.at(n.data().next) }

// Head is n's first child of any sort, from which [Node.Next] reaches the rest.
func (n Node) Head() Node {
	if n.data().flags&hasChild == 0 {
		return Node{}
	}
	return Node{n.tree, n.id + 1}
}

// Children yields n's named children, without comments.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.Head(); child.Exists(); child = child.Next() {
			if child.IsNamed() && !child.IsComment() && !yield(child) {
				return
			}
		}
	}
}

// Nth is the child at that index among [Node.Children].
func (n Node) Nth(index int) Node {
	for child := range n.Children() {
		if index == 0 {
			return child
		}
		index--
	}
	return Node{}
}

// First is the first of [Node.Children].
func (n Node) First() Node { return n.Nth(0) }

// Last is the last of [Node.Children].
func (n Node) Last() (last Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}

// Field is n's first child with that role.
func (n Node) Field(name string) Node {
	for child := n.Head(); child.Exists(); child = child.Next() {
		if child.FieldName() == name {
			return child
		}
	}
	return Node{}
}

// Child is n's first child of that kind, named or not.
func (n Node) Child(kind string) Node {
	for child := n.Head(); child.Exists(); child = child.Next() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// Has reports whether n has a child of that kind, such as "static" or "?".
func (n Node) Has(kind string) bool { return n.Child(kind).Exists() }

// String shows n's named nodes as an S-expression.
func (n Node) String() string {
	parts := []string{n.Kind()}
	for child := range n.Children() {
		if field := child.FieldName(); field != "" {
			parts = append(parts, field+":")
		}
		parts = append(parts, child.String())
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// Lines holds the offset at which each line of a text starts.
type Lines []int32

// LinesOf indexes source.
func LinesOf(source string) Lines {
	lines := make(Lines, 1, strings.Count(source, "\n")+1)
	for offset := 0; ; {
		length := strings.IndexByte(source[offset:], '\n')
		if length < 0 {
			return lines
		}
		offset += length + 1
		lines = append(lines, int32(offset))
	}
}

// Position is the line and byte column of an offset, both from 1.
func (l Lines) Position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(l, int32(max(offset, 0))+1)
	return line, offset - int(l[line-1]) + 1
}
