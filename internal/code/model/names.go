package model

import "strings"

// LastName returns the part of a dotted name after its last dot.
func LastName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
