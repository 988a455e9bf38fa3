// Package research answers a question about a library from its source at the
// exact version, with citations that were checked.
//
// A [Machine] runs Plan → Discover → Resolve → Clone → Research → Synthesize as
// a typed state machine, and saves a checkpoint after each state. It needs no
// model; with one, an agent reads on from the search hits and writes the answer.
//
// A host can watch a run through [Options.OnEvent], drive it state by state with
// [Machine.Start], go on after a crash or a question with [Machine.Resume], and
// wrap or replace any state's step with [Options.Steps]. Whatever the steps do,
// every citation is read again from the source before it is returned.
//
// Every failure is a [*searchdocs.Error]. The package needs cgo.
package research
