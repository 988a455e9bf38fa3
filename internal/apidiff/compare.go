package apidiff

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/astquery/check"
)

type key struct{ module, name string }

// api finds the entries of one version by name.
type api struct {
	entries map[key]*check.Entry
	owners  map[key]bool
}

func newAPI(entries []check.Entry) api {
	a := api{map[key]*check.Entry{}, map[key]bool{}}
	for i, e := range slices.Backward(entries) { // so that the first of a name wins
		for _, module := range modulesOf(e) {
			a.entries[key{module, e.Name}], a.owners[key{module, e.Name}], a.owners[key{module, e.Owner}] = &entries[i], true, true
		}
	}
	return a
}

func modulesOf(e check.Entry) []string { return slices.Concat([]string{e.Module}, e.Aliases) }

// counterpart returns this version's entry for one of the other version, or nil.
func (a api) counterpart(e check.Entry) *check.Entry {
	for _, module := range modulesOf(e) {
		if found := a.entries[key{module, e.Name}]; found != nil {
			return found
		}
	}
	return nil
}

// hasOwner reports whether what e is a member of, if anything, is in this version.
func (a api) hasOwner(e check.Entry) bool {
	return e.Owner == "" || slices.ContainsFunc(modulesOf(e), func(module string) bool { return a.owners[key{module, e.Owner}] })
}

func compare(before, after []check.Entry) *Report {
	report := &Report{Added: []Change{}, Removed: []Change{}, Changed: []Change{}, Warnings: []string{}}
	was, is := newAPI(before), newAPI(after)
	// One declaration that several entry points offer changes once.
	type pair struct {
		name          string
		before, after check.Location
	}
	seen := map[pair]bool{}
	isFirst := func(p pair) bool {
		defer func() { seen[p] = true }()
		return !seen[p]
	}
	for _, old := range before {
		switch now := is.counterpart(old); {
		case now == nil && is.hasOwner(old) && isFirst(pair{name: old.Name, before: old.Location}):
			c := changeOf(&old, nil)
			c.Breaking = true
			report.Removed = append(report.Removed, c)
		case now != nil && isFirst(pair{old.Name, old.Location, now.Location}):
			if c, differs := difference(&old, now); differs {
				report.Changed = append(report.Changed, c)
			}
		}
	}
	for _, now := range after {
		if was.counterpart(now) == nil && was.hasOwner(now) && isFirst(pair{name: now.Name, after: now.Location}) {
			c := changeOf(nil, &now)
			if c.Breaking = now.Required; c.Breaking {
				c.Reason = "whatever implements " + now.Owner + " must now supply it"
			}
			report.Added = append(report.Added, c)
		}
	}
	sortChanges(report.Added)
	sortChanges(report.Removed)
	sortChanges(report.Changed)
	return report
}

func changeOf(before, after *check.Entry) Change {
	var c Change
	spanOf := func(e *check.Entry) *Span {
		c.Name, c.Kind, c.Module, c.Inherited = e.Name, e.Kind, e.Module, e.Inherited
		if e.Deprecated {
			c.Deprecation = e.Note // on a removed name, this often says what replaces it
		}
		if e.Location.File == "" {
			return nil
		}
		return &Span{e.Location.File, e.Location.Line, max(e.Location.Line, e.Location.EndLine)}
	}
	if before != nil {
		c.Before, c.Old = before.Signature, spanOf(before)
	}
	if after != nil {
		c.Deprecation = ""
		c.After, c.New = after.Signature, spanOf(after)
		c.Deprecated = after.Deprecated && (before == nil || !before.Deprecated)
	}
	return c
}

func difference(before, after *check.Entry) (c Change, differs bool) {
	c = changeOf(before, after)
	// A name that another package declares cannot be compared from here.
	declared := before.Kind != "reexport" && after.Kind != "reexport"
	switch {
	case declared && !before.Required && after.Required && !before.Sealed:
		c.Breaking, c.Reason = true, "now required"
	case declared && !sameForms(before.Forms, after.Forms):
		c.Reason = reword(breakage(before.Forms, after.Forms), before.Kind, after.Kind)
		c.Breaking = c.Reason != ""
	case declared && before.Required && !after.Required && !after.Sealed:
		c.Reason = "no longer required"
	case c.Deprecated:
	default:
		return c, false
	}
	return c, true
}

// reword fits a reason to the kind of declaration.
func reword(reason, before, after string) string {
	switch {
	case reason != "" && before != after:
		return "it went from " + before + " to " + after
	case after == "class" || after == "interface" || after == "type":
		return strings.Replace(reason, "parameter", "type parameter", 1)
	}
	return reason
}

func sameForms(before, after []check.Form) bool {
	within := func(some, all []check.Form) bool {
		return !slices.ContainsFunc(some, func(a check.Form) bool {
			return !slices.ContainsFunc(all, func(b check.Form) bool {
				return a.Head == b.Head && sameSet(a.Choices, b.Choices) && slices.EqualFunc(a.Slots, b.Slots, sameSlot)
			})
		})
	}
	return within(before, after) && within(after, before)
}

func sameSlot(a, b check.Slot) bool {
	return a.Name == b.Name && a.Default == b.Default && a.Optional == b.Optional && a.Rest == b.Rest && sameSet(a.Types, b.Types)
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

func sameSet(a, b []string) bool { return subset(a, b) && subset(b, a) }

// breakage says why some old form has no new one that serves in its place, and
// is empty if all have.
func breakage(before, after []check.Form) string {
	for _, old := range before {
		if slices.ContainsFunc(after, func(now check.Form) bool { return shortfall(old, now) == "" }) {
			continue
		}
		if len(before) == 1 && len(after) == 1 {
			return shortfall(old, after[0])
		}
		return "an overload changed or was removed"
	}
	return ""
}

func shortfall(old, now check.Form) string {
	if reason := slotShortfall(old.Slots, now.Slots, old.Advisory); reason != "" {
		return reason
	}
	if old.Head != now.Head && !old.Advisory || !subset(old.Choices, now.Choices) {
		return "its type or value changed"
	}
	return ""
}

func slotShortfall(old, now []check.Slot, advisory bool) string {
	now = align(old, now)
	for i, was := range old {
		switch {
		case i >= len(now):
			return "a parameter was removed"
		case was.Name != now[i].Name:
			return "the parameter " + was.Name + " was renamed, moved or removed"
		case was.Rest != now[i].Rest || !advisory && !accepts(now[i].Types, was.Types):
			return "a parameter's type changed"
		case was.Optional && !now[i].Optional:
			return "a parameter is now required"
		}
	}
	if slices.ContainsFunc(now[len(old):], func(s check.Slot) bool { return !s.Optional && !s.Rest }) {
		return "a required parameter was added"
	}
	return ""
}

// accepts reports whether a slot of these types takes all that one of those did.
func accepts(these, those []string) bool {
	return len(these) == 0 || len(those) > 0 && subset(those, these)
}

// align orders the new parameters so that each faces the old one that it takes
// the place of: by position, or by name where position means nothing.
func align(old, now []check.Slot) (aligned []check.Slot) {
	rest := slices.Clone(now)
	for _, was := range old {
		i := 0
		if was.ByName {
			i = slices.IndexFunc(rest, func(s check.Slot) bool { return s.Name == was.Name })
		}
		if i < 0 || len(rest) == 0 {
			return aligned
		}
		aligned, rest = append(aligned, rest[i]), slices.Delete(rest, i, i+1)
	}
	return append(aligned, rest...)
}
