package nuget

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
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
}

type value struct {
	text  string
	known bool
}

// item is an element of an ItemGroup, with the conditions around it.
type item struct {
	dep.Node
	file       string
	conditions []string
}

// evaluate reads a project between the files that the SDK imports around it.
func evaluate(project string, read dep.ReadFunc, damaged func(string, error)) (*evaluation, error) {
	e := &evaluation{read: read, damaged: damaged, properties: map[string]value{}, imported: map[string]bool{}}
	dir := path.Dir(project)
	e.properties["msbuildprojectname"] = value{strings.TrimSuffix(path.Base(project), path.Ext(project)), true}
	e.properties["msbuildprojectdirectory"] = value{dir, true}
	_ = e.include(e.above(dir, "Directory.Build.props"), nil)
	_ = e.include(e.above(dir, "Directory.Packages.props"), nil)
	err := e.include(project, nil)
	_ = e.include(e.above(dir, "Directory.Build.targets"), nil)
	return e, err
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

func (e *evaluation) include(file string, conditions []string) error {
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
		e.walk(root, file, conditions)
	}
	return err
}

func (e *evaluation) walk(parent dep.Node, file string, outer []string) {
	for _, n := range parent.Children {
		conditions := outer
		if condition := n.Attr("Condition"); condition != "" && !n.Is("Import") {
			conditions = append(outer[:len(outer):len(outer)], condition)
		}
		switch {
		case parent.Is("PropertyGroup"):
			e.set(n, file, conditions)
		case parent.Is("ItemGroup"):
			e.items = append(e.items, item{n, file, conditions})
		case n.Is("Import"):
			if e.holds(n.Attr("Condition"), file) != no {
				_ = e.include(e.importPath(n.Attr("Project"), file), conditions) // most that are missing are the SDK's
			}
		case n.Is("Otherwise"):
			e.walk(n, file, append(conditions[:len(conditions):len(conditions)], "otherwise"))
		case disk.Fits(n.Name(), "PropertyGroup", "ItemGroup", "ImportGroup", "Choose", "When"):
			e.walk(n, file, conditions)
		}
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

// set makes a property unknown if the build may or may not change it.
func (e *evaluation) set(property dep.Node, file string, conditions []string) {
	name, v := strings.ToLower(property.Name()), e.expand(property.Text(), file)
	old, defined := e.properties[name]
	if !defined && len(conditions) > 0 && strings.EqualFold(strings.Join(strings.Fields(conditions[len(conditions)-1]), ""), "'$("+name+")'==''") {
		conditions = conditions[:len(conditions)-1] // a default
	}
	switch e.allHold(conditions, file) {
	case yes:
		e.properties[name] = v
	case maybe:
		if old != v {
			e.properties[name] = value{}
		}
	case no:
	}
}

func (e *evaluation) property(name string) string { return e.properties[strings.ToLower(name)].text }

func (e *evaluation) expand(s, file string) value {
	text, known := dep.Expand(s, "$(", ")", func(name string) (string, bool) {
		if strings.EqualFold(name, "MSBuildThisFileDirectory") {
			return path.Dir(file) + "/", true
		}
		v := e.properties[strings.ToLower(strings.TrimSpace(name))]
		return v.text, v.known
	})
	return value{text, known}
}

// truth is ordered so that "and" is min and "or" is max.
type truth int

const (
	no truth = iota
	maybe
	yes
)

func (e *evaluation) allHold(conditions []string, file string) truth {
	all := yes
	for _, condition := range conditions {
		all = min(all, e.holds(condition, file))
	}
	return all
}

// holds decides comparisons joined by "and" and "or", without brackets.
func (e *evaluation) holds(condition, file string) truth {
	if condition == "" {
		return yes
	}
	some := no
	for alternative := range strings.SplitSeq(strings.ToLower(condition), " or ") {
		all := yes
		for comparison := range strings.SplitSeq(alternative, " and ") {
			if strings.Count(comparison, "(") != strings.Count(comparison, ")") {
				return maybe
			}
			all = min(all, e.compare(comparison, file))
		}
		some = max(some, all)
	}
	return some
}

func (e *evaluation) compare(comparison, file string) truth {
	left, right, equal := strings.Cut(comparison, "==")
	if !equal {
		left, right, _ = strings.Cut(comparison, "!=")
	}
	a, b := e.expand(strings.Trim(left, "' \t\r\n"), file), e.expand(strings.Trim(right, "' \t\r\n"), file)
	switch {
	case !a.known || !b.known || right == "" || strings.Contains(a.text+b.text, "("):
		return maybe
	case strings.EqualFold(a.text, b.text) == equal:
		return yes
	}
	return no
}

// metadata may be written as an attribute or as a child.
func (i item) metadata(name string) string { return cmp.Or(i.Attr(name), i.Text(name)) }
