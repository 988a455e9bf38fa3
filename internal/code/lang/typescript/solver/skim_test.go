package solver

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func skimCases() map[string]string {
	return map[string]string{
		"/// <reference path='a.d.ts' />\n/// <reference types=\"b\" />\ndeclare var x: { const y: 1 }":    "{[] [] [a.d.ts] [b] [] [x]}",
		"declare module 'm' { import 'i'; interface Own {} global { class G {} } } // interface No":        "{[i] [] [] [] [m] [G]}",
		"import a from 'a'; interface Own {}\ndeclare module 'm' { interface Added {} }":                   "{[a] [] [] [] [] [Added]}",
		"export as namespace U; /* declare global { var no } */ const s = `import 'no'`, r = require('r')": "{[] [r] [] [] [] [U]}",
		"const quote = /'/;\ntype T = import('t').T":                                                       "{[t] [] [] [] [] [quote T]}",
	}
}

func TestSkim(t *testing.T) {
	for code, want := range skimCases() {
		if got := fmt.Sprint(skim([]byte(code))); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}

func FuzzSkim(f *testing.F) {
	for code := range skimCases() {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		o := skim([]byte(code))
		if defines, assigns := occurrences([]byte(code), "x"); assigns && !defines || defines && !strings.Contains(code, "x") {
			t.Errorf("x is defined: %t, assigned: %t", defines, assigns)
		}
		for _, found := range slices.Concat(o.imports, o.requires, o.paths, o.types, o.modules, o.names) {
			if found == "" || !strings.Contains(code, found) {
				t.Errorf("%q was made up", found)
			}
		}
	})
}
