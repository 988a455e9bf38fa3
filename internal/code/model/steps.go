package model

import (
	"strconv"
	"strings"
)

// Steps splits e. It returns nil if e is empty or Unknown.
func (e Expr) Steps() []Step {
	if !e.Known() {
		return nil
	}
	var steps []Step
	for rest := string(e); rest != ""; {
		var step Step
		var inside string
		switch rest[0] {
		case '(':
			step.Op = OpCall
			inside, rest = bracketed(rest)
			index, args, isRecorded := strings.Cut(inside, ":")
			if index != "" {
				step.Result, _ = strconv.Atoi(index)
			}
			if isRecorded {
				step.Args = append([]Expr{}, split(args, ',')...)
			}
		case '{':
			inside, rest = bracketed(rest)
			step.Op, step.Args = OpInstance, split(inside, ',')
		case '<':
			inside, rest = bracketed(rest)
			step.Op, step.Args = OpUnion, split(inside, '|')
		case '[':
			step.Op, rest = OpElement, strings.TrimPrefix(rest[1:], "]")
		case '*':
			step.Op, rest = OpCollection, rest[1:]
		default:
			rest = strings.TrimPrefix(rest, ".")
			end := strings.IndexAny(rest, ".({[*")
			if end < 0 {
				end = len(rest)
			}
			step.Name, rest = rest[:end], rest[end:]
		}
		steps = append(steps, step)
	}
	return steps
}

// nesting is how a byte changes the depth of brackets.
func nesting(b byte) int {
	switch b {
	case '(', '{', '<':
		return 1
	case ')', '}', '>':
		return -1
	}
	return 0
}

// bracketed returns what is in the brackets that s starts with, and what follows them.
func bracketed(s string) (inside, rest string) {
	depth := 0
	for i := range len(s) {
		if depth += nesting(s[i]); depth == 0 {
			return s[1:i], s[i+1:]
		}
	}
	return s[1:], ""
}

// split cuts s at each separator that is outside brackets.
func split(s string, separator byte) (parts []Expr) {
	if s == "" {
		return nil
	}
	depth, start := 0, 0
	for i := range len(s) {
		if depth += nesting(s[i]); depth == 0 && s[i] == separator {
			parts, start = append(parts, Expr(s[start:i])), i+1
		}
	}
	return append(parts, Expr(s[start:]))
}

// cutLast splits e before the brackets that it ends with, if closing ends them.
func (e Expr) cutLast(closing byte) (before, last Expr, ok bool) {
	if e == "" || e[len(e)-1] != closing {
		return e, "", false
	}
	for i, depth := len(e)-1, 0; i > 0; i-- {
		if depth += nesting(e[i]); depth == 0 {
			return e[:i], e[i:], true
		}
	}
	return e, "", false
}
