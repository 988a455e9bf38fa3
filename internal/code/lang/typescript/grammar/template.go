package grammar

import (
	"context"
	"regexp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// A template does not mean by an expression what a script would: Vue unwraps refs, for
// one. So only its bare names are kept, and only those that the script declares and that
// nothing in the template could hide.

var (
	vueExpression = lazily(`(?s)\{\{(.*?)\}\}|\s((?:v-|[:@#])[^\s="'<>]*)\s*=\s*(?:"([^"]*)"|'([^']*)')`)
	vueLoop       = lazily(`(?s)^(.*?)\s(?:in|of)\s`)
	componentTag  = lazily(`<([A-Z]\w*)`)
	// svelteDirective is an attribute that names a function, or is short for name={name}.
	svelteDirective = lazily(`\s(?:use|transition|in|out|animate):(\w+)|\s(?:bind|class|style):(\w+)[\s/>]`)
	svelteSlot      = lazily(`\slet:\w+(?:=\{[^\n>]*\})?`)
	svelteKeyword   = lazily(`^\s*(?:[#:@/][a-z]+(?:\s+if\b)?|\.\.\.)`)
	svelteBinding   = lazily(`\s(?:as|then|catch)\s|,\s*\w+\s*$`)
	word            = lazily(`[\pL_$][\pL\d_$]*`)
)

type template struct {
	*component
	// uses holds the names that its expressions start from, by offset.
	uses map[int]string
	// bound holds each word that may be a variable of its own, anywhere in it.
	bound map[string]bool
}

func (c *component) keepTemplateUses(ctx context.Context, declared map[string]bool) {
	t, markup := &template{c, map[int]string{}, map[string]bool{}}, string(c.markup)
	t.useGroups(componentTag(), markup)
	if c.extension == ".vue" {
		t.readVue(ctx, markup)
	} else {
		t.readBraces(ctx, markup)
	}
	for at, name := range t.uses {
		if store, ok := strings.CutPrefix(name, "$"); ok && c.extension == ".svelte" {
			at, name = at+1, store
		}
		if end := at + len(name); declared[name] && !t.bound[name] && end < len(c.code) {
			if copy(c.code[at:], name); c.code[end] != '\n' {
				c.code[end] = ';'
			}
		}
	}
}

func (t *template) useGroups(pattern *regexp.Regexp, markup string) {
	for _, match := range pattern.FindAllStringSubmatchIndex(markup, -1) {
		for group := 2; group < len(match); group += 2 {
			if match[group] >= 0 {
				t.uses[match[group]] = markup[match[group]:match[group+1]]
			}
		}
	}
}

func (t *template) bind(pattern string) {
	for _, name := range word().FindAllString(pattern, -1) {
		t.bound[name] = true
	}
}

func (t *template) readVue(ctx context.Context, markup string) {
	for _, match := range vueExpression().FindAllStringSubmatchIndex(markup, -1) {
		start, end := max(match[2], match[6], match[8]), max(match[3], match[7], match[9])
		switch directive := markup[max(match[4], 0):max(match[5], 0)]; {
		case strings.HasPrefix(directive, "#") || strings.HasPrefix(directive, "v-slot"):
			t.bind(markup[start:end])
			continue
		case directive == "v-for":
			variables := vueLoop().FindString(markup[start:end])
			t.bind(variables)
			start += len(variables)
		}
		t.expression(ctx, markup[start:end], start)
	}
}

// readBraces reads Svelte's and Astro's {expressions}.
func (t *template) readBraces(ctx context.Context, markup string) {
	if t.extension == ".svelte" {
		t.useGroups(svelteDirective(), markup)
		t.bind(strings.Join(svelteSlot().FindAllString(markup, -1), " "))
	}
	start, depth := 0, 0
	for i, c := range []byte(markup) {
		switch {
		case c == '{':
			if depth++; depth == 1 {
				start = i + 1
			}
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				t.braces(ctx, markup[start:i], start)
			}
		}
	}
}

func (t *template) braces(ctx context.Context, code string, at int) {
	keyword := svelteKeyword().FindString(code)
	code, at = code[len(keyword):], at+len(keyword)
	switch strings.TrimSpace(keyword) {
	case "#snippet", ":then", ":catch":
		t.bind(code)
		return
	case "@const":
		names, _, _ := strings.Cut(code, "=")
		t.bind(names)
	case "#each", "#await":
		if match := svelteBinding().FindStringIndex(code); match != nil {
			t.bind(code[match[0]:])
			code = code[:match[0]]
		}
	}
	t.expression(ctx, code, at)
}

func (t *template) expression(ctx context.Context, code string, at int) {
	// A handler may be statements, and any other an object.
	for _, form := range []string{"(" + code + "\n)", " " + code} {
		if root, err := cst.Parse(ctx, TSX(), form); err == nil && !root.HasError() {
			t.visit(root, at-1)
			return
		}
	}
}

func (t *template) visit(n cst.Node, at int) {
	switch field := n.FieldName(); {
	case field == "parameter" || field == "parameters" || field == "name" && !strings.HasPrefix(n.Parent().Kind(), "jsx_") || field == "left" && n.Parent().Kind() == "for_in_statement":
		t.bind(n.Text())
	case field == "name": // a tag, which is read from the markup
	case n.Kind() == "identifier" || n.Kind() == "shorthand_property_identifier":
		t.uses[at+n.Start()] = n.Text()
	default:
		for child := range n.Children() {
			t.visit(child, at)
		}
	}
}

// topLevelNames returns what a script declares or imports outside any block.
func topLevelNames(root cst.Node) map[string]bool {
	names := map[string]bool{}
	var collect func(n cst.Node)
	collect = func(n cst.Node) {
		switch n.Kind() {
		case "identifier", "type_identifier", "shorthand_property_identifier_pattern":
			names[n.Text()] = true
		case "export_statement":
			collect(n.Field("declaration"))
		case "import_specifier", "variable_declarator", "function_declaration", "generator_function_declaration", "class_declaration", "enum_declaration":
			collect(n.Field("alias").Or(n.Field("name")))
		case "pair_pattern", "assignment_pattern", "object_assignment_pattern":
			collect(n.Field("left").Or(n.Field("value")))
		case "program", "import_statement", "import_clause", "named_imports", "namespace_import",
			"lexical_declaration", "variable_declaration", "object_pattern", "array_pattern", "rest_pattern":
			for child := range n.Children() {
				collect(child)
			}
		}
	}
	collect(root)
	return names
}
