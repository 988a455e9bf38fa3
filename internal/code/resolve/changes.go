package resolve

import (
	"fmt"
	"slices"

	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/project"
)

// Changes collects the lookups that would now be answered differently. It adds
// up a digest of each new answer and takes away that of the old, so whatever is
// the same on both sides cancels out. The zero value is ready.
type Changes struct{ balance map[Lookup]hash }

func (c *Changes) count(question, answer, sign hash) {
	if c.balance == nil {
		c.balance = map[Lookup]hash{}
	}
	c.balance[question.lookup()] += sign * answer
}

const (
	plus  hash = 1
	minus      = ^hash(0)
)

// Add counts a file's new content.
func (c *Changes) Add(f *File) { c.countFile(f, plus) }

// Remove counts a file's old content.
func (c *Changes) Remove(f *File) { c.countFile(f, minus) }

func (c *Changes) countFile(f *File, sign hash) {
	for question, answer := range f.answers() {
		c.count(question, answer, sign)
	}
}

// Layout counts the paths before and after.
func (c *Changes) Layout(before, after []string) {
	for sign, l := range map[hash]layout{minus: newLayout(before), plus: newLayout(after)} {
		for p := range l.files {
			c.count(hashOf("file", p), hashOf(p), sign)
		}
		for dir, lead := range l.goLeads {
			c.count(hashOf("go", dir), hashOf(lead), sign)
		}
		for dir := range l.pythonDirs {
			c.count(hashOf("python", dir), hashOf(dir), sign)
		}
	}
}

// Projects counts the projects before and after.
func (c *Changes) Projects(before, after project.Set) {
	for sign, set := range map[hash]project.Set{minus: before, plus: after} {
		for _, p := range set {
			c.count(hashOf("projects", string(p.Kind)), hashOf(fmt.Sprintf("%q", p)), sign)
		}
	}
}

// Lookups returns those that changed, in order.
func (c *Changes) Lookups() []Lookup {
	var changed []Lookup
	for lookup, balance := range c.balance {
		if balance != 0 {
			changed = append(changed, lookup)
		}
	}
	slices.Sort(changed)
	return changed
}

// Overlap reports whether two ordered lists share a lookup.
func Overlap(a, b []Lookup) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return slices.ContainsFunc(a, func(lookup Lookup) bool {
		_, found := slices.BinarySearch(b, lookup)
		return found
	})
}

// answers digests what f says to each question. Lines, bodies and comments are
// no part of any answer.
func (f *File) answers() map[hash]hash {
	answers := map[hash]hash{}
	base := hashOf(f.Path, f.Package)
	say := func(question, answer hash) {
		answers[question] = (answers[question] ^ base).number(int(answer)).text("")
	}
	digests := make([]hash, len(f.Symbols))
	for i := range f.Symbols {
		s, d := &f.Symbols[i], Decl{File: f, Index: i}
		if digests[i] = digestOf(s, hash(f.Keys[i])); s.Parent != model.None {
			digests[i] = digests[i].number(int(digests[s.Parent]))
		}
		if attached(s) && !d.parent().is(model.Impl) {
			say(f.whole().slot("attached", s.Container+"."+s.Name), digests[i])
			say(f.whole().slot("attached", s.Container), 0)
		} else {
			say(d.parent().slot("symbol", s.Name), digests[i])
		}
	}
	f.eachEntry(func(key tableKey, i int) {
		if i == model.None {
			say(key.hash(), f.globalUsingsDigest())
		} else {
			say(key.hash(), digests[i])
		}
	})
	for _, share := range f.Shares() {
		say(hashOf("scope", share.Scope), 0)
	}
	for _, imp := range f.Imports {
		say(f.whole().slot("imports", ""), hashOf(imp.From, fmt.Sprint(imp.Renamed)))
		say(Decl{File: f, Index: imp.In}.slot("import", boundName(imp)), hashOf(imp.From, imp.Name, imp.Local, fmt.Sprint(imp.Renamed)))
	}
	for _, e := range f.Exports {
		say(Decl{File: f, Index: e.In}.slot("export", e.Name), hashOf(e.From, e.Local))
	}
	return answers
}

func digestOf(s *model.Declaration, h hash) hash {
	h = h.text(s.Container, string(s.Yields)).number(int(s.Flags &^ (model.Deprecated | model.Async)))
	h = h.text(s.Extends...).text("").text(s.Implements...)
	for _, p := range s.Params {
		h = h.text(p.Type, fmt.Sprint(p.Optional, p.Rest))
	}
	return h
}

func (f *File) globalUsingsDigest() hash {
	h := hashStart
	for _, imp := range f.Imports {
		if imp.Global {
			h = h.text(imp.From, imp.Name, imp.Local)
		}
	}
	return h
}
