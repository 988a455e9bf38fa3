package extract

import "github.com/searchdocs/searchdocs/internal/code/model"

// AnnotationFlags is what a Java annotation or C# attribute says of a symbol.
func AnnotationFlags(name string) model.Flags {
	switch name {
	case "Override":
		return model.Override
	case "Deprecated", "Obsolete":
		return model.Deprecated
	case "Test", "ParameterizedTest", "Before", "After", "BeforeEach", "AfterEach", "BeforeAll", "AfterAll",
		"Fact", "Theory", "TestCase", "TestMethod", "TestClass", "TestFixture", "SetUp", "TearDown":
		return model.Test
	case "SuppressWarnings", "SafeVarargs", "FunctionalInterface", "Nullable", "NonNull", "MethodImpl":
		return 0
	}
	return model.Decorated
}
