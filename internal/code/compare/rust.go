package main

import (
	"regexp"
	"strings"
)

// rustAnalyzer asks rust-analyzer, which needs the standard library's source.
func rustAnalyzer() oracle {
	inUse := regexp.MustCompile(`^\s*(pub(\(\w+\))? )?use `)
	return server{
		tokens: regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|'(?:\\.|[^\\'])'|'\w+|r#+".*?"#+|"(?:\\.|[^\\"])*"|\$\w+|\d\w*|([\pL_][\pL\d_]*)`),
		keywords: strings.Fields(`as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
			move mut pub ref return self Self static struct super trait true type unsafe use where while _`),
		standard: regexp.MustCompile(`/library/(core|alloc|std|proc_macro|test)/`),
		kind: func(before, after string) string {
			switch {
			case inUse.MatchString(before) && strings.HasPrefix(after, "::"):
				return "modules in imports"
			case strings.HasPrefix(strings.TrimSpace(before), "#["):
				return "attributes"
			}
			return ""
		},
	}
}
