package model

// Endpoint is an HTTP route.
type Endpoint struct {
	// Method is in upper case; ANY matches every method.
	Method string
	// Path includes the prefixes that the same file gives it.
	Path string
	// Unresolved says that Path holds code whose value is not known, as ${code}.
	Unresolved bool
	// Handler is the handler's name as written; it is empty for an inline function.
	Handler string
	// Framework is empty if the file does not tell.
	Framework string
	Line      int
	// In is the handler if the route decorates it, else the enclosing symbol, or None.
	In int
}

// Position is where a name starts in a file.
type Position struct{ Line, Column int }

// String is an expression that joins strings, such as BASE + "/items".
type String []Piece

// Piece is a part of a [String].
type Piece struct {
	// Text is a literal's content or, if IsCode is set, an expression as written.
	Text   string
	IsCode bool
	// Name is set if the expression is a name or a path of names: it is where the last one is.
	Name Position
}
