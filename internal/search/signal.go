package search

import (
	"fmt"
	"slices"
	"strings"
)

// Signal names one kind of evidence that ranking uses.
type Signal string

const (
	signalText       Signal = "text"
	signalDepth      Signal = "depth"
	signalName       Signal = "name"
	signalPath       Signal = "path"
	signalDefinition Signal = "definition"
	signalPhrase     Signal = "phrase"
	signalMessage    Signal = "message"
	signalThesaurus  Signal = "thesaurus"
	signalCompounds  Signal = "compounds"
	signalRole       Signal = "role"
	signalAPI        Signal = "api"
	signalCoverage   Signal = "coverage"
	signalLiteral    Signal = "literal"
	signalAge        Signal = "age"
	signalVector     Signal = "vector"
	signalFold       Signal = "fold"
	signalSpread     Signal = "spread"
)

// Signals lists what [Query.Without] can turn off.
func Signals() []Signal {
	return []Signal{
		signalText, signalDepth, signalName, signalPath, signalDefinition, signalPhrase, signalMessage,
		signalThesaurus, signalCompounds, signalRole, signalAPI, signalCoverage, signalLiteral, signalAge, signalVector, signalFold, signalSpread,
	}
}

// Reason is one signal's part in a score, which is the sum of the terms times
// the factors.
type Reason struct {
	Signal Signal
	Value  float64
	Factor bool
}

// String gives the reason as "path +0.31" or "role ×0.40".
func (r Reason) String() string {
	if r.Factor {
		return fmt.Sprintf("%s ×%.2f", r.Signal, r.Value)
	}
	return fmt.Sprintf("%s +%.2f", r.Signal, r.Value)
}

func (c *candidate) add(r *request, signal Signal, value float64) {
	if value > 0 && r.on(signal) {
		c.sum += value
		c.Score, c.Reasons = c.sum*c.prior, append(c.Reasons, Reason{signal, value, false})
	}
}

func (c *candidate) scale(r *request, signal Signal, factor float64) {
	if factor != 1 && r.on(signal) {
		c.prior *= factor
		c.Score, c.Reasons = c.sum*c.prior, append(c.Reasons, Reason{signal, factor, true})
	}
}

// weights say what each signal can add to a score, at most.
type weights struct{ text, name, path, definition, phrase, depth, coverage float64 }

func (r *request) weights() weights {
	switch r.intent {
	case Symbol:
		return weights{text: 0.5, name: 0.5, path: 0.7, definition: 3, depth: 0.3}
	case Topic, Architecture:
		return weights{text: 1, name: 0.4, path: 1.5, definition: 0.7, depth: 1}
	case PastedError:
		return weights{text: 1, name: 0.1, definition: 0.3, phrase: 0.5}
	}
	return weights{text: 1, name: 0.2, path: 0.15, definition: 0.7, phrase: 0.25, coverage: 0.3}
}

func (r *request) says(words string) bool {
	return slices.ContainsFunc(r.words, func(word string) bool { return among(word, words) })
}

// rolePrior says how likely a file of this role is to be what the query wants.
func (r *request) rolePrior(role Role) float64 {
	if !r.on(signalRole) {
		return 1
	}
	return r.priors[role]
}

func (r *request) rolePriors() [Data + 1]float64 {
	priors := [...]float64{Code: 1, Docs: 1.1, Changelog: 0.7, Example: 0.65, Test: 0.4, Aside: 0.55, Data: 0.4}
	switch r.intent {
	case Symbol, Topic, Architecture:
		priors[Docs], priors[Changelog], priors[Example] = 0.8, 0.45, 0.5
	case HowTo:
		priors[Changelog], priors[Example] = 0.6, 0.75
	case PastedError:
		priors[Test] = 0.3
	}
	flat := " " + strings.Join(r.words, " ") + " "
	if r.says("changed changelog removed renamed upgrade upgraded upgrading anymore deprecated introduced") ||
		strings.Contains(flat, " used to ") || strings.Contains(flat, " no longer ") {
		priors[Changelog] = 1.1
	}
	if r.says("tests tested benchmark benchmarks") {
		priors[Test] = 0.9
	}
	if r.says("example examples") {
		priors[Example] = 1.1
	}
	return priors
}

// apiPrior prefers what a user of the package can reach and read about.
func (r *request) apiPrior(c *candidate) float64 {
	prior := 1.0
	switch {
	case c.Marks.Has(Imports):
		return 0.5
	case c.Role != Code || r.intent == PastedError:
		return 1
	case r.intent.surveys():
		if !c.Marks.Has(Public) {
			prior *= 0.85
		}
		return prior
	}
	if !c.Marks.Has(Public) {
		prior *= 0.9
	}
	if !c.Marks.Has(Documented) {
		prior *= 0.8
	}
	if c.Marks.Has(Deprecated) && c.names == 0 {
		prior *= 0.85
	}
	if outputFolders(c.File) > 0 {
		prior *= 0.97
	}
	if isInternal(c.File) {
		prior *= 0.85
	}
	return prior
}

func isInternal(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(folder string) bool { return among(folder, "internal internals _internal private") })
}
