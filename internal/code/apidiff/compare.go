package apidiff

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

type key struct{ module, name string }

// api finds the entries of one version by name.
type api struct {
	entries map[key]*model.APIEntry
	owners  map[key]bool
}

func newAPI(entries []model.APIEntry) api {
	a := api{map[key]*model.APIEntry{}, map[key]bool{}}
	for i, e := range slices.Backward(entries) { // so that the first of a name wins
		for _, module := range modulesOf(e) {
			if !e.Unnamed {
				a.entries[key{module, e.Name}] = &entries[i]
			}
			a.owners[key{module, e.Name}] = e.Kind != model.KindReexport // whose members are not known
		}
	}
	return a
}

func modulesOf(e model.APIEntry) []string { return slices.Concat([]string{e.Module}, e.Aliases) }

// counterpart returns this version's entry for one of the other version, or nil.
func (a api) counterpart(e model.APIEntry) *model.APIEntry {
	for _, module := range modulesOf(e) {
		if found := a.entries[key{module, e.Name}]; found != nil {
			return found
		}
	}
	return nil
}

// hasOwner reports whether what e is a member of, if anything, is in this version.
func (a api) hasOwner(e model.APIEntry) bool {
	return e.Owner == "" || slices.ContainsFunc(modulesOf(e), func(module string) bool { return a.owners[key{module, e.Owner}] })
}

func compare(before, after []model.APIEntry) *Report {
	report := &Report{Added: []Change{}, Removed: []Change{}, Changed: []Change{}, Warnings: []string{}}
	was, is := newAPI(before), newAPI(after)
	// One declaration that several entry points offer changes once.
	type pair struct {
		name          string
		before, after model.Span
	}
	seen := map[pair]bool{}
	isFirst := func(p pair) bool {
		defer func() { seen[p] = true }()
		return !seen[p]
	}
	for i, old := range before {
		switch now := is.counterpart(old); {
		case was.counterpart(old) != &before[i]: // unnamed, or a second declaration of the name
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
		if !now.Unnamed && was.counterpart(now) == nil && was.hasOwner(now) && isFirst(pair{name: now.Name, after: now.Location}) {
			c := changeOf(nil, &now)
			if c.Breaking = now.Required; c.Breaking {
				c.Reason = "users of " + now.Owner + " must now supply it"
			}
			report.Added = append(report.Added, c)
		}
	}
	sortChanges(report.Added)
	sortChanges(report.Removed)
	sortChanges(report.Changed)
	return report
}

func changeOf(before, after *model.APIEntry) Change {
	var c Change
	spanOf := func(e *model.APIEntry) *Span {
		c.Name, c.Kind, c.Module, c.Inherited = e.Name, e.Kind, e.Module, e.Inherited
		if e.Deprecated {
			c.Deprecation = e.Note // on a removed name, this often says what replaces it
		}
		if e.Location.File == "" {
			return nil
		}
		return &Span{File: e.Location.File, StartLine: e.Location.Line, EndLine: max(e.Location.Line, e.Location.EndLine)}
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

func difference(before, after *model.APIEntry) (c Change, differs bool) {
	c = changeOf(before, after)
	// A name that another package declares cannot be compared from here.
	declared := before.Kind != model.KindReexport && after.Kind != model.KindReexport
	switch {
	case declared && !before.Required && after.Required && !before.Sealed:
		c.Breaking, c.Reason = true, "now required"
	case declared && !sameForms(before.Forms, after.Forms):
		c.Reason = reword(breakage(before.Forms, after.Forms), before.Kind, after.Kind)
		if c.Breaking = c.Reason != ""; !c.Breaking {
			c.Reason = gain(before.Forms, after.Forms)
		}
	case declared && before.Required && !after.Required && !after.Sealed:
		c.Reason = "no longer required"
	case !declared && before.Kind != after.Kind:
		c.Reason = "it moved between packages, so it was not compared"
	case c.Deprecated:
	default:
		return c, false
	}
	return c, true
}

// reword fits a reason to the kind of declaration.
func reword(reason, before, after string) string {
	isType := func(kind string) bool {
		return slices.Contains([]string{"class", "struct", "interface", "type", "enum"}, kind)
	}
	switch {
	case reason != "" && before != after && (isType(before) || isType(after)):
		return "it went from " + before + " to " + after
	case reason == headChanged && (after == "function" || after == "method"):
		return "its signature changed"
	case isType(after):
		return strings.Replace(reason, "parameter", "type parameter", 1)
	}
	return reason
}
