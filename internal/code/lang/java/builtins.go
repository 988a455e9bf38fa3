package java

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// What the compiler provides has no declaration, and the JDK's source is often not
// installed. This file stands in for both.

// The names of values that no identifier can spell.
const (
	nullType     = "null"
	functionType = "#function"
	// methodMark starts the name of a method that has no declaration.
	methodMark = "#"
	// lambdaMark is in the name of an argument, which Java's own never have. The call
	// "each(:1^0=?)" gives parameter 0 of the lambda that is argument 1 of each.
	lambdaMark = "^"
)

// boxes maps each primitive type to its class.
var boxes = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"boolean": "Boolean", "byte": "Byte", "short": "Short", "char": "Character", "int": "Integer", "long": "Long", "float": "Float", "double": "Double",
	}
})

// collectionTypes hold values of their last type argument.
var collectionTypes = sync.OnceValue(func() map[string]bool {
	return extract.WordSet(`List ArrayList LinkedList Set HashSet Collection Iterable Iterator Stream Optional
		Queue Deque Map HashMap LinkedHashMap ConcurrentMap ConcurrentHashMap`)
})

func keyword(_ *resolve.Query, _ resolve.Decl, name string) (resolve.Value, bool) {
	return resolve.Value{Builtin: name}, boxes()[name] != "" || name == nullType || name == functionType
}

// inJavaLang finds a class that every file imports.
func inJavaLang(q *resolve.Query, name string) resolve.Value {
	return q.InNamespaces([]string{"java.lang"}, name, resolve.WantType)
}

// simpleName returns the name of a value's type, whether or not that was read.
func simpleName(v resolve.Value) string {
	switch {
	case len(v.Decls) == 0:
		return v.Builtin
	case v.Decls[0].Declaration() == nil:
		return model.LastName(v.Decls[0].Name)
	}
	return v.Decls[0].Declaration().Name
}

func isUnreadCollection(v resolve.Value) bool {
	return v.Instance && len(v.Args) > 0 && collectionTypes()[simpleName(v)] &&
		(v.Builtin != "" || v.IsForeign() && strings.HasPrefix(v.Decls[0].Package, "java."))
}

// undeclaredMember finds the methods of an enum, and those of a collection whose source is not there.
func undeclaredMember(q *resolve.Query, receiver resolve.Value, name string, _ resolve.Want) (resolve.Value, bool) {
	giving := func(result resolve.Value) (resolve.Value, bool) {
		return resolve.Value{Builtin: methodMark + name, Args: []resolve.Value{result}, Receiver: &receiver}, true
	}
	switch {
	case isUnreadCollection(receiver):
		switch {
		case slices.Contains(collections.Keep, name):
			return giving(receiver)
		case slices.Contains(collections.Pick, name):
			return giving(receiver.Arg(len(receiver.Args) - 1))
		case slices.Contains(collections.Visit, name):
			return giving(resolve.Value{})
		}
	case (name == "values" || name == "valueOf") && len(receiver.Decls) > 0 && receiver.Decls[0].Is(model.Enum) && len(q.Declared(receiver.Decls[0], name)) == 0:
		constant := resolve.Value{Decls: receiver.Decls, Instance: true}
		if name == "values" {
			constant.Depth++
		}
		return giving(constant)
	}
	return resolve.Value{}, false
}

// lambdaParameter gives a parameter of a lambda the type that each overload of method would.
func lambdaParameter(q *resolve.Query, method resolve.Value, name string) resolve.Value {
	before, after, _ := strings.Cut(name, lambdaMark)
	argument, _ := strconv.Atoi(before) // the walker wrote both numbers
	index, _ := strconv.Atoi(after)
	if own, isBuiltin := strings.CutPrefix(method.Builtin, methodMark); isBuiltin && slices.Contains(collections.Visit, own) && !strings.HasSuffix(simpleName(*method.Receiver), "Map") {
		return method.Receiver.Arg(0)
	}
	var each []resolve.Value
	for _, d := range method.Decls {
		if d.IsCallable() && argument < len(d.Declaration().Params) {
			contract := q.AsMemberOf(method, d, q.Eval(d, d.Declaration().Params[argument].Yields, resolve.WantAny))
			if v := parameterOf(q, contract, index); v.Known() {
				each = append(each, v)
			}
		}
	}
	return resolve.Either(each...)
}

// parameterOf returns the type of a parameter of a functional interface's method.
func parameterOf(q *resolve.Query, contract resolve.Value, index int) resolve.Value {
	switch name := simpleName(contract); {
	case len(contract.Decls) == 0:
		return resolve.Value{}
	case contract.IsForeign() && contract.Decls[0].Package == "java.util.function" && name != "Supplier":
		return contract.Arg(min(index, len(contract.Args)-1))
	}
	for _, typ := range q.Lineage(contract.Decls[0]) {
		if !typ.Is(model.Interface) {
			continue
		}
		for i, s := range typ.File.Symbols {
			if s.Parent == typ.Index && s.Flags.Has(model.Abstract) && index < len(s.Params) && s.Name != "equals" {
				d := resolve.Decl{File: typ.File, Index: i}
				return q.AsMemberOf(resolve.ValueOf(d).ReadFrom(contract), d, q.Eval(d, s.Params[index].Yields, resolve.WantAny))
			}
		}
	}
	return resolve.Value{}
}

// undeclaredCall returns the result of a built-in method, or of a record's accessor.
func undeclaredCall(q *resolve.Query, callee resolve.Value, call resolve.Call) (resolve.Value, bool) {
	if len(call.Args) == 1 && call.Args[0].Name != "" {
		return lambdaParameter(q, callee, call.Args[0].Name), true
	}
	if len(callee.Decls) > 0 && callee.Decls[0].Is(model.Field) {
		return q.Held(callee), true
	}
	return callee.Arg(0), strings.HasPrefix(callee.Builtin, methodMark)
}

// impliedMember adds what a type has without saying so: a record's accessors, and
// the methods of Object and Enum.
func impliedMember(q *resolve.Query, receiver, found resolve.Value, name string, w resolve.Want) resolve.Value {
	if found.Known() || w != resolve.WantCallable && w != resolve.WantValue {
		return found
	}
	typ := q.TypeOf(receiver)
	if typ.Depth > 0 || len(typ.Decls) == 0 || typ.Decls[0].Declaration() == nil {
		return found
	}
	d := typ.Decls[0]
	if slices.ContainsFunc(d.Declaration().Params, func(p model.Param) bool { return p.Name == name }) && d.Is(model.Class) {
		return q.OfDecl(d, name, resolve.WantValue, true).ReadFrom(typ)
	}
	var root resolve.Value
	if d.Is(model.Enum) && enumMethods()[name] {
		root = inJavaLang(q, "Enum")
	} else if objectMethods()[name] && !hasUnreadParent(q, d) {
		root = inJavaLang(q, "Object")
	}
	if len(root.Decls) == 0 {
		return found
	}
	return q.OfDecl(root.Decls[0], name, w, true)
}

var objectMethods = sync.OnceValue(func() map[string]bool {
	return extract.WordSet(`clone equals finalize getClass hashCode notify notifyAll toString wait`)
})

var enumMethods = sync.OnceValue(func() map[string]bool {
	return extract.WordSet(`compareTo describeConstable equals getDeclaringClass hashCode name ordinal toString valueOf values EnumDesc`)
})
