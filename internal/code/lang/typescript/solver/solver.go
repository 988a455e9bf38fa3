package solver

import (
	"context"

	"github.com/searchdocs/searchdocs/internal/code/cst"
)

// solver works out types for one query.
type solver struct {
	*Checker
	ctx      context.Context //nolint:containedctx // a solver lasts for one call
	resolved map[*symbol]*symbol
	stars    map[*symbol][]*symbol
	known    map[question]*typ
	depth    int
	// undecided counts the open conditional types being evaluated, one within another.
	undecided int
	fuel      int
}

// question is a node whose type is wanted, in one of its roles.
type question struct {
	node cst.Node
	env  *env
	role meaning
}

// The bounds on the work for one site or declaration. Types are a language in
// which programs can loop, so every recursion passes through enter.
const (
	maxDepth = 250
	maxSteps = 20_000
)

func newSolver(ctx context.Context, c *Checker) *solver {
	return &solver{
		Checker: c, ctx: ctx, fuel: maxSteps,
		resolved: map[*symbol]*symbol{}, stars: map[*symbol][]*symbol{}, known: map[question]*typ{},
	}
}

// enter reports whether work may go one level deeper; if so, leave must follow.
func (s *solver) enter() bool {
	if s.depth >= maxDepth || s.isSpent() {
		return false
	}
	s.depth++
	s.fuel--
	return true
}

func (s *solver) leave() { s.depth-- }

// isSpent reports whether this site has used up its steps. What was worked out
// meanwhile may be cut short, and must not be kept for the next site.
func (s *solver) isSpent() bool { return s.fuel <= 0 }

// refuel starts the work for another site or declaration.
func (s *solver) refuel() {
	if s.fuel = 0; s.depth == 0 && s.ctx.Err() == nil {
		s.fuel = maxSteps
	}
}

// once answers each question once. A question that needs its own answer gets unknown.
func (s *solver) once(q question, work func() *typ) *typ {
	if t, asked := s.known[q]; asked || !q.node.Exists() || !s.enter() {
		return t
	}
	defer s.leave()
	s.known[q] = nil
	t := work()
	if s.known[q] = t; s.isSpent() {
		delete(s.known, q)
	}
	return t
}
