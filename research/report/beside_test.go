package report

import (
	"strings"
	"testing"
)

func TestAQuotationMustBeInTheSourceCitedBesideIt(t *testing.T) {
	const first, second = "the oldest entry goes out first", "a full cache blocks every write"
	w := writing{job: job{
		Pool:   []document{{Passages: []passage{{Text: first}}}, {Passages: []passage{{Text: second}}}},
		Chosen: []int{0, 1}, Findings: []finding{{Quote: first}, {Document: 1, Quote: second}},
	}}
	for body, holds := range map[string]bool{
		`It says "@" [F1].`:                      true,
		`It says "@" [F2].`:                      false,
		`It says “@ [F2]” [F1].`:                 false,
		`It says "@." [F2] More [F1].`:           false,
		`It says "@." [F1] More [F2].`:           true,
		`Both say "@" [F2, F1].`:                 true,
		`One blocks [F2], and one has "@" [F1].`: true,
		`One evicts [F1], and one has "@" [F2].`: false,
		`One [F1] says "@". One blocks [F2].`:    true,
		`One [F1] says "@." One blocks [F2].`:    true,
		`One [F2] says "@". One evicts [F1].`:    false,
		"One [F2].\n\nIt says \"@\". So [F1].":   true,
		"- It has \"@\" [F2]\n- It evicts [F1]":  false,
		`With no citation, it says "@".`:         true,
	} {
		verdict := Verdict{Passed: true}
		w.Draft.Introduction = strings.ReplaceAll(body, "@", first)
		got := w.resolve(&verdict).introduction.Body
		if verdict.Passed != holds || strings.ContainsAny(got, `"“`) != holds {
			t.Errorf("%s gave %s, %+v", body, got, verdict)
		}
	}
}
