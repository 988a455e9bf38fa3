// Package research answers a question about a library from its source at the
// exact version, with citations that were checked.
//
// A [Machine] runs Plan → Discover → Resolve → Clone → Research → Synthesize as
// a typed state machine, and saves a checkpoint after each state. It needs no
// model; with one, an agent reads on from the search hits and writes the answer.
//
// # Asking
//
// Make one machine with [NewMachine] and share it. [Machine.Run] answers a
// [Request] with a [Result], whose SessionID makes the next question a follow-up.
// [Machine.RunAll] answers several at once, and [Machine.Diff] compares two
// versions. [Machine.Plan], [Machine.Resolve] and [Machine.Fetch] stop early.
//
// # Taking part
//
// A host can watch a run through [Options.OnEvent], drive it state by state with
// [Machine.Start], go on after a crash or a question with [Machine.Resume], and
// wrap or replace any state's step with [Options.Steps]. Whatever the steps do,
// every citation is read again from the source before it is returned.
//
// [Machine.SearchTool], [Machine.CodeTools] and their like give the work to a
// host's own agent. [Machine.Definition], [Machine.Begin] and [Conclude] are for
// another engine, such as Temporal, to drive the same states.
//
// # Failures
//
// Every failure is a [*searchdocs.Error]. The package needs cgo.
package research
