package resolve

import "strings"

// Java's packages and C#'s namespaces have no file of their own. A dotted name
// that is no type is taken for one, and so needs no list of those that exist.

// inSpaces finds a type in any of the namespaces, or else takes name for a
// further part of theirs.
func (q *query) inSpaces(spaces []string, name string, w want) value {
	var longer []string
	for _, space := range spaces {
		if decls := q.inTable(scopeName(q.home.Language, space), "", name); len(decls) > 0 {
			return valueOf(decls...)
		}
		longer = append(longer, strings.TrimPrefix(space+"."+name, "."))
	}
	if w != aQualifier {
		return value{}
	}
	return value{spaces: longer}
}

// inPath follows a dotted name from the namespaces, to a type or a namespace.
func (q *query) inPath(spaces []string, name string) value {
	v := value{spaces: spaces}
	for part := range strings.SplitSeq(string(dotted(name)), ".") {
		v = q.member(v, part, aQualifier)
	}
	return v
}

// namespaced holds the rules that Java and C# share.
type namespaced struct{}

func (q *query) hasNamespaces() bool { return q.language == java{} || q.language == csharp{} }

func (namespaced) inModule(q *query, module value, name string, w want) value {
	return q.inSpaces(module.spaces, name, w)
}

func (namespaced) offered(_ *query, f *File) []string { return f.exportedNames() }

func (namespaced) exported(_ *query, f *File, name string) []Decl { return f.declaredAtTop(name) }
