package model

// APIEntry is one name in a public API.
type APIEntry struct {
	// Module tells apart equal names: the Go package or the entry point, "" for
	// the main one.
	Module string
	// Aliases are further modules that offer the same declaration.
	Aliases []string
	// Owner is the Name of the entry that this one is a member of.
	Owner string
	// Name is qualified by Owner, as in Type.member.
	Name      string
	Kind      string
	Signature string
	Location  Span
	// Forms holds one form per overload, or one for anything else.
	Forms []Form
	// Required says that a user's implementation or value of Owner must supply it.
	Required bool
	// Sealed says that users cannot implement Owner, so Required does not apply.
	Sealed bool
	// Unnamed marks an unexported type that the API exposes. Only its members count.
	Unnamed bool
	// Inherited says that Owner has it from a parent.
	Inherited  bool
	Deprecated bool
	// Note is the text of a deprecation.
	Note string
}

// Form is a declaration with all that a user cannot depend on removed: layout,
// comments, and names that are not part of a call. Equal forms mean no change.
type Form struct {
	// Head is all that is not in another field, such as a result or a field's type.
	Head  string
	Slots []Slot
	// Choices can grow without harm, as a union's alternatives can.
	Choices []string
	// Parents names all that a type extends or implements. It too can grow.
	Parents []string
	// Awaited says that a call gives a future, though Head does not.
	Awaited bool
	// Advisory says that Head and the slots' types are hints, which nothing enforces.
	Advisory bool
}

// Slot is a parameter, or a type parameter, of a [Form].
type Slot struct {
	// Name is set only where callers can use it.
	Name string
	// Types are the alternatives that it accepts; with none, it accepts anything.
	Types          []string
	Default        string
	Optional, Rest bool
	// ByName says that its position means nothing.
	ByName bool
}
