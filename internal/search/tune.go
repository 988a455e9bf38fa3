package search

// Tuned overrides weights while they are being measured.
var Tuned map[string]float64

// P returns a weight.
func P(name string, value float64) float64 {
	if v, ok := Tuned[name]; ok {
		return v
	}
	return value
}

var sharedStems stemmer

func shared() *stemmer {
	if Tuned != nil {
		return &sharedStems
	}
	return &stemmer{}
}
