package gitpin

import (
	"slices"
	"strings"
)

// same reports whether two spellings mean one release, as a tag's "3.0-beta3"
// and a manifest's "3.0.0-beta.3" do.
func (s *search) same(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	return numbersOf(a) == numbersOf(b) && slices.Equal(qualifiers(a), qualifiers(b)) || s.scheme.Equal(a, b)
}

// cutNumbers separates a version's leading numbers from the rest, less any build.
func cutNumbers(v string) (numbers, rest string) {
	v, _, _ = strings.Cut(strings.TrimLeft(strings.ToLower(v), "v"), "+")
	rest = strings.TrimLeft(v, digits+".")
	return strings.TrimSuffix(v[:len(v)-len(rest)], "."), rest
}

// numbersOf returns a version's leading numbers, with no needless zeros.
func numbersOf(v string) string {
	numbers, _ := cutNumbers(v)
	parts := strings.Split(numbers, ".")
	for i, part := range parts {
		parts[i] = strings.TrimLeft(part, "0")
	}
	return strings.TrimRight(strings.Join(parts, "."), ".")
}

func majorOf(v string) string {
	major, _, _ := strings.Cut(numbersOf(v), ".")
	return major
}

// qualifiers returns the runs of letters and of digits after a version's numbers.
func qualifiers(v string) []string {
	_, rest := cutNumbers(v)
	var runs []string
	for word := range strings.SplitSeq(label(rest, isFinal), "-") {
		for word != "" {
			end := 1
			for end < len(word) && isDigit(word[end]) == isDigit(word[0]) {
				end++
			}
			runs, word = append(runs, longForm(word[:end])), word[end:]
		}
	}
	return runs
}

func longForm(run string) string {
	switch run {
	case "a":
		return "alpha"
	case "b":
		return "beta"
	}
	return strings.TrimLeft(run, "0")
}

func isFinal(word string) bool { return word == "final" || word == "release" || word == "ga" }

// isPlaceholder is true of the versions that a release process overwrites.
func isPlaceholder(v string) bool {
	numbers := numbersOf(v)
	return numbers == "" || strings.HasPrefix(numbers, "999") && strings.Trim(numbers, "9.") == ""
}
