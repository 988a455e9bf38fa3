package extract

import (
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// Collections says what a standard library's collections do to element types, by the names of their methods.
type Collections struct {
	// Visit pass each element to a callback. Pick return an element, and Keep a collection of the same ones.
	Visit, Pick, Keep []string
}

// VisitsElements reports whether a method passes each element to its callback.
func (b *Builder) VisitsElements(method string) bool {
	return slices.Contains(b.Collections.Visit, method)
}

// CollectionResult is what a method of a known collection returns, or Unknown.
func (b *Builder) CollectionResult(receiver model.Expr, method string) model.Expr {
	switch {
	case !receiver.IsCollection():
	case slices.Contains(b.Collections.Pick, method):
		return receiver.Element()
	case slices.Contains(b.Collections.Keep, method):
		return receiver
	}
	return model.Unknown
}
