package nuget

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// evaluation is the part of MSBuild that decides package versions: imports,
// properties, then items. What depends on the build (a target framework, a
// function's result) is carried along as unknown rather than guessed.
type evaluation struct {
	read    dep.ReadFunc
	damaged func(file string, err error)
	// properties are keyed in lower case.
	properties map[string]value
	items      []item
	imported   map[string]bool
	// global properties come from the command line, and no file changes them.
	global map[string]string
	// getenv is nil for a project that is not on this machine.
	getenv func(string) string
}

type value struct {
	text  string
	known bool
}

// item is an element of an ItemGroup. Its own conditions and its group's are
// decided once all properties are set; those of imports and choices, on the way.
type item struct {
	dep.Node
	file       string
	conditions []string
	reached    dep.Truth
}

// evaluate reads a project between the files that the SDK imports around it.
func evaluate(project string, e *evaluation) (*evaluation, error) {
	e.properties, e.imported = map[string]value{}, map[string]bool{}
	dir := path.Dir(project)
	e.properties["msbuildprojectname"] = value{strings.TrimSuffix(path.Base(project), path.Ext(project)), true}
	e.properties["msbuildprojectdirectory"] = value{dir, true}
	e.properties["msbuildprojectextension"] = value{path.Ext(project), true}
	e.readResponseFile(e.above(dir, "Directory.Build.rsp"))
	e.includeImplicit(dir, "Directory.Build.props", "DirectoryBuildProps")
	e.includeImplicit(dir, "Directory.Packages.props", "DirectoryPackagesProps")
	err := e.include(project, dep.Yes)
	_ = e.include(project+".user", dep.Yes)
	e.includeImplicit(dir, "Directory.Build.targets", "DirectoryBuildTargets")
	return e, err
}

var propertyOption = text.Pattern(`(?im)^\s*#.*|(?:^|\s)(?:--?|/)p(?:roperty)?:((?:"[^"]*"|\S)+)`)

// readResponseFile takes the properties that every build is given as options.
func (e *evaluation) readResponseFile(file string) {
	e.global = map[string]string{}
	if file == "" {
		return
	}
	data, _ := e.read(file)
	for _, option := range propertyOption().FindAllStringSubmatch(string(data), -1) {
		for definition := range strings.SplitSeq(strings.ReplaceAll(option[1], `"`, ""), ";") {
			if name, v, ok := strings.Cut(definition, "="); ok {
				v = strings.ReplaceAll(v, "%MSBuildThisFileDirectory%", path.Dir(file)+"/")
				e.global[strings.ToLower(name)], e.properties[strings.ToLower(name)] = v, value{v, true}
			}
		}
	}
}

// includeImplicit imports the nearest file of a name, unless properties turn it
// off or name another.
func (e *evaluation) includeImplicit(dir, name, property string) {
	file := e.above(dir, name)
	if other := e.property(property + "Path"); other != "" {
		file = e.locate(other, "", dir)
	}
	if !strings.EqualFold(e.property("Import"+property), "false") {
		_ = e.include(file, dep.Yes) // the caller is told of a damaged one
	}
}

// above returns the nearest file of that name in dir or a folder above it.
func (e *evaluation) above(dir, name string) string {
	for last := ""; dir != last && !strings.HasPrefix(dir, ".."); dir, last = path.Dir(dir), dir {
		if _, err := e.read(path.Join(dir, name)); err == nil {
			return path.Join(dir, name)
		}
	}
	return ""
}

func (e *evaluation) include(file string, reached dep.Truth) error {
	if file == "" || e.imported[file] {
		return nil
	}
	e.imported[file] = true
	data, err := e.read(file)
	if err != nil {
		return err
	}
	root, err := dep.XML[dep.Node](data)
	if err == nil && !root.Is("Project") {
		err = errors.New("it is not an MSBuild file")
	}
	if err != nil && e.damaged != nil {
		e.damaged(filepath.FromSlash(file), err)
	}
	if err == nil {
		e.walk(root, file, reached)
	}
	return err
}

func (e *evaluation) walk(parent dep.Node, file string, reached dep.Truth) {
	for _, n := range parent.Children {
		switch condition := n.Attr("Condition"); {
		case n.Is("ItemGroup"):
			for _, child := range n.Children {
				e.items = append(e.items, item{child, file, []string{condition, child.Attr("Condition")}, reached})
			}
		case n.Is("PropertyGroup"):
			group := e.holds(condition, file)
			for _, property := range n.Children {
				if e.isDefault(condition, property) {
					e.set(property, file, reached)
				} else {
					e.set(property, file, min(reached, group))
				}
			}
		case n.Is("Choose"):
			open := reached // the first branch that holds is the only one taken
			for _, branch := range n.Children {
				holds := e.holds(branch.Attr("Condition"), file)
				if min(open, holds) != dep.No {
					e.walk(branch, file, min(open, holds))
				}
				open = min(open, holds.Not())
			}
		case n.Is("Target"):
			// Only a target that runs before the restore bears on it.
			if hooks := n.Attr("BeforeTargets"); strings.Contains(hooks, "CollectPackage") || strings.Contains(hooks, "CollectCentralPackage") {
				e.walk(n, file, min(reached, dep.Maybe))
			}
		case e.holds(condition, file) == dep.No:
		case n.Is("ImportGroup"):
			e.walk(n, file, min(reached, e.holds(condition, file)))
		case n.Is("Import"):
			e.includeAll(e.importPath(n.Attr("Project"), file), min(reached, e.importHolds(condition, file)))
		}
	}
}

// importHolds lets the import itself show whether its file exists.
func (e *evaluation) importHolds(condition, file string) dep.Truth {
	lower := strings.ToLower(condition)
	if (strings.HasPrefix(lower, "exists(") || strings.Contains(lower, "offileabove")) && !strings.Contains(lower, " and ") && !strings.Contains(lower, " or ") {
		return dep.Yes
	}
	return e.holds(condition, file)
}

// includeAll imports a file, or those that fit a pattern. Most that are missing are the SDK's.
func (e *evaluation) includeAll(pattern string, reached dep.Truth) {
	files := []string{pattern}
	if strings.Contains(path.Base(pattern), "*") && e.getenv != nil {
		files = disk.Match(filepath.FromSlash(path.Dir(pattern)), path.Base(pattern))
	}
	for _, file := range files {
		_ = e.include(filepath.ToSlash(file), reached)
	}
}

// importPath knows the two functions that chain to a file of the same name above.
func (e *evaluation) importPath(project, file string) string {
	dir := path.Dir(file)
	if strings.Contains(project, "OfFileAbove") {
		for _, word := range strings.FieldsFunc(project, func(r rune) bool { return strings.ContainsRune(`'"`+"`"+`(), /\`, r) }) {
			if disk.Fits(word, "*.props", "*.targets") {
				return e.above(path.Join(dir, ".."), word)
			}
		}
		return e.above(path.Join(dir, ".."), path.Base(file))
	}
	return e.locate(project, file, dir)
}

// locate resolves a path that file spells against dir.
func (e *evaluation) locate(spelled, file, dir string) string {
	expanded := strings.ReplaceAll(e.expand(spelled, file).text, `\`, "/")
	if expanded == "" {
		return ""
	}
	if strings.HasPrefix(spelled, "$(MSBuild") || filepath.IsAbs(expanded) {
		return path.Clean(expanded)
	}
	return path.Join(dir, expanded)
}
