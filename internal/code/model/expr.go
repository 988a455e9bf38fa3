package model

import (
	"strconv"
	"strings"
)

// Expr says how to find a value from names that are visible outside any
// function, so that a resolver needs to know nothing of local variables. It is
// a name followed by steps:
//
//	.name  the member of that name
//	()     the result of calling it, which for a type is an instance; (1) is a second result
//	{}     an instance of that type
//	*      a collection of those
//	[]     an element of that collection
//
// After "db := store.Open()", the receiver in "db.Rows[0].Scan" is
// "store.Open().Rows[]", and that of a parameter "db *store.DB" is "store.DB{}".
// Pointers, optionals, promises and smart pointers are seen through.
type Expr string

// The expressions that start with no declared name.
const (
	// This is the enclosing type or an instance of it: this, self, Self, cls.
	This Expr = "this"
	// Super is the enclosing type's parent: super, base.
	Super Expr = "super"
	// Unknown is a value of which nothing is known. No steps follow it.
	Unknown Expr = "?"
)

// Op is what a step does.
type Op uint8

// The steps of an [Expr]. The first is always a Member: the name it starts from.
const (
	OpMember Op = iota
	OpCall
	OpInstance
	OpCollection
	OpElement
)

// Step is one step of an [Expr].
type Step struct {
	Op Op
	// Name is the member's name, and Result the index of the call's result.
	Name   string
	Result int
}

// MaxExprBytes ends a chain, so that a long one costs no more than its length.
const MaxExprBytes = 240

// Steps splits e. It returns nil if e is empty or Unknown.
func (e Expr) Steps() []Step {
	if !e.Known() {
		return nil
	}
	var steps []Step
	for rest := string(e); rest != ""; {
		var step Step
		switch rest[0] {
		case '(':
			var index string
			index, rest, _ = strings.Cut(rest[1:], ")")
			step.Op = OpCall
			if index != "" {
				step.Result, _ = strconv.Atoi(index)
			}
		case '{':
			step.Op, rest = OpInstance, strings.TrimPrefix(rest[1:], "}")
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

// Result picks one result from a [Symbol.Yields], or Unknown if there is none.
func (e Expr) Result(index int) Expr {
	for result := range strings.SplitSeq(string(e), ",") {
		if index == 0 && result != "" {
			return Expr(result)
		}
		index--
	}
	return Unknown
}

func (e Expr) Known() bool { return e != "" && e != Unknown }

func (e Expr) then(step string) Expr {
	if !e.Known() || len(e)+len(step) > MaxExprBytes {
		return Unknown
	}
	return e + Expr(step)
}

func (e Expr) Member(name string) Expr { return e.then("." + name) }
func (e Expr) Call() Expr              { return e.then("()") }
func (e Expr) Instance() Expr          { return e.then("{}") }
func (e Expr) Collection() Expr        { return e.then("*") }

func (e Expr) Element() Expr {
	if element, ok := strings.CutSuffix(string(e), "*"); ok {
		return Expr(element)
	}
	return e.then("[]")
}

// OrEmpty is for a symbol's Yields, where saying nothing takes no room.
func (e Expr) OrEmpty() Expr {
	if e == Unknown {
		return ""
	}
	return e
}

// NthResult is a later result of the call that e ends with.
func (e Expr) NthResult(index int) Expr {
	if index == 0 {
		return e
	}
	if callee, ok := strings.CutSuffix(string(e), "()"); ok {
		return Expr(callee).then("(" + strconv.Itoa(index) + ")")
	}
	return Unknown
}

// Or returns e if it is known, and other if not.
func (e Expr) Or(other Expr) Expr {
	if e.Known() {
		return e
	}
	return other
}

// Named is the type that e is an instance of.
func (e Expr) Named() Expr {
	if typ, ok := strings.CutSuffix(string(e), "{}"); ok {
		return Expr(typ)
	}
	return Unknown
}

func (e Expr) IsCollection() bool { return strings.HasSuffix(string(e), "*") }

// IsShape reports whether e is a type that only its own function can name.
func (e Expr) IsShape() bool { return strings.HasPrefix(string(e), "@") }
