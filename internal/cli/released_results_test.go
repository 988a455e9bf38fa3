package cli

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// source is this package, type-checked. A command's JSON fields are read from
// the type of what it prints, since no one run shows all those that may be left out.
type source struct {
	*packages.Package
	functions map[types.Object]*ast.FuncDecl
}

func loadSource(t *testing.T) source {
	const mode = packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Mode: mode}, ".", "../..")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the package does not load: ", err)
	}
	code := source{functions: map[types.Object]*ast.FuncDecl{}}
	code.Package = loaded[slices.IndexFunc(loaded, func(p *packages.Package) bool { return p.Name == "cli" })]
	for _, file := range code.Syntax {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				code.functions[code.TypesInfo.Defs[function.Name]] = function
			}
		}
	}
	return code
}

// constants returns the values of the root package's constants of the named type.
func (code source) constants(typeName string) (values []string) {
	imports := code.Types.Imports()
	scope := imports[slices.IndexFunc(imports, func(p *types.Package) bool { return p.Name() == "searchdocs" })].Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Type() == scope.Lookup(typeName).Type() {
			values = append(values, constant.StringVal(c.Val()))
		}
	}
	return values
}

// addResults lists the fields that each command prints, and those of an error.
func (s surface) addResults(root *cobra.Command, code source) {
	names := map[string]string{} // by Short, which tells two commands called list apart
	for _, cmd := range root.Commands() {
		for _, cmd := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
			names[cmd.Short] = commandName(cmd)
		}
	}
	for _, function := range code.functions {
		if function.Name.Name == "exit" {
			s.addPrinted("a failure", code, function, map[ast.Node]bool{})
		}
		for node := range ast.Preorder(function) {
			short, body := code.command(node)
			if name := names[short]; name != "" {
				s.addPrinted(name, code, cmp.Or[ast.Node](body, function), map[ast.Node]bool{})
			}
		}
	}
}

// command returns the Short and any RunE of a cobra.Command literal.
func (code source) command(node ast.Node) (short string, run ast.Node) {
	literal, ok := node.(*ast.CompositeLit)
	if !ok || types.ExprString(literal.Type) != "cobra.Command" {
		return "", nil
	}
	for _, element := range literal.Elts {
		field := element.(*ast.KeyValueExpr)
		switch value := code.TypesInfo.Types[field.Value].Value; types.ExprString(field.Key) {
		case "Short":
			if value != nil {
				short = constant.StringVal(value)
			}
		case "RunE":
			run = field.Value
		}
	}
	return short, run
}

// addPrinted follows the calls in body to those of app.print and json.Encoder.Encode.
func (s surface) addPrinted(name string, code source, body ast.Node, seen map[ast.Node]bool) {
	seen[body] = true
	for node := range ast.Preorder(body) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if callee := typeutil.StaticCallee(code.TypesInfo, node); callee != nil && (callee.Name() == "print" || callee.FullName() == "(*encoding/json.Encoder).Encode") {
				s.addType(name+" prints ", code.TypesInfo.TypeOf(node.Args[0]), nil)
			}
		case *ast.Ident:
			if function := code.functions[code.TypesInfo.Uses[node]]; function != nil && !seen[function] {
				s.addPrinted(name, code, function, seen)
			}
		}
	}
}

// addType lists the JSON of a value at path. A type inside itself is listed once.
func (s surface) addType(path string, typ types.Type, outer []types.Type) {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	add := func(kind string) {
		if !strings.HasSuffix(path, " ") {
			s.add("%s %s", path, kind)
		}
	}
	if typ.String() == "time.Time" {
		add("string")
		return
	} else if slices.Contains(outer, typ) {
		add("object")
		return
	}
	switch shape := typ.Underlying().(type) {
	case *types.Basic:
		add(map[types.BasicInfo]string{types.IsBoolean: "boolean", types.IsInteger: "integer", types.IsFloat: "number", types.IsString: "string"}[shape.Info()&^types.IsUnsigned])
	case *types.Slice:
		if typ.String() == "encoding/json.RawMessage" {
			add("any")
			return
		}
		add("array")
		s.addType(path+"[]", shape.Elem(), outer)
	case *types.Map:
		add("object")
		s.addType(path+".*", shape.Elem(), outer)
	case *types.Struct:
		add("object")
		s.addFields(path, shape, append(outer, typ))
	default:
		add("any")
	}
}

func (s surface) addFields(path string, shape *types.Struct, outer []types.Type) {
	for i := range shape.NumFields() {
		field := shape.Field(i)
		switch name, _, _ := strings.Cut(reflect.StructTag(shape.Tag(i)).Get("json"), ","); {
		case name == "-":
		case name == "" && field.Embedded():
			s.addType(path, field.Type(), outer)
		case field.Exported():
			s.addType(path+"."+cmp.Or(name, field.Name()), field.Type(), outer)
		}
	}
}
