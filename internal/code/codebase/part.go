package codebase

import (
	"context"
	"sync"

	"github.com/searchdocs/searchdocs"
)

// part is a value that is built from a source on first use, and again once the
// source has changed. The zero value is ready.
type part[T any] struct {
	init       sync.Once
	turn       chan struct{} // a lock that a waiter can give up on
	value      T
	built      bool
	generation int64
}

// get returns the value, calling build if there is none yet or only one of
// another generation of the source. A failure is not kept, so one caller's
// cancellation does not fail the next.
func (p *part[T]) get(ctx context.Context, generation int64, build func() (T, error)) (T, error) {
	p.init.Do(func() { p.turn = make(chan struct{}, 1) })
	var none T
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return none, searchdocs.AsError(ctx.Err(), searchdocs.TypeSearch)
	}
	if !p.built || p.generation != generation {
		p.value, p.built = none, false
		value, err := build()
		if err != nil {
			return none, err
		}
		p.value, p.built, p.generation = value, true, generation
	}
	return p.value, nil
}
