package apidiff

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

const headChanged = "its type or value changed"

func sameForms(before, after []model.Form) bool {
	within := func(some, all []model.Form) bool {
		return !slices.ContainsFunc(some, func(a model.Form) bool {
			return !slices.ContainsFunc(all, func(b model.Form) bool { return sameForm(a, b) })
		})
	}
	return within(before, after) && within(after, before)
}

// sameForm takes a hint that only one version has for no change.
func sameForm(a, b model.Form) bool {
	sameHead := a.Head == b.Head || a.Advisory && (a.Head == "" || b.Head == "")
	return sameHead && a.Awaited == b.Awaited && sameSet(a.Choices, b.Choices) && sameSet(a.Parents, b.Parents) &&
		slices.EqualFunc(a.Slots, b.Slots, func(x, y model.Slot) bool {
			sameTypes := sameSet(x.Types, y.Types) || a.Advisory && (len(x.Types) == 0 || len(y.Types) == 0)
			return sameTypes && x.Name == y.Name && x.Default == y.Default && x.Optional == y.Optional && x.Rest == y.Rest
		})
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

func sameSet(a, b []string) bool { return subset(a, b) && subset(b, a) }

// breakage says why some old form has no new one that serves in its place, and
// is empty if all have.
func breakage(before, after []model.Form) string {
	for _, old := range before {
		if slices.ContainsFunc(after, func(now model.Form) bool { return shortfall(old, now) == "" }) {
			continue
		}
		if len(before) == 1 && len(after) == 1 {
			return shortfall(old, after[0])
		}
		return "an overload changed or was removed"
	}
	return ""
}

func shortfall(old, now model.Form) string {
	if len(old.Slots) > 0 && len(now.Slots) == 0 && len(now.Choices) > len(old.Choices) {
		return "its type changed" // a signature gave way to a named type
	}
	if reason := slotShortfall(old.Slots, now.Slots, old.Advisory); reason != "" {
		return reason
	}
	switch {
	case old.Awaited != now.Awaited:
		return "it changed between async and not"
	case old.Head != now.Head && !old.Advisory:
		return headChanged
	case !subset(old.Choices, now.Choices):
		return "its type changed, or lost an alternative"
	}
	if i := slices.IndexFunc(old.Parents, func(parent string) bool { return !slices.Contains(now.Parents, parent) }); i >= 0 {
		return "it no longer extends or implements " + old.Parents[i]
	}
	return ""
}

func slotShortfall(old, now []model.Slot, advisory bool) string {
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
	if slices.ContainsFunc(now[len(old):], func(s model.Slot) bool { return !s.Optional && !s.Rest }) {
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
func align(old, now []model.Slot) (aligned []model.Slot) {
	rest := slices.Clone(now)
	for _, was := range old {
		i := 0
		if was.ByName {
			i = slices.IndexFunc(rest, func(s model.Slot) bool { return s.Name == was.Name })
		}
		if i < 0 || len(rest) == 0 {
			return aligned
		}
		aligned, rest = append(aligned, rest[i]), slices.Delete(rest, i, i+1)
	}
	return append(aligned, rest...)
}

// gain names the parents that a type has newly, which its signature may not show.
func gain(before, after []model.Form) string {
	if len(before) != 1 || len(after) != 1 {
		return ""
	}
	gained := slices.DeleteFunc(slices.Clone(after[0].Parents), func(parent string) bool { return slices.Contains(before[0].Parents, parent) })
	if len(gained) == 0 {
		return ""
	}
	return "it now extends or implements " + strings.Join(slices.Compact(slices.Sorted(slices.Values(gained))), ", ")
}
