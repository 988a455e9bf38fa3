package nuget

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// reference is a package, with each version that conditions may give it.
type reference struct {
	name string
	// An override beats the version. In either list, a value that is not given
	// leaves the choice to the next place.
	versions, overrides []declared
	dev                 bool
}

type declared struct {
	version, file string
	given         bool
}

// metadata may be written as an attribute or as a child.
func (i item) metadata(name string) string { return cmp.Or(i.Attr(name), i.Text(name)) }

func (e *evaluation) applies(i item) dep.Truth {
	all := i.reached
	for _, condition := range i.conditions {
		all = min(all, e.holds(condition, i.file))
	}
	return all
}

// assign returns the values that one piece of metadata may have after an item sets it.
func (e *evaluation) assign(before []declared, i item, name string, applies dep.Truth) []declared {
	set := func(spelled string, holds dep.Truth) {
		d := declared{e.expand(spelled, i.file).text, i.file, true}
		switch {
		case spelled == "" || holds == dep.No:
		case holds == dep.Yes:
			before = []declared{d}
		default:
			before = append(before, d)
		}
	}
	set(i.Attr(name), applies)
	for _, child := range i.All(name) {
		set(child.Text(), min(applies, e.holds(child.Attr("Condition"), i.file)))
	}
	return before
}

// names splits one of an item's lists.
func (e *evaluation) names(i item, attribute string) []string {
	list := strings.ReplaceAll(i.Attr(attribute), "@("+i.Name()+")", "*")
	return dep.NonEmpty(strings.Split(e.expand(list, i.file).text, ";")...)
}

// references applies the Include, Update and Remove of one kind of item.
func (e *evaluation) references(kinds ...string) []*reference {
	var all []*reference
	named := map[string]*reference{}
	for _, i := range e.items {
		if !slices.ContainsFunc(kinds, i.Is) || e.applies(i) == dep.No {
			continue
		}
		applies, unset := e.applies(i), []declared{{file: i.file}}
		for _, name := range e.names(i, "Include") {
			if !validName(name) || disk.Fits(name, e.names(i, "Exclude")...) {
				continue
			}
			r := named[strings.ToLower(name)]
			if r == nil {
				r = &reference{name: name, dev: strings.EqualFold(i.metadata("PrivateAssets"), "all")}
				named[strings.ToLower(name)], all = r, append(all, r)
			}
			r.versions = append(r.versions, e.assign(unset, i, "Version", dep.Yes)...)
			r.overrides = append(r.overrides, e.assign(unset, i, "VersionOverride", dep.Yes)...)
		}
		for _, r := range matching(named, e.names(i, "Update")) {
			r.versions, r.overrides = e.assign(r.versions, i, "Version", applies), e.assign(r.overrides, i, "VersionOverride", applies)
		}
		for _, r := range matching(named, e.names(i, "Remove")) {
			if applies == dep.Yes {
				delete(named, strings.ToLower(r.name))
			}
		}
	}
	return slices.DeleteFunc(all, func(r *reference) bool { return named[strings.ToLower(r.name)] != r })
}

// matching returns the references that names or wildcards stand for.
func matching(named map[string]*reference, patterns []string) []*reference {
	var found []*reference
	for _, pattern := range patterns {
		if r := named[strings.ToLower(pattern)]; r != nil {
			found = append(found, r)
		} else if strings.ContainsAny(pattern, "*?") {
			for name, r := range named {
				if disk.Fits(name, pattern) {
					found = append(found, r)
				}
			}
		}
	}
	return found
}

// orElse replaces the values that are not given.
func orElse(values, fallback []declared) []declared {
	given := slices.DeleteFunc(slices.Clone(values), func(d declared) bool { return !d.given })
	if len(given) == len(values) {
		return given
	} else if len(fallback) == 0 {
		return values
	}
	return append(given, fallback...)
}

// dependencies returns a row for each version that a package may have.
func (e *evaluation) dependencies() []dep.Dependency {
	central := map[string][]declared{}
	for _, r := range e.references("PackageVersion") {
		central[strings.ToLower(r.name)] = r.versions
	}
	var all []dep.Dependency
	for _, r := range e.references("PackageReference", "GlobalPackageReference") {
		if strings.EqualFold(e.property("ManagePackageVersionsCentrally"), "false") {
			all = append(all, r.rows(r.versions...)...)
		} else {
			all = append(all, r.rows(orElse(r.overrides, orElse(r.versions, central[strings.ToLower(r.name)]))...)...)
		}
	}
	return all
}

func (r *reference) rows(versions ...declared) []dep.Dependency {
	rows := make([]dep.Dependency, len(versions))
	for i, d := range versions {
		rows[i] = versioned(dep.Dependency{Name: r.name, Dev: r.dev, File: filepath.FromSlash(d.file)}, d.version)
	}
	return rows
}

// projects returns the other projects that this one refers to.
func (e *evaluation) projects() []dep.Dependency {
	var all []dep.Dependency
	for _, i := range e.items {
		if !i.Is("ProjectReference") || e.applies(i) == dep.No {
			continue
		}
		file := e.locate(i.Attr("Include"), i.file, e.property("MSBuildProjectDirectory"))
		if name := strings.TrimSuffix(path.Base(file), path.Ext(file)); validName(name) {
			all = append(all, dep.Dependency{Name: name, Dir: filepath.FromSlash(path.Dir(file)), File: filepath.FromSlash(i.file)})
		}
	}
	return all
}
