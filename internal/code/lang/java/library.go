package java

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

var collections = extract.Collections{
	Visit: strings.Fields("forEach map flatMap filter anyMatch allMatch noneMatch removeIf sort"),
	Pick:  strings.Fields("get next remove poll peek pop first last getFirst getLast"),
	Keep:  strings.Fields("filter values stream iterator sorted"),
}

// annotationFlags is what an annotation says of a symbol.
func annotationFlags(name string) model.Flags {
	switch name {
	case "Override":
		return model.Override
	case "Deprecated":
		return model.Deprecated
	case "Test", "ParameterizedTest", "Before", "After", "BeforeEach", "AfterEach", "BeforeAll", "AfterAll":
		return model.Test
	case "SuppressWarnings", "SafeVarargs", "FunctionalInterface", "Nullable", "NonNull":
		return 0
	}
	return model.Decorated
}
