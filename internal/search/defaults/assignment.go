package defaults

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

var (
	// statement matches `name = 3`, `name: Type = 3`, `name: 3` and `name: given ?? 3`,
	// after any keywords. It captures the name, the operator, the value and a comma.
	statement = text.Pattern(`^\s*(?:[\w()]+ )*?(\w+)(: [\w.?]+ \?\?|: [^=]+=| *=|:) *` +
		`(-?\d[\w.]*(?: ?\* ?[\w.]+)*|true|false|True|False|[A-Z][A-Z_]{3,}|"[^"]{1,30}"|'[^']{1,30}'|[A-Z][\w:]*\([\w=., ]*\d[\w=., ]*\))(,?);?\s*(?:(?://|#).*)?$`)
	// inlineParameter is the same for a parameter of a function whose signature is one line.
	inlineParameter = text.Pattern(`[(,{] *(\w+)((?:: [\w |]+)? *=) *(-?\d[\w.]*|true|false|True|False)()`)
)

// Assignment gives a name a plain value, in a form that can be quoted by itself.
type Assignment struct {
	Name, Value string
	// Operator is all that stands between the two, with any type.
	Operator string
	// Text runs from the name to the value.
	Text string
	// HasComma says that a comma follows, as in a list of parameters or fields.
	HasComma bool
}

// IsDefault reports whether the assignment itself says that its value is a default.
func (a Assignment) IsDefault() bool {
	return IsMentioned(a.Name) || strings.HasSuffix(a.Operator, "??")
}

// IsConstant reports whether it declares a constant, going by the name's case.
func (a Assignment) IsConstant() bool { return a.Name == strings.ToUpper(a.Name) && a.Operator != ":" }

// Statement reads a line that is one assignment.
func Statement(line string) (Assignment, bool) {
	m := statement().FindStringSubmatchIndex(line)
	if m == nil {
		return Assignment{}, false
	}
	return assignmentAt(line, m), true
}

// Parameters returns those parameters of a signature on one line that have a plain default.
func Parameters(line string) (found []Assignment) {
	signature, _, _ := strings.Cut(line, ") => ")
	signature, _, _ = strings.Cut(signature, ") {")
	for _, m := range inlineParameter().FindAllStringSubmatchIndex(signature, -1) {
		if rest := strings.TrimSpace(signature[m[1]:]); rest == "" || strings.ContainsAny(rest[:1], ",)}") {
			found = append(found, assignmentAt(signature, m))
		}
	}
	return found
}

func assignmentAt(line string, m []int) Assignment {
	return Assignment{Name: line[m[2]:m[3]], Operator: line[m[4]:m[5]], Value: line[m[6]:m[7]], Text: text.Collapse(line[m[2]:m[7]]), HasComma: m[9] > m[8]}
}
