package resolve

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Bindings give type parameters their values, by name. That of "this" is the receiver.
type Bindings map[string]Value

const thisParam = string(model.This)

func (v Value) isGeneric() bool {
	return v.Param != "" || len(v.Args)+len(v.Union) > 0 || v.Receiver != nil
}

// isType reports whether two values are of one type, whatever its arguments.
func (v Value) isType(other Value) bool {
	if len(v.Decls) == 0 || len(other.Decls) == 0 {
		return v.Builtin != "" && v.Builtin == other.Builtin
	}
	return v.Decls[0].sameSymbol(other.Decls[0])
}

// typeParam returns the type parameter of that name that scope declares.
func (q *Query) typeParam(scope Decl, name string) Value {
	s := scope.Declaration()
	if s == nil {
		return Value{}
	}
	for _, p := range s.TypeParams {
		if p.Name == name {
			v := q.TypeOf(q.Eval(scope, p.Bound.Or(p.Default), WantAny))
			v.Param, v.Instance = name, false
			return v
		}
	}
	return Value{}
}

// typeParams returns the type parameters of a type, in order.
func (q *Query) typeParams(d Decl) (params []Value) {
	s := d.Declaration()
	if s == nil {
		return nil
	}
	if len(s.TypeParams) == 0 && q.rules.TypeParams != nil {
		return q.once(stepTypeParams, d, "", WantAny, func() Value { return Value{Args: q.rules.TypeParams(q.At(d), d)} }).Args
	}
	for _, p := range s.TypeParams {
		params = append(params, q.Name(d, p.Name, WantType).Of(nil))
	}
	return params
}

// typeArguments binds the parameters of d, which is v's type or one of its impl blocks.
func (q *Query) typeArguments(d Decl, v Value) Bindings {
	bindings := Bindings{}
	if v.Param == thisParam && len(v.Args) == 0 && len(v.Decls) > 0 {
		v.Args = q.typeParams(v.Decls[0]) // inside a type they stand for themselves
	}
	if d.Is(model.Impl) {
		for i, written := range q.Eval(d, d.Declaration().Yields, WantAny).Args {
			q.infer(written, v.Arg(i), bindings)
		}
	} else if len(v.Args) > 0 {
		for i, p := range q.typeParams(d) {
			if v.Arg(i).Known() {
				bindings[p.Param] = v.Arg(i)
			}
		}
	}
	return bindings
}

// As returns v as its nearest ancestor that is wanted, with the type arguments
// that v gives it. That may be v itself.
func (q *Query) As(v Value, wanted func(ancestor Value) bool) Value {
	queue := []Value{v}
	for i := 0; i < len(queue) && i < MaxDecls; i++ {
		if wanted(queue[i]) {
			return queue[i]
		}
		for _, parent := range q.parentValues(queue[i]) {
			if !slices.ContainsFunc(queue, func(seen Value) bool { return seen.isType(parent) && len(seen.Args) >= len(parent.Args) }) {
				queue = append(queue, parent)
			}
		}
	}
	return Value{}
}

// parentValues returns v as each of its direct parents.
func (q *Query) parentValues(v Value) (parents []Value) {
	if len(v.Decls) == 0 || v.Decls[0].Declaration() == nil {
		return nil
	}
	d := v.Decls[0]
	if d.Is(model.Type) {
		parents = append(parents, q.Held(v))
	}
	for _, part := range slices.Concat(q.Parts(d), q.Impls(d)) {
		for _, expr := range part.Declaration().GenericParents {
			parents = append(parents, q.Substitute(q.Eval(part, expr, WantAny), q.typeArguments(part, v)))
		}
	}
	for _, parent := range q.Inherited([]Decl{d}) {
		parents = append(parents, Value{Decls: []Decl{parent}, Instance: true})
	}
	return parents
}

// bindingsOf returns what the receiver of a member d says of the type parameters around it.
func (q *Query) bindingsOf(member Value, d Decl) Bindings {
	if member.Receiver == nil || d.Declaration() == nil || !d.Declaration().Kind.IsMember() && !d.Parent().Is(model.Impl) {
		return Bindings{}
	}
	receiver, owner := *member.Receiver, q.At(d).this(d)
	seen := q.As(receiver, owner.isType)
	if !seen.Known() {
		return Bindings{}
	}
	scope := owner.Decls[0]
	if d.Parent().Is(model.Impl) {
		scope = d.Parent()
	}
	bindings := q.typeArguments(scope, seen)
	bindings[thisParam] = receiver.Of(nil)
	return bindings
}

