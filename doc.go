// Package searchdocs answers a question about a library from its source at the
// exact version, with citations that were checked.
//
// This package holds only the vocabulary that the others share: [Error], and
// the values that describe a source ([Metadata]) and a citation ([Evidence]).
// Start with package research, whose Machine runs
// Plan → Discover → Resolve → Clone → Research → Synthesize.
//
// Three promises outrank every feature: an answer never comes from another
// version without saying so, a citation never quotes text that is not there,
// and fetched code is never run or trusted.
package searchdocs
