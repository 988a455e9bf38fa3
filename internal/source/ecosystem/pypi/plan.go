package pypi

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// index is a place that has packages.
type index struct {
	// name is what the settings call it, if anything.
	name string
	// location is a URL or an absolute path. It is empty for pip's own default.
	location string
	// flat marks a page or a folder of files, which pip calls find-links.
	flat bool
	// ofProject is false for what the user set up for every project.
	ofProject bool
	// user and password are set where the location does not hold them.
	user, password string
	// ignoresRefusal says that the index answers 403 for a name that it lacks.
	ignoresRefusal bool
}

// plan is where a package is looked for. Each step's indexes are searched
// together, and the next step only if they lack the package, so that a private
// name does not reach the public index, which comes last.
type plan struct {
	steps [][]index
	// firstIndex is uv's rule: an index that has the name settles it, whatever its versions.
	firstIndex bool
}

// then adds a step, unless it is empty.
func (p plan) then(step ...index) plan {
	if len(step) > 0 {
		p.steps = append(slices.Clip(p.steps), step)
	}
	return p
}

// publicLast makes one step of indexes that a manager treats as equals, but
// keeps the public and the default ones for a step of their own.
func (p plan) publicLast(equals ...index) plan {
	isPublic := func(x index) bool { return x.location == "" || mayBePublic(x.location) }
	public := slices.DeleteFunc(slices.Clone(equals), func(x index) bool { return !isPublic(x) })
	return p.then(slices.DeleteFunc(slices.Clone(equals), isPublic)...).then(public...)
}

func (p plan) indexes() []index { return slices.Concat(p.steps...) }

// mayBePublic reports whether an address has the form of the public index:
// "https://pypi.TLD/simple", or under a ".org" domain. Lockfiles and Pipfiles
// spell the default index out, so only its form tells it from a chosen one.
func mayBePublic(address string) bool {
	u, ok := dep.WebURL(address)
	return ok && u.Scheme == "https" && u.Port() == "" && u.User == nil && strings.Trim(u.Path, "/") == "simple" &&
		strings.HasPrefix(u.Host, "pypi.") && strings.HasSuffix(u.Host, ".org") && strings.Count(u.Host, ".") <= 2
}

// variables returns pip's variables for one step. They are not flags, which
// would show a password to every user.
func variables(step []index) []string {
	var simple, flat []string
	inherits := false
	for _, x := range step {
		switch {
		case x.location == "":
			inherits = true
		case x.flat:
			flat = append(flat, x.location)
		default:
			simple = append(simple, x.location)
		}
	}
	if inherits && len(step) == 1 {
		return nil
	}
	// pip takes an empty variable for an unset one, but a space for an empty list.
	list := func(locations []string) string { return strings.Join(locations, " ") + " " }
	env := []string{"PIP_FIND_LINKS=" + list(flat)}
	switch {
	case inherits:
		return append(env, "PIP_EXTRA_INDEX_URL="+list(simple))
	case len(simple) == 0:
		return append(env, "PIP_NO_INDEX=1")
	}
	return append(env, "PIP_NO_INDEX=0", "PIP_INDEX_URL="+simple[0], "PIP_EXTRA_INDEX_URL="+list(simple[1:]))
}
