package typescript

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/syntax/cst"
)

// narrow refines the declared type of a name, or of a path such as this.a, by
// the conditions around and before it. It follows the shape of the code, not its
// flow, and does not notice assignments.
func (s *solver) narrow(n cst.Node, t *typ, e *env) *typ {
	type test struct {
		condition cst.Node
		holds     bool
	}
	var tests []test // innermost first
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
			tests = append(tests, test{parent, true})
		case "statement_block":
			const farthest = 50
			for i, before := 0, from.Prev(); before.Exists() && i < farthest; i, before = i+1, before.Prev() {
				if is(before, "if_statement") && exits(before.Field("consequence")) {
					tests = append(tests, test{before.Field("condition"), false})
				} else if is(before, "expression_statement") && is(before.First(), "call_expression") {
					tests = append(tests, test{before.First(), true}) // it may assert
				}
			}
		}
	}
	for _, test := range slices.Backward(tests) {
		t = s.assume(test.condition, test.holds, n.Text(), t, e)
	}
	return t
}

func exits(statement cst.Node) bool {
	if is(statement, "statement_block") {
		statement = statement.Last()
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
			return s.restrict(t, s.result(constructs[0]), holds)
		}
	case "===", "==", "!==", "!=":
		if left.Field("object").Text() == subject && t.kind() == kindUnion {
			return s.discriminate(t, left.Field("property").Text(), s.typeOf(right, e), holds == (operator[0] == '='))
		}
	case "":
		if is(condition, "call_expression") {
			return s.assumeCall(condition, holds, subject, t, e)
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

// discriminate keeps the alternatives whose property may equal value, or differ from it.
func (s *solver) discriminate(t *typ, property string, value *typ, equal bool) *typ {
	kept := slices.DeleteFunc(slices.Clone(t.parts), func(part *typ) bool {
		have := s.property(part, property)
		if equal {
			return !slices.ContainsFunc(value.alternatives(), func(v *typ) bool { return v.kind() != kindLiteral || s.assignable(v, have, 0) })
		}
		return have.kind() == kindLiteral && have.equals(value)
	})
	if len(kept) == 0 {
		return t
	}
	return union(kept...)
}
