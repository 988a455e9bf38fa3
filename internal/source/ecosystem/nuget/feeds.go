package nuget

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// The sections of nuget.config that say where packages are. The others stay behind.
const (
	sourcesSection     = "packageSources"
	disabledSection    = "disabledPackageSources"
	credentialsSection = "packageSourceCredentials"
	mappingSection     = "packageSourceMapping"
)

// feeds is the merged configuration, narrowed to one package.
type feeds struct {
	sections map[string]*section
	// problem says why the package's feeds are unknown.
	problem string
}

type section struct {
	entries []entry
	// cleared hides the entries of the user's and the machine's files.
	cleared bool
}

type entry struct {
	dep.Node
	// ofUser marks one that dotnet reads wherever it runs.
	ofUser bool
}

func (e entry) key() string { return cmp.Or(e.Attr("key"), e.Name()) }

func element(name string, attributes ...string) dep.Node {
	n := dep.Node{XMLName: xml.Name{Local: name}}
	for pair := range slices.Chunk(attributes, 2) {
		n.Attrs = append(n.Attrs, xml.Attr{Name: xml.Name{Local: pair[0]}, Value: pair[1]})
	}
	return n
}

// feedsFor reads the configuration files, then the MSBuild properties that override them.
func feedsFor(c *dep.Client, name string) *feeds {
	all := &feeds{sections: map[string]*section{sourcesSection: {}, disabledSection: {}, credentialsSection: {}, mappingSection: {}}}
	e := restoringProject(c, name)
	if files := all.list(e, "RestoreConfigFile"); len(files) > 0 {
		for _, s := range all.sections {
			s.cleared = true
		}
		if all.merge(files[0], false); !disk.Exists(files[0]) {
			all.problem = "RestoreConfigFile names " + files[0] + ", which does not exist"
		}
	} else {
		all.mergeHierarchy(c, e.property("MSBuildProjectDirectory"))
	}
	sources, disabled := all.sections[sourcesSection], all.sections[disabledSection]
	known := sources.entries
	only := all.list(e, "RestoreSources")
	if len(only) > 0 {
		*sources, *disabled = section{cleared: true}, section{cleared: true}
	}
	for i, address := range append(only, all.list(e, "RestoreAdditionalProjectSources")...) {
		added := element("add", "key", fmt.Sprint("restore-source-", i), "value", address)
		// A feed that the files name keeps its key, and so its login and its mapping.
		if at := slices.IndexFunc(known, func(k entry) bool { return k.Attr("value") == address }); at >= 0 {
			added = known[at].Node
		}
		sources.put(entry{Node: added})
	}
	all.narrow(name)
	return all
}

// restoringProject evaluates the project that refers to a package, or else the first.
func restoringProject(c *dep.Client, name string) *evaluation {
	quiet := &dep.Folder{Dir: c.Project.Dir}
	if quiet.Dir == "" {
		return &evaluation{}
	}
	var first *evaluation
	for _, project := range projectsIn(quiet) {
		e := evaluateIn(quiet, project, c.Getenv)
		if slices.ContainsFunc(e.dependencies(), func(d dep.Dependency) bool { return strings.EqualFold(d.Name, name) }) {
			return e
		}
		first = cmp.Or(first, e)
	}
	if first == nil {
		return evaluateIn(quiet, filepath.Join(quiet.Dir, "none.csproj"), c.Getenv) // for Directory.Build.props
	}
	return first
}

// list returns the addresses and absolute paths in a property.
func (all *feeds) list(e *evaluation, property string) []string {
	v, defined := e.lookup(property)
	if defined && !v.known {
		all.problem = property + " depends on the build"
	}
	items := dep.NonEmpty(strings.Split(v.text, ";")...)
	for i, item := range items {
		items[i] = absolute(filepath.FromSlash(e.property("MSBuildProjectDirectory")), item)
	}
	return items
}

func absolute(dir, source string) string {
	if strings.Contains(source, "://") || strings.HasPrefix(source, "%") || strings.HasPrefix(source, `\\`) {
		return source
	}
	return disk.Join(dir, source)
}

// mergeHierarchy reads the user's files and then the project's, the outermost first.
func (all *feeds) mergeHierarchy(c *dep.Client, dir string) {
	user := filepath.Join(cmp.Or(c.Getenv("DOTNET_CLI_HOME"), disk.Home("")), ".nuget", "NuGet")
	if runtime.GOOS == "windows" {
		user = filepath.Join(c.Getenv("APPDATA"), "NuGet")
	}
	for _, file := range append(disk.Match(filepath.Join(user, "config"), "*.config"), disk.Match(user, "nuget.config")...) {
		all.merge(file, true)
	}
	for _, folder := range slices.Backward(slices.Collect(disk.Upwards(filepath.FromSlash(dir)))) {
		for _, file := range disk.Match(folder, "nuget.config") {
			all.merge(file, false)
		}
	}
}

func (all *feeds) merge(file string, ofUser bool) {
	config, ok := dep.Load(&dep.Folder{}, file, dep.XML[dep.Node])
	if !ok {
		all.problem = file + " cannot be read"
	}
	for name, s := range all.sections {
		for _, n := range config.At(name).Children {
			if n.Is("clear") {
				*s = section{cleared: true}
				continue
			}
			for i, attr := range n.Attrs {
				if name == sourcesSection && attr.Name.Local == "value" {
					n.Attrs[i].Value = absolute(filepath.Dir(file), attr.Value)
				}
			}
			if name != sourcesSection || n.Is("add") {
				s.put(entry{n, ofUser})
			}
		}
	}
}

func (s *section) put(e entry) {
	s.entries = append(slices.DeleteFunc(s.entries, func(other entry) bool { return strings.EqualFold(other.key(), e.key()) }), e)
}
