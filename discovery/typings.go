package discovery

import (
	"context"
	"strings"

	"github.com/searchdocs/searchdocs"
)

// typesPackage names the package that declares the types of an npm package.
func typesPackage(name string) string {
	return "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
}

// resolveTypes pins the types of the version loc.TypesOf. Their major and minor
// follow the package's, but not every release gets types of its own, so it takes
// the first of: the project's, if of that major; that minor's; the last before
// it; and with a warning, a later one.
func (f *Finder) resolveTypes(ctx context.Context, loc Location) (pin Pin, err error) {
	numbers := append(strings.Split(loc.TypesOf, "."), "0")
	major, minor := numbers[0], numbers[0]+"."+numbers[1]
	fitting := []string{minor, ">=" + major + ".0.0 <" + minor + ".0"}
	if major == "0" { // each minor may break the last
		fitting = fitting[:1]
	} else if loc.scheme().Admits(major, loc.Locked) {
		fitting = []string{major}
	}
	for _, loc.Version = range fitting {
		if pin, err = f.resolve(ctx, loc); !searchdocs.HasCode(err, searchdocs.CodeVersionNotFound, searchdocs.CodeOffline) {
			return pin, err
		}
	}
	loc = loc.warn("no release of %s was found for version %s, so these types may differ", loc.Package, loc.TypesOf)
	for _, loc.Version = range []string{major, ""} {
		if pin, err = f.resolve(ctx, loc); !searchdocs.HasCode(err, searchdocs.CodeVersionNotFound, searchdocs.CodeOffline) {
			break
		}
	}
	return pin, err
}
