// Package searchdocs answers a question about a library from its source at the
// exact version, with citations that were checked.
//
// This package holds only the vocabulary that the others share: [Error], and
// the values that describe a source ([Metadata]) and a citation ([Evidence]).
// Start with package research, whose Machine runs
// Plan → Discover → Resolve → Clone → Research → Synthesize. Most hosts need
// nothing else. The other packages are:
//
//   - research/provider: a model from a name, such as "zai:glm-4.7".
//   - research/report, research/websearch: cited reports from the web and from source.
//   - research/mcpserver, research/langchain: the machine as an MCP server, and a
//     langchaingo agent as one of its steps.
//   - research/researchtest: fixtures for a host's own tests.
//   - discovery: a package's name to its files, with no question asked.
//   - machine, tools: typed state machines and typed tools, usable alone.
//   - store: the SQLite store of runs and sessions.
//   - embed, tracing: local embeddings and OpenTelemetry spans, for those who want them.
//
// Three promises outrank every feature: an answer never comes from another
// version without saying so, a citation never quotes text that is not there,
// and fetched code is never run or trusted.
package searchdocs
