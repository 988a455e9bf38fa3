package syntax

import (
	"strconv"
	"strings"
)

// scopes tracks which names are local at the point being walked.
type scopes struct {
	frame
	// innermost maps a name to its place in bindings.
	innermost map[string]int
	bindings  []binding
	serial    int
	builtins  map[string]bool
	// shapes holds the fields of types that no other file can name.
	shapes []shape
}

// frame is the state that entering a scope saves and leaving it restores.
type frame struct {
	// in is the symbol being walked, and local says that this is a function's body.
	in    int
	local bool
	// base is where this scope's bindings start.
	base int
}

type binding struct {
	name  string
	value Expr
	// declared marks a symbol or import: it hides outer locals, and uses of it are refs.
	declared bool
	// hidden is the binding that this one shadows, or -1.
	hidden int
	// in is the symbol that it was made in, and serial tells it from every other.
	in, serial int
}

func newScopes() scopes {
	return scopes{frame: frame{in: None}, innermost: map[string]int{}}
}

// enter opens a scope within a symbol: "defer b.leave(b.enter(id))".
func (s *scopes) enter(symbol int) frame {
	outer := s.frame
	s.in, s.base = symbol, len(s.bindings)
	return outer
}

// block opens a scope within the current symbol.
func (s *scopes) block() frame { return s.enter(s.in) }

func (s *scopes) leave(outer frame) {
	for i := len(s.bindings) - 1; i >= s.base; i-- {
		s.innermost[s.bindings[i].name] = s.bindings[i].hidden
	}
	s.bindings, s.frame = s.bindings[:s.base], outer
}

func (s *scopes) index(name string) int {
	if i, ok := s.innermost[name]; ok {
		return i
	}
	return -1
}

func (s *scopes) lookup(name string) (binding, bool) {
	if i := s.index(name); i >= 0 {
		return s.bindings[i], true
	}
	return binding{}, false
}

func (s *scopes) push(bound binding) {
	s.serial++
	bound.hidden, bound.in, bound.serial = s.index(bound.name), s.in, s.serial
	s.innermost[bound.name] = len(s.bindings)
	s.bindings = append(s.bindings, bound)
}

// bind makes name a local variable of the current scope.
func (s *scopes) bind(name string, value Expr) {
	if value == "" {
		value = Unknown
	}
	s.push(binding{name: name, value: value})
}

// expose makes name stand for a symbol or import, whatever it meant before.
func (s *scopes) expose(name string) {
	if s.index(name) >= 0 || s.builtins[name] {
		s.push(binding{name: name, value: Expr(name), declared: true})
	}
}

// assign gives a value to a local that had no known one. It reports whether name is local.
func (s *scopes) assign(name string, value Expr) bool {
	i := s.index(name)
	if i < 0 || s.bindings[i].declared {
		return false
	}
	if !s.bindings[i].value.known() && value.known() {
		s.bindings[i].value = value
	}
	return true
}

// boundHere reports whether the current scope itself binds name.
func (s *scopes) boundHere(name string) bool { return s.index(name) >= s.base }

// A shape is a struct declared inside a function, such as a table test's. Its
// fields are as local as variables; an Expr names it as "@" and its index.
type shape struct {
	fields   map[string]Expr
	embedded Expr
}

func (e Expr) isShape() bool { return strings.HasPrefix(string(e), "@") }

func (s *scopes) addShape(fields shape) Expr {
	s.shapes = append(s.shapes, fields)
	return Expr("@" + strconv.Itoa(len(s.shapes)-1))
}

// shapeMember returns a field's value, or else the receiver to look further in.
func (s *scopes) shapeMember(receiver Expr, name string) (value Expr, found bool) {
	index, err := strconv.Atoi(strings.TrimSuffix(string(receiver[1:]), "{}"))
	if err != nil || index < 0 || index >= len(s.shapes) {
		return Unknown, false
	}
	if value, ok := s.shapes[index].fields[name]; ok {
		return value, true
	}
	if embedded := s.shapes[index].embedded; embedded.known() && !embedded.isShape() {
		return embedded, false
	}
	return Unknown, false
}