// AsMemberOf returns the type that d declares, as it is for the receiver that member was read from.
func (q *Query) AsMemberOf(member Value, d Decl, declared Value) Value {
	if member.Receiver == nil || !declared.isGeneric() || !d.Declaration().Kind.IsMember() {
		return declared
	}
	return q.Substitute(declared, q.bindingsOf(member, d))
}

// Substitute replaces the type parameters in v. One with no value becomes its bound.
func (q *Query) Substitute(v Value, bindings Bindings) Value {
	if !v.isGeneric() {
		return v
	}
	if !q.descend() {
		return Value{}
	}
	defer q.ascend()
	if bound, ok := bindings[v.Param]; ok {
		bound = bound.Each(func(one Value) Value {
			one.Instance = one.Instance && v.Instance
			return one
		})
		bound.Depth += v.Depth
		return bound
	}
	if v.Param != thisParam {
		v.Param = ""
	}
	if v.Receiver != nil {
		v = v.ReadFrom(q.Substitute(*v.Receiver, bindings))
	}
	each := func(values []Value) (replaced []Value) {
		for _, one := range values {
			replaced = append(replaced, q.Substitute(one, bindings))
		}
		return replaced
	}
	if len(v.Union) > 0 {
		union := Either(each(v.Union)...)
		union.Depth += v.Depth
		return union
	}
	v.Args = each(v.Args)
	return v
}

// inferFromCall binds the type parameters that the arguments of a call plainly give.
func (q *Query) inferFromCall(callee Value, d Decl, call Call, bindings Bindings) {
	pairs, _ := passed(callee, d, call)
	for _, p := range pairs {
		if declared := q.Eval(d, p.param.Yields, WantAny); declared.isGeneric() {
			q.infer(declared, p.Value(), bindings)
		}
	}
}

// inferredArguments returns the type arguments that a call of a constructor gives its type.
func (q *Query) inferredArguments(typ Decl, constructors []Decl, call Call) (args []Value) {
	params := q.typeParams(typ)
	if len(params) == 0 || len(constructors) == 0 {
		return nil
	}
	// An inherited constructor names the parameters of its own type.
	constructor, bindings := q.chosen(ValueOf(constructors...), call)[0], Bindings{}
	inherited := q.bindingsOf(ValueOf(constructor).ReadFrom(Value{Decls: []Decl{typ}, Args: params}), constructor)
	pairs, _ := passed(Value{}, constructor, call)
	for _, p := range pairs {
		if declared := q.Substitute(q.Eval(constructor, p.param.Yields, WantAny), inherited); declared.isGeneric() {
			q.infer(declared, p.Value(), bindings)
		}
	}
	for _, p := range params {
		args = append(args, bindings[p.Param])
	}
	return args
}

// infer binds the type parameters in declared so that it matches given. The first value wins.
func (q *Query) infer(declared, given Value, bindings Bindings) {
	if !declared.isGeneric() || !given.Known() || given.Depth < declared.Depth || declared.Param == thisParam || !q.descend() {
		return
	}
	defer q.ascend()
	given.Depth, declared.Depth = given.Depth-declared.Depth, 0
	switch _, isBound := bindings[declared.Param]; {
	case isBound:
	case declared.Param != "" && declared.Instance:
		bindings[declared.Param] = given
	case declared.Param != "": // the type itself is passed
		if !given.Instance {
			bindings[declared.Param] = q.Instantiate(given, nil)
		}
	case len(declared.Union) > 0:
		// A bare parameter matches anything, so it comes last.
		before := len(bindings)
		for _, isBare := range []bool{false, true} {
			for _, one := range declared.Union {
				if isBare == (one.Param != "" && one.Instance) && (!isBare || len(bindings) == before) {
					q.infer(one, given, bindings)
				}
			}
		}
	default:
		for _, one := range given.Alternatives() {
			seen := q.viewed(one, declared)
			for i, arg := range declared.Args {
				q.infer(arg, seen.Arg(i), bindings)
			}
		}
	}
}

// viewed returns v as a value of typ's type, if it is one.
func (q *Query) viewed(v, typ Value) Value {
	switch {
	case typ.Builtin != "" && q.rules.AsBuiltin != nil:
		return q.rules.AsBuiltin(q, v, typ.Builtin)
	case v.Depth > 0:
		return Value{}
	}
	return q.As(v, typ.isType)
}
