// Package report writes a cited report on a topic, from the web, from the
// user's documents and from libraries' source at exact versions.
//
// Make a [Machine] from a [research.Machine], which lends it its store, its model
// and its way of reading libraries, and call [Machine.Run]. A [Report] comes as
// Markdown, as sections with their quotes, and as a page from [Report.HTML]. The
// web is searched only through the services in [Options.Search].
//
// # With and without a model
//
// With a model, four roles gather, analyze, write and supervise. With none, or
// when the model fails or time runs out, the report is a digest of quoted
// passages, and [Report.Digest] says so.
//
// Either way every quote is checked against text that was fetched, and with no
// sources there is no report. The one exception is marked wherever it is cited:
// a search provider's own answer, whose pages may not be fetched ([KindProvider]).
//
// # Runs
//
// A run passes through Plan, Search, Read, Analyze, Synthesize and Supervise. It
// is saved after each, so [Machine.Resume] can go on with it in any process that
// shares the store. Every failure is a [*searchdocs.Error].
package report
