package solver

import (
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// narrow refines the declared type of a name, or of a path such as this.a, by
// the conditions around and before it. It follows the shape of the code, not its
// flow, and does not notice assignments.
func (s *solver) narrow(n cst.Node, t *typ, e *env) *typ {
	declared := t
	s.aside(func() {
		for _, test := range slices.Backward(s.testsAt(n)) {
			t = s.assume(test.condition, test.holds, n.Text(), t, e)
		}
	})
	if t != declared {
		s.doubt()
	}
	return t
}

// test is a condition that is known to hold, or not to.
type test struct {
	condition cst.Node
	holds     bool
}

// testsAt returns the tests that lead to a name or a path, nearest first. Those
// outside the scope of its variable are about another of the same name.
func (s *solver) testsAt(n cst.Node) (tests []test) {
	variable := n
	for is(variable, "member_expression") {
		variable = variable.First()
	}
	for from, parent := n, n.Parent(); parent.Exists() && !isFunctionDeclaration(parent) && !isMethod(parent); from, parent = parent, parent.Parent() {
		switch role := from.FieldName(); parent.Kind() {
		case "if_statement", "ternary_expression", "while_statement":
			if role != "condition" {
				tests = append(tests, test{parent.Field("condition"), role != "alternative"})
			}
		case "binary_expression":
			if operator := parent.Field("operator").Text(); role == "right" && (operator == "&&" || operator == "||") {
				tests = append(tests, test{parent.Field("left"), operator == "&&"})
			}
		case "switch_case":
			tests = append(passedUpTo(tests, from.Prev()), test{parent, true})
		case "statement_block":
			tests = passedUpTo(tests, from.Prev())
		}
		if opensScope(parent) && s.scopeOf(parent).names[variable.Text()] != nil {
			break
		}
	}
	return tests
}

// passedUpTo adds the tests that code has passed once it has run the statements
// up to last, nearest first.
func passedUpTo(tests []test, last cst.Node) []test {
	const farthest = 50
	for i, n := 0, last; n.Exists() && i < farthest; i, n = i+1, n.Prev() {
		tests = passedIn(tests, n)
	}
	return tests
}

func passedIn(tests []test, statement cst.Node) []test {
	switch statement.Kind() {
	case "expression_statement":
		if is(statement.First(), "call_expression") {
			return append(tests, test{statement.First(), true}) // it may assert
		}
	case "statement_block", "else_clause":
		return passedUpTo(tests, statement.Last())
	case "if_statement":
		condition, then, otherwise := statement.Field("condition"), statement.Field("consequence"), statement.Field("alternative")
		if exits(then) {
			return append(passedIn(tests, otherwise), test{condition, false})
		} else if exits(otherwise) {
			return append(passedIn(tests, then), test{condition, true})
		}
	}
	return tests
}

// exits reports whether the code after a statement is never reached from it.
func exits(statement cst.Node) bool {
	switch statement.Kind() {
	case "statement_block", "else_clause":
		return exits(statement.Last())
	case "if_statement":
		return exits(statement.Field("alternative")) && exits(statement.Field("consequence"))
	}
	return is(statement, "return_statement", "throw_statement", "continue_statement", "break_statement")
}

// assume returns subject's type given that a condition holds, or does not.
func (s *solver) assume(condition cst.Node, holds bool, subject string, t *typ, e *env) *typ {
	if is(condition, "switch_case") {
		return s.assumeCase(condition, subject, t, e)
	}
	if condition = unwrap(condition); !strings.Contains(condition.Text(), subject) || !s.enter() {
		return t
	}
	defer s.leave()
	left, right := condition.Field("left"), condition.Field("right")
	switch operator := condition.Field("operator").Text(); operator {
	case "!":
		return s.assume(condition.Field("argument"), !holds, subject, t, e)
	case "&&", "||":
		if holds == (operator == "&&") {
			return s.assume(right, holds, subject, s.assume(left, holds, subject, t, e), e)
		}
		return union(s.assume(left, holds, subject, t, e), s.assume(right, holds, subject, t, e))
	case "instanceof":
		if constructs := s.shapeOf(s.typeOf(right, e)).constructs; left.Text() == subject && len(constructs) > 0 {
			return s.instancesOf(t, s.result(constructs[0]), holds)
		}
	case "===", "==", "!==", "!=":
		if left.Field("object").Text() == subject && t.kind() == kindUnion {
			return s.discriminate(t, left.Field("property").Text(), s.typeOf(right, e), holds == (operator[0] == '='))
		}
	case "in":
		if right.Text() == subject && is(left, "string") && t.kind() == kindUnion {
			return s.having(t, unquote(left), holds)
		}
	case "":
		if is(condition, "call_expression") {
			return s.assumeCall(condition, holds, subject, t, e)
		}
		if condition.Field("object").Text() == subject && t.kind() == kindUnion { // as in "if (result.ok)"
			return s.whereTruthy(t, condition.Field("property").Text(), holds)
		}
	}
	return t
}

func (s *solver) assumeCase(clause cst.Node, subject string, t *typ, e *env) *typ {
	tested := unwrap(clause.Parent().Parent().Field("value"))
	if tested.Field("object").Text() != subject || t.kind() != kindUnion {
		return t
	}
	value := s.typeOf(clause.Field("value"), e)
	for before := clause.Prev(); is(before, "switch_case") && !before.Field("body").Exists(); before = before.Prev() {
		value = union(value, s.typeOf(before.Field("value"), e))
	}
	return s.discriminate(t, tested.Field("property").Text(), value, true)
}

func (s *solver) assumeCall(call cst.Node, holds bool, subject string, t *typ, e *env) *typ {
	callee := call.Field("function")
	index := slices.IndexFunc(slices.Collect(call.Field("arguments").Children()), func(arg cst.Node) bool { return arg.Text() == subject })
	if index < 0 && callee.Field("object").Text() != subject {
		return t
	}
	for _, sig := range s.shapeOf(s.typeOf(callee, e)).calls {
		predicate, parameters := predicateOf(sig.node), parametersOf(sig.node)
		name := predicate.Field("name").Text()
		if is(call.Parent(), "expression_statement") != is(predicate.Parent(), "asserts") {
			continue
		}
		if index < 0 && name == "this" || 0 <= index && index < len(parameters) && name == nameOf(parameters[index]).Text() {
			return s.restrict(t, s.typeFrom(predicate.Field("type"), sig.env), holds)
		}
	}
	return t
}

// restrict keeps the alternatives of t that are a to, or those that are not.
func (s *solver) restrict(t, to *typ, holds bool) *typ {
	if to == nil || to.kind() == kindParameter {
		return t
	}
	kept := slices.DeleteFunc(slices.Clone(s.apparent(t).alternatives()), func(part *typ) bool {
		return part == nil || s.assignable(part, to, comparedDepth-2) != holds
	})
	switch {
	case len(kept) > 0:
		return union(kept...)
	case holds:
		return to
	}
	return t
}

// instancesOf is restrict for "instanceof", to which a class that only looks like
// one of the source's is another class.
func (s *solver) instancesOf(t, class *typ, holds bool) *typ {
	if class == nil || !s.isWritten(class.symbol.decl(isClass)) || t.kind() != kindUnion {
		return s.restrict(t, class, holds)
	}
	descends := func(part *typ) bool { return s.ancestor(s.apparent(part), class.symbol) != nil }
	if holds && !slices.ContainsFunc(t.parts, descends) {
		return class
	}
	return without(t, func(part *typ) bool { return descends(part) != holds })
}

// discriminate keeps the alternatives whose property may equal value, or differ from it.
func (s *solver) discriminate(t *typ, property string, value *typ, equal bool) *typ {
	return without(t, func(part *typ) bool {
		have := s.property(part, property)
		if equal {
			return !slices.ContainsFunc(value.alternatives(), func(v *typ) bool { return v.kind() != kindLiteral || s.assignable(v, have, 0) })
		}
		return have.kind() == kindLiteral && have.equals(value)
	})
}

// whereTruthy keeps the alternatives whose property may be truthy, or may be falsy.
func (s *solver) whereTruthy(t *typ, property string, truthy bool) *typ {
	return without(t, func(part *typ) bool {
		have := s.property(part, property)
		return have.equals(literal(strconv.FormatBool(!truthy), "boolean")) || truthy && have.isNullish()
	})
}

// having keeps the alternatives that may have a property, or may lack it.
func (s *solver) having(t *typ, property string, has bool) *typ {
	return without(t, func(part *typ) bool {
		m := s.shapeOf(part).named[property]
		if has {
			return m == nil
		}
		return m != nil && !m.optional && !m.partial
	})
}

// without drops some alternatives of a union, but never all.
func without(t *typ, drop func(*typ) bool) *typ {
	if kept := slices.DeleteFunc(slices.Clone(t.parts), drop); len(kept) > 0 {
		return union(kept...)
	}
	return t
}
