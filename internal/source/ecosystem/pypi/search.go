package pypi

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// search runs a pip command against each step of the package's plan, until one
// has the package. It returns that step, with what pip said there.
func search(ctx context.Context, c *dep.Client, name string, args ...string) (report, []index, error) {
	found, err := planFor(c, name)
	if err != nil {
		return report{}, nil, err
	}
	if len(found.steps) == 0 {
		return report{}, nil, dep.UnknownRegistry(name, "the project's settings leave it no index")
	}
	var partial report
	var partialStep []index
	for i, step := range found.steps {
		r, err := pip(ctx, c, step, args...)
		switch last := i == len(found.steps)-1; {
		case err != nil:
			return r, step, err
		case last && partialStep != nil && r.lacksName(step):
			return partial, partialStep, nil
		case last:
			return r, step, nil
		case r.lacksName(step):
		case found.firstIndex || len(r.files) == 0 || r.serves(c, name):
			return r, step, nil
		default:
			partial, partialStep = r, step
		}
	}
	return partial, partialStep, nil
}

// lacksName reports whether every index of the step said that it has no such
// package. One that could not be reached, or wants a login, may well have it.
func (r report) lacksName(step []index) bool {
	ignoresRefusal := !slices.ContainsFunc(step, func(x index) bool { return !x.ignoresRefusal || strings.Contains(x.location, "@") })
	for line := range strings.Lines(r.complaints) {
		if strings.HasPrefix(line, "Could not fetch") && (!ignoresRefusal || !strings.Contains(line, "403 Client Error")) || strings.Contains(line, "Skipping page") {
			return false
		}
	}
	return r.failed && len(r.files) == 0 && strings.Contains(r.complaints, "No matching distribution")
}

// serves reports whether the index has a version that the project can use. An
// extra index may hold only old copies of a public package, and pip then takes
// the public one.
func (r report) serves(c *dep.Client, name string) bool {
	dir := projectDir(c.Project.Dir)
	if dir == "" {
		return true
	}
	used := slices.DeleteFunc(dependencies(&dep.Folder{Dir: dir}), func(d dep.Dependency) bool { return normalize(d.Name) != normalize(name) })
	return len(used) == 0 || slices.ContainsFunc(r.files, func(o offer) bool {
		wanted := used[0].Range
		if used[0].Version != "" {
			wanted = scheme().Pin(used[0].Version)
		}
		return !scheme().Excludes(cmp.Or(wanted, "*"), o.version)
	})
}
