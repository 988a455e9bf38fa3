package dep

// Truth is the outcome of a condition that a project's files may not decide.
// The values are ordered so that "and" is min and "or" is max.
type Truth int

// The three outcomes.
const (
	No Truth = iota
	Maybe
	Yes
)

// TruthOf returns the outcome of a condition that is decided.
func TruthOf(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

// Not negates t; what is undecided stays so.
func (t Truth) Not() Truth { return Yes - t }
