package question

import (
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
	"github.com/searchdocs/searchdocs/internal/sqlite"
)

// majorSuffix matches what a path says of its major version.
var majorSuffix = text.Pattern(`[/.]v(\d+)$`)

func (k Known) conventions() ecosystem.Conventions { return ecosystem.ConventionsOf(k.Ecosystem) }

// major returns the major version that the package's name gives, if it does.
func (k Known) major() string {
	if k.conventions().Paths == nil {
		return ""
	}
	_, ending := k.conventions().Paths.SplitMajor(k.Name)
	return strings.TrimLeft(ending, "/.v")
}

// packages lists what the user already works with, the nearest first.
func (c Context) packages() []Known {
	var all []Known
	if c.Current != nil {
		all = append(all, *c.Current)
	}
	for _, alias := range c.Aliases {
		all = append(all, Known{Name: alias})
	}
	return slices.DeleteFunc(slices.Concat(all, c.Recent, c.Dependencies), func(k Known) bool {
		return k.Name == "" || c.Ecosystem != "" && k.Ecosystem != "" && k.Ecosystem != c.Ecosystem
	})
}

func (c Context) byName() map[string][]Known {
	own := map[string][]Known{}
	for _, known := range c.packages() {
		for _, name := range known.names() {
			if key := sqlite.CatalogKey(name); !slices.ContainsFunc(own[key], known.is) {
				own[key] = append(own[key], known)
			}
		}
	}
	return own
}

// names returns the real name and what it is shortened to in speech.
func (k Known) names() []string {
	names := []string{k.Name}
	_, artifact, isMaven := strings.Cut(k.Name, ":")
	parts := strings.Split(majorSuffix().ReplaceAllString(k.Name, ""), "/")
	last := parts[len(parts)-1]
	switch {
	case isMaven:
		names = append(names, artifact)
	case strings.HasPrefix(k.Name, "@") && len(parts) == 2 && parts[0] != "@types":
		names = append(names, k.Name[1:], parts[0][1:]+" "+last)
		if oneOf(last, "core", "sdk", "client") {
			names = append(names, parts[0][1:])
		} else if strings.Contains(last, "-") || !isOrdinary(last) {
			names = append(names, "~"+last) // only if no package has that very name
		}
	case !strings.HasPrefix(k.Name, "@") && len(parts) > 1:
		bare := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(last, "go-"), "-go"), ".go")
		names = append(names, last, bare, parts[len(parts)-2]+"/"+last)
	}
	return names
}

// is reports whether both name one package. An unknown ecosystem matches any.
func (k Known) is(other Known) bool {
	return (k.Ecosystem == other.Ecosystem || k.Ecosystem == "" || other.Ecosystem == "") &&
		sqlite.CatalogKey(k.Name) == sqlite.CatalogKey(other.Name)
}

func (r *reader) owns(k Known) bool {
	return slices.ContainsFunc(r.own[sqlite.CatalogKey(k.Name)], k.is)
}

// called returns the packages that go by name: the user's own, then the catalog's.
func (r *reader) called(name string) []Known {
	key := sqlite.CatalogKey(name)
	found := slices.Clone(r.own[key])
	// Folding lets "foo_bar" find "foo-bar", but a package of that very name comes first.
	slices.SortStableFunc(found, func(a, b Known) int {
		return rank(strings.EqualFold(a.Name, name)) - rank(strings.EqualFold(b.Name, name))
	})
	for _, entry := range r.catalog(name) {
		if known := (Known{entry.Name, entry.Ecosystem}); !slices.ContainsFunc(found, known.is) {
			found = append(found, known)
		}
	}
	if len(found) == 0 {
		return slices.Clone(r.own["~"+key])
	}
	if !slices.ContainsFunc(found, func(k Known) bool { return k.Ecosystem == "" || r.worksIn(k.Ecosystem) }) {
		return append(r.counterparts(key), found...)
	}
	return found
}

// counterparts returns the project's dependencies that are name with a mark of
// their language, as pyjwt and bcryptjs are.
func (r *reader) counterparts(name string) (found []Known) {
	for _, mark := range []string{"py", "python", "js", "node", "rs", "rust", "go"} {
		for _, key := range []string{mark + name, mark + "-" + name, name + mark, name + "-" + mark} {
			found = text.AppendDistinct(found, r.own[key]...)
		}
	}
	return found
}

// worksIn reports whether the project or the session has a package of the ecosystem.
func (r *reader) worksIn(ecosystem searchdocs.Ecosystem) bool {
	return slices.Contains(r.inUse, ecosystem)
}

// rank sorts what is preferred first.
func rank(preferred bool) int {
	if preferred {
		return 0
	}
	return 1
}

// inRepository returns the catalog's package for "owner/name", if it has one.
func (r *reader) inRepository(path string) []Known {
	_, name, _ := strings.Cut(strings.ToLower(path), "/")
	for _, entry := range r.catalog(name) {
		if strings.HasSuffix(strings.ToLower(entry.URL), "/"+strings.ToLower(path)) {
			return []Known{{entry.Name, entry.Ecosystem}}
		}
	}
	return nil
}

// narrow keeps the choices that pass, unless none does.
func narrow[T any](choices []T, pass func(T) bool) []T {
	if kept := slices.DeleteFunc(slices.Clone(choices), func(choice T) bool { return !pass(choice) }); len(kept) > 0 {
		return kept
	}
	return choices
}

// choose narrows the packages that a mention could mean by each kind of
// evidence in turn, the strongest first.
func (r *reader) choose(m *mention, version string) []Known {
	packages := narrow(m.packages, func(k Known) bool { return k.Ecosystem == m.ecosystem })
	packages = narrow(packages, func(k Known) bool { return k.Ecosystem == "" || slices.Contains(r.hints, k.Ecosystem) })
	if number := major(version); number != "" && !m.spelled {
		// Some majors are packages of their own, as their paths or other names say.
		numbered := r.called(m.name + number)
		packages = narrow(packages, func(k Known) bool {
			inPath := k.major() == number
			return k.Ecosystem == packages[0].Ecosystem && (inPath || slices.ContainsFunc(numbered, k.is))
		})
	}
	packages = narrow(packages, func(k Known) bool { return r.Current != nil && r.Current.is(k) })
	packages = narrow(packages, r.owns)
	packages = narrow(packages, func(k Known) bool { return r.worksIn(k.Ecosystem) })
	return narrow(packages, func(k Known) bool { return k.Ecosystem == r.dialect })
}

// atMajor gives a package that was named loosely the path of the requested major.
func atMajor(k Known, version string) Known {
	if number, err := strconv.Atoi(major(version)); err == nil && k.major() != "" {
		k.Name = k.conventions().Paths.AtMajor(k.Name, number)
	}
	return k
}
