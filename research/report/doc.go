// Package report writes a cited report on a topic, from the web, from the
// user's documents and from libraries' source at exact versions.
//
// It is a second state machine on package machine (see table.go, and one file
// per state), checkpointed in the store of a [research.Machine], through which it
// also reads libraries. With a model, four roles gather, analyze, write and
// supervise. With none, the report is a digest of quoted passages.
//
// Either way every quote is checked against text that was fetched, and with no
// sources there is no report. The one exception is marked wherever it is cited:
// a search provider's own answer, whose pages may not be fetched.
package report
