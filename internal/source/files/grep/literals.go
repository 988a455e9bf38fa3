package grep

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	// maxLiterals bounds a set, since each member costs a pass over the text.
	maxLiterals = 32
	// maxClass bounds a character class that is spelled out as literals.
	maxClass = 10
)

// literal is text to find; under fold, its ASCII letters in either case.
type literal struct {
	text string
	fold bool
}

// facts is what is known of the strings that an expression matches: each one
// contains a member of set, or under exact equals one. A nil set knows nothing.
type facts struct {
	set   []literal
	exact bool
}

func emptyString() facts { return facts{set: []literal{{}}, exact: true} }

// requiredLiterals returns literals of which every match of re contains one, or nil.
func requiredLiterals(re *syntax.Regexp) []literal {
	if set := analyse(re).set; worth(set) > 0 {
		return set
	}
	return nil
}

func analyse(re *syntax.Regexp) facts {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return emptyString()
	case syntax.OpLiteral:
		return sequence(re.Rune, func(r rune) facts { return character(r, re.Flags&syntax.FoldCase != 0) })
	case syntax.OpCharClass:
		return class(re.Rune)
	case syntax.OpCapture:
		return analyse(re.Sub[0])
	case syntax.OpConcat:
		return sequence(re.Sub, analyse)
	case syntax.OpAlternate:
		all := analyse(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			all = either(all, analyse(sub))
		}
		return all
	case syntax.OpQuest:
		return either(emptyString(), analyse(re.Sub[0]))
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpPlus || re.Min > 0 {
			return facts{set: analyse(re.Sub[0]).set}
		}
	}
	return facts{}
}

// character treats k and s as ASCII, though the Kelvin sign and the long s fold
// to them: [needlesFor] looks for those two separately.
func character(r rune, fold bool) facts {
	if r < utf8.RuneSelf || !fold {
		return facts{set: []literal{{string(r), fold && unicode.IsLetter(r)}}, exact: true}
	}
	set := []literal{{text: string(r)}}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		set = append(set, literal{text: string(other)})
	}
	return facts{set: set, exact: true}
}

func class(ranges []rune) facts {
	var set []literal
	for pair := range slices.Chunk(ranges, 2) {
		if len(set)+int(pair[1]-pair[0]) >= maxClass {
			return facts{}
		}
		for r := pair[0]; r <= pair[1]; r++ {
			set = append(set, literal{text: string(r)})
		}
	}
	return facts{set: set, exact: set != nil}
}

func either(a, b facts) facts {
	if a.set == nil || b.set == nil || len(a.set)+len(b.set) > maxLiterals {
		return facts{}
	}
	return facts{set: slices.Concat(a.set, b.set), exact: a.exact && b.exact}
}

// sequence joins neighbours that are exact into runs, and keeps the best set seen.
func sequence[T any](parts []T, analyse func(T) facts) facts {
	var best []literal
	consider := func(set []literal) {
		if worth(set) > worth(best) {
			best = set
		}
	}
	run, whole := emptyString().set, true
	for _, part := range parts {
		switch f := analyse(part); {
		case !f.exact:
			consider(f.set)
			run, whole = emptyString().set, false
		case len(run)*len(f.set) > maxLiterals:
			run, whole = f.set, false
		default:
			run = product(run, f.set)
		}
		consider(run)
	}
	if whole && 2*worth(run) >= worth(best) {
		return facts{set: run, exact: true}
	}
	return facts{set: best}
}

func product(heads, tails []literal) []literal {
	set := make([]literal, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			set = append(set, literal{head.text + tail.text, head.fold || tail.fold})
		}
	}
	return set
}

// worth rates a set as a filter: its shortest member decides how many lines get
// through, up to a length where hardly any do, and every member costs a pass.
// A set with an empty member filters nothing.
func worth(set []literal) int {
	const longEnough, bytePrice = 8, 4
	shortest := longEnough
	for _, l := range set {
		shortest = min(shortest, len(l.text))
	}
	if len(set) == 0 || shortest == 0 {
		return 0
	}
	return maxLiterals + shortest*bytePrice - len(set)
}
