package csharp

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

var collections = extract.Collections{
	Visit: strings.Fields("ForEach Select SelectMany Where Any All First FirstOrDefault OrderBy GroupBy"),
	Pick:  strings.Fields("First FirstOrDefault Last Single Dequeue Pop Peek"),
	Keep:  strings.Fields("Where OrderBy ToList ToArray Skip Take"),
}

// annotationFlags is what an attribute says of a symbol.
func annotationFlags(name string) model.Flags {
	switch name {
	case "Obsolete":
		return model.Deprecated
	case "Test", "Fact", "Theory", "TestCase", "TestMethod", "TestClass", "TestFixture", "SetUp", "TearDown":
		return model.Test
	case "MethodImpl":
		return 0
	}
	return model.Decorated
}
