package nuget

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// reference is a package, with each version that conditions may give it.
type reference struct {
	name     string
	declared []declared
	dev      bool
}

type declared struct {
	version, file string
	// given is false where the version is left to Directory.Packages.props.
	given bool
}

// references applies the Include, Update and Remove of one kind of item.
func (e *evaluation) references(kinds ...string) []*reference {
	var all []*reference
	for _, i := range e.items {
		applies := e.allHold(i.conditions, i.file)
		if applies == no || !slices.ContainsFunc(kinds, i.Is) {
			continue
		}
		spelled := cmp.Or(i.metadata("VersionOverride"), i.metadata("Version"))
		d := declared{e.expand(spelled, i.file).text, i.file, spelled != ""}
		for name := range strings.SplitSeq(e.expand(cmp.Or(i.Attr("Include"), i.Attr("Update"), i.Attr("Remove")), i.file).text, ";") {
			name = strings.TrimSpace(name)
			at := slices.IndexFunc(all, func(r *reference) bool { return strings.EqualFold(r.name, name) })
			switch included := i.Attr("Include") != ""; {
			case included && at < 0 && validName(name):
				all = append(all, &reference{name, []declared{d}, strings.EqualFold(i.metadata("PrivateAssets"), "all")})
			case at < 0:
			case i.Attr("Remove") != "" && applies == yes:
				all = slices.Delete(all, at, at+1)
			case !included && d.given && applies == yes:
				all[at].declared = []declared{d}
			case included || d.given:
				all[at].declared = append(all[at].declared, d)
			}
		}
	}
	return all
}

// dependencies returns a row for each version that a package may have.
func (e *evaluation) dependencies() []dep.Dependency {
	central := e.references("PackageVersion")
	var all []dep.Dependency
	for _, r := range e.references("PackageReference", "GlobalPackageReference") {
		at := slices.IndexFunc(central, func(c *reference) bool { return strings.EqualFold(c.name, r.name) })
		for _, d := range r.declared {
			if !d.given && at >= 0 {
				all = append(all, r.rows(central[at].declared...)...)
			} else {
				all = append(all, r.rows(d)...)
			}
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
		if !i.Is("ProjectReference") || e.allHold(i.conditions, i.file) == no {
			continue
		}
		file := e.locate(i.Attr("Include"), i.file, e.property("MSBuildProjectDirectory"))
		if name := strings.TrimSuffix(path.Base(file), path.Ext(file)); validName(name) {
			all = append(all, dep.Dependency{Name: name, Dir: filepath.FromSlash(path.Dir(file)), File: filepath.FromSlash(i.file)})
		}
	}
	return all
}
