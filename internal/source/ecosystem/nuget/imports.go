package nuget

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// imports finds namespaces and types in the documentation files that restored
// packages keep beside their assemblies.
type imports struct {
	*dep.Project
	contents map[[2]string]contents
}

// contents is what one restored package holds.
type contents struct {
	// namespaces maps each documented namespace and type to its namespace. It is nil
	// if the package is not restored, or documents nothing.
	namespaces map[string]string
	// source is its folder, if it ships source files.
	source string
}

func newImports(p *dep.Project) dep.Environment {
	return imports{p, map[[2]string]contents{}}
}

func (e imports) ID() string { return e.Dir }

func (e imports) Providers(imported dep.Import) ([]dep.Provider, error) {
	if !dep.IsWord(imported.Path, ".") {
		return nil, fmt.Errorf("%s does not name a namespace", imported.Path)
	}
	var providers, projects []dep.Provider
	var undocumented []dep.Dependency
	for _, d := range e.visibleTo(imported) {
		if d.Dir != "" {
			projects = append(projects, dep.Provider{Dependency: d, Locate: locator(imported.Path)})
		} else if c := e.contentsOf(d); c.namespaces == nil {
			undocumented = append(undocumented, d)
		} else if namespace, ok := c.namespaces[imported.Path]; ok {
			providers = append(providers, e.provider(d, namespace))
		}
	}
	// Every project uses System, which would make any package of Microsoft's look likely.
	parts := slices.DeleteFunc(strings.Split(imported.Path, "."), func(part string) bool { return part == "System" || part == "Microsoft" })
	for _, d := range dep.Likeliest(undocumented, parts) {
		if first, _, _ := strings.Cut(imported.Path, "."); first != "System" || strings.HasPrefix(imported.Path, d.Package) {
			p := e.provider(d, imported.Path)
			p.Fallback = true
			providers = append(providers, p)
		}
	}
	if providers = append(providers, projects...); len(providers) == 0 {
		return nil, imported.Undeclared()
	}
	return providers, nil
}

func (e imports) provider(d dep.Dependency, namespace string) dep.Provider {
	return dep.Provider{
		Dependency: d, Copy: dep.Copy{Dir: e.contentsOf(d).source}, Compiled: true, Locate: locator(namespace),
		Absence: "a NuGet package is compiled code, and its source is only in its repository",
	}
}

func (e imports) visibleTo(imported dep.Import) []dep.Dependency {
	if imported.Local {
		return e.DependenciesIn(e.Dir)
	}
	var all []dep.Dependency
	for _, declared := range imported.Declared() {
		if d, err := e.Settle(declared); err == nil {
			all = append(all, d)
		}
	}
	return all
}

var documentedType = text.Pattern(`<member name="T:([\w.]+)`)

func (e imports) contentsOf(d dep.Dependency) contents {
	c, known := e.contents[[2]string{d.Package, d.Version}]
	if known || !validName(d.Package) {
		return c
	}
	packages := disk.Home("NUGET_PACKAGES", ".nuget", "packages")
	e.Watch.Add(filepath.Join(packages, strings.ToLower(d.Package)))
	if dir, ok := restored(packages, d.Package, d.Version); ok {
		read := map[string]bool{}                                                            // each framework has a copy
		_ = fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, _ error) error { // what cannot be read documents nothing
			if path.Ext(file) == ".cs" {
				c.source = dir
			} else if path.Ext(file) == ".xml" && !read[path.Base(file)] {
				read[path.Base(file)] = true
				data, _ := dep.ReadFile(disk.Join(dir, file))
				c.add(data)
			}
			return nil
		})
	}
	e.contents[[2]string{d.Package, d.Version}] = c
	return c
}

// add reads a documentation file, in which a type comes before those nested in it.
func (c *contents) add(documentation []byte) {
	for _, found := range documentedType().FindAllSubmatch(documentation, -1) {
		if c.namespaces == nil {
			c.namespaces = map[string]string{}
		}
		name := string(found[1])
		outer := strings.TrimSuffix(name, path.Ext(name))
		if _, known := c.namespaces[outer]; !known {
			c.namespaces[outer] = outer
		}
		c.namespaces[name] = c.namespaces[outer]
	}
}

// locator confirms that some file declares a namespace.
func locator(namespace string) func(dep.Files) (dep.Place, bool) {
	return func(files dep.Files) (dep.Place, bool) {
		declaration := regexp.MustCompile(`\bnamespace\s+` + regexp.QuoteMeta(namespace) + `\s*[;{/\n]`)
		return dep.Place{Root: files.Join()}, slices.ContainsFunc(files.Under(files.Join()), func(file string) bool {
			if path.Ext(file) != ".cs" {
				return false
			}
			content := files.Read(file)
			return bytes.Contains(content, []byte(namespace)) && declaration.Match(content)
		})
	}
}
