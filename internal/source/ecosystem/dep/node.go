package dep

import (
	"encoding/xml"
	"strings"
)

// Node is an XML element whose children's names are data, as properties' are.
// Names match in any letter case, as in MSBuild.
type Node struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []Node     `xml:",any"`
	Content  string     `xml:",chardata"`
}

// Name returns the element's name, without its namespace.
func (n Node) Name() string { return n.XMLName.Local }

// Is reports whether the element has that name.
func (n Node) Is(name string) bool { return strings.EqualFold(n.Name(), name) }

// All returns the elements at a path of names below n.
func (n Node) All(names ...string) []Node {
	if len(names) == 0 {
		return []Node{n}
	}
	var found []Node
	for _, child := range n.Children {
		if child.Is(names[0]) {
			found = append(found, child.All(names[1:]...)...)
		}
	}
	return found
}

// At returns the first element at a path of names, or the zero Node.
func (n Node) At(names ...string) Node {
	if found := n.All(names...); len(found) > 0 {
		return found[0]
	}
	return Node{}
}

// Text returns the trimmed text of the first element at a path of names.
func (n Node) Text(names ...string) string { return strings.TrimSpace(n.At(names...).Content) }

// Attr returns an attribute's trimmed value.
func (n Node) Attr(name string) string {
	for _, attr := range n.Attrs {
		if strings.EqualFold(attr.Name.Local, name) {
			return strings.TrimSpace(attr.Value)
		}
	}
	return ""
}

// Expand replaces each reference between open and end, as in "${name}", by its
// value, which may hold further references. It reports false if one has no
// value, or if they go round in a circle or grow without bound.
func Expand(s, open, end string, value func(name string) (string, bool)) (string, bool) {
	const mostReferences, longest = 64, 4 << 10
	for range mostReferences {
		before, rest, found := strings.Cut(s, open)
		if !found {
			return s, true
		}
		name, after, closed := strings.Cut(rest, end)
		replacement, ok := value(name)
		if s = before + replacement + after; !ok || !closed || len(s) > longest {
			break
		}
	}
	return "", false
}
