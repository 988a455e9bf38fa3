package research

import (
	"cmp"
	"context"

	"github.com/searchdocs/searchdocs/internal/answer"
)

// gather researches with no model: it searches every source, and asks for the
// package that holds the answer if that is another.
func (m *Machine) gather(ctx context.Context, task Task) (Findings, error) {
	w := task.work
	options := answer.Options{TokenBudget: task.Budget.AnswerTokens, Explain: w.Request.Explain}
	each := make([]answer.Findings, len(w.shelf.code))
	for i, code := range w.shelf.code {
		var err error
		options.Source = i
		if each[i], err = answer.Gather(ctx, code, cmp.Or(task.Topic, task.Question), options); err != nil {
			return Findings{}, err
		}
	}
	all := answer.Merge(each, options)
	findings := Findings{Evidence: all.Evidence, Notes: all.Notes, Warnings: all.Warnings}
	for _, foreign := range each[0].Foreign {
		if need := (Need{Package: foreign.Package}); w.refusal(ctx, need) == nil {
			findings.Need = &need
			break
		}
	}
	return findings, nil
}
