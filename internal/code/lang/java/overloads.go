package java

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// The cost of passing an argument orders overloads as the language's phases do
// (JLS 15.12.2). Below these, it is the argument's distance from the parameter's type.
const (
	costOfObject  = 100
	costOfBoxing  = 1000
	costOfVarargs = 100_000

	cannotPass = -1
	mayPass    = -2
)

// chooseOverload returns the most specific of the overloads that take a call's
// number of arguments. Where types are not known, it keeps all that may be meant.
func chooseOverload(q *resolve.Query, overloads []resolve.Decl, call resolve.Call) []resolve.Decl {
	var best, open []resolve.Decl
	least := 0
	for _, d := range overloads {
		switch cost := costOfCall(q, d, call); {
		case cost == cannotPass:
		case cost == mayPass:
			open = append(open, d)
		case best == nil || cost < least:
			best, least = []resolve.Decl{d}, cost
		case cost == least:
			best = append(best, d)
		}
	}
	if best != nil && least == 0 {
		return best
	}
	if chosen := append(best, open...); len(chosen) > 0 {
		return chosen
	}
	return overloads
}

func costOfCall(q *resolve.Query, d resolve.Decl, call resolve.Call) (total int) {
	params, isOpen := d.Declaration().Params, false
	if len(params) > len(call.Args) {
		total = costOfVarargs
	}
	for i := range call.Args {
		if len(params) == 0 {
			return cannotPass
		}
		p, arg := params[min(i, len(params)-1)], call.Arg(i)
		param := q.Eval(d, p.Yields, resolve.WantAny)
		if p.Rest && arg.Depth > param.Depth && len(params) == len(call.Args) {
			param.Depth++
		} else if p.Rest {
			total += costOfVarargs
		}
		switch cost := costOf(q, param, arg); cost {
		case cannotPass:
			return cannotPass
		case mayPass:
			isOpen = true
		default:
			total += cost
		}
	}
	if isOpen {
		return mayPass
	}
	return total
}

func costOf(q *resolve.Query, param, arg resolve.Value) int {
	to, from := simpleName(param), simpleName(arg)
	toPrimitive, fromPrimitive := boxes()[to] != "" && param.Depth == 0, boxes()[from] != "" && arg.Depth == 0
	takesAny := to == "Object" || param.Param != "" && to == "" && len(param.Union) == 0
	switch {
	case from == "" || arg.IsForeign() && !arg.Instance || to == "" && !takesAny:
		return mayPass
	case from == nullType && !toPrimitive:
		return mayPass
	case from == functionType:
		if param.Depth == 0 && len(param.Decls) > 0 && (param.IsForeign() || param.Decls[0].Is(model.Interface)) && param.Param == "" {
			return mayPass
		}
		return cannotPass
	case takesAny && arg.Depth >= param.Depth && (param.Depth == 0 || boxes()[from] == "" || arg.Depth > param.Depth):
		if fromPrimitive {
			return costOfBoxing + costOfObject
		}
		return costOfObject - param.Depth
	case param.Depth != arg.Depth:
		return cannotPass
	case to == from:
		return 0
	case toPrimitive && fromPrimitive:
		return widening(from, to)
	case toPrimitive && boxes()[to] == from:
		return costOfBoxing
	case fromPrimitive:
		if steps := slices.Index([]string{boxes()[from], "Number", "Comparable", "Serializable"}, to); steps >= 0 {
			return costOfBoxing + steps
		}
		return cannotPass
	case boxes()[to] != "" || boxes()[from] != "" || from == nullType:
		return cannotPass
	}
	return distance(q, arg, to)
}

func widening(from, to string) int {
	order := []string{"byte", "short", "int", "long", "float", "double"}
	start := slices.Index(order, strings.Replace(from, "char", "short", 1))
	if steps := slices.Index(order, to) - start; start >= 0 && steps > 0 {
		return steps
	}
	return cannotPass
}

// distance says how far up the lineage of arg's type a type of that name is.
func distance(q *resolve.Query, arg resolve.Value, name string) int {
	if len(arg.Decls) == 0 {
		if arg.Builtin != "String" {
			return mayPass
		}
		if steps := slices.Index([]string{"String", "CharSequence", "Comparable", "Serializable"}, name); steps >= 0 {
			return steps
		}
		return cannotPass
	}
	if steps := slices.Index([]string{"Enum", "Comparable", "Serializable"}, name); steps >= 0 && arg.Decls[0].Is(model.Enum) {
		return 1 + steps
	}
	absent := cannotPass
	for i, ancestor := range q.Lineage(arg.Decls[0]) {
		if simpleName(resolve.ValueOf(ancestor)) == name {
			return min(i, costOfObject-1)
		} else if ancestor.File == nil {
			absent = mayPass
		}
	}
	return absent
}
