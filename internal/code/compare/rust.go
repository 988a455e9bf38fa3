package main

import (
	"regexp"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
)

// rustAnalyzer asks rust-analyzer, which needs the standard library's source.
func rustAnalyzer() oracle {
	return server{
		tokens: regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|'(?:\\.|[^\\'])'|'\w+|r#+".*?"#+|"(?:\\.|[^\\"])*"|\$\w+|\d\w*|([\pL_][\pL\d_]*)`),
		keywords: strings.Fields(`as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
			move mut pub ref return self Self static struct super trait true type unsafe use where while _`),
		standard: regexp.MustCompile(`/library/(core|alloc|std|proc_macro|test)/`),
		kind: func(before, name, after string) string {
			switch {
			case strings.HasPrefix(strings.TrimSpace(before), "#["):
				return "attributes"
			case strings.HasPrefix(after, "::") && !strings.HasPrefix(after, "::<") && !extract.IsCapitalized(name):
				return "modules in paths"
			}
			return ""
		},
	}
}
