package extract

import "github.com/searchdocs/searchdocs/internal/code/model"

// The standard libraries are not indexed, so what their collections do to
// element types is told here, by method name, for all languages at once.

// VisitsElements reports whether a method passes each element to its callback.
func VisitsElements(method string) bool {
	switch method {
	case "forEach", "map", "flatMap", "filter", "find", "findIndex", "findLast", "some", "every", "sort",
		"anyMatch", "allMatch", "noneMatch", "removeIf",
		"for_each", "filter_map", "flat_map", "any", "all", "position", "retain",
		"ForEach", "Select", "SelectMany", "Where", "Any", "All", "First", "FirstOrDefault", "OrderBy", "GroupBy":
		return true
	}
	return false
}

// CollectionResult is what a method of a known collection returns, or Unknown.
func CollectionResult(receiver model.Expr, method string) model.Expr {
	if !receiver.IsCollection() {
		return model.Unknown
	}
	switch method {
	case "get", "at", "pop", "shift", "find", "first", "last", "next", "remove", "poll", "peek", "get_mut",
		"First", "FirstOrDefault", "Last", "Single", "Dequeue", "Pop", "Peek":
		return receiver.Element()
	case "filter", "slice", "sort", "reverse", "concat", "values", "copy", "stream", "iterator", "sorted",
		"iter", "iter_mut", "into_iter", "rev", "cloned", "drain",
		"Where", "OrderBy", "ToList", "ToArray", "Skip", "Take":
		return receiver
	}
	return model.Unknown
}
