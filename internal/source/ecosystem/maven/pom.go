package maven

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// longestChain bounds a line of parents or of imports, which may be a circle.
const longestChain = 16

var errNotDownloaded = errors.New("is a POM that is not on this machine; a build with mvn downloads it")

// pom is one file, by its slash-separated path.
type pom struct {
	dep.Node
	file string
}

func (p pom) downloaded() bool { return strings.HasSuffix(p.file, ".pom") }

// infers reports whether the POM uses model 4.1 or later, which lets it leave
// out what Maven can work out from the build.
func (p pom) infers() bool {
	_, schema, _ := strings.Cut(p.XMLName.Space, "/POM/")
	return cmp.Or(p.Text("modelVersion"), schema) >= "4.1"
}

// listedModules returns the modules, which model 4.1 calls subprojects.
func (p pom) listedModules() []string {
	var all []string
	for _, scope := range append([]dep.Node{p.Node}, p.All("profiles", "profile")...) {
		for _, module := range append(scope.All("modules", "module"), scope.All("subprojects", "subproject")...) {
			all = append(all, module.Text())
		}
	}
	return dep.NonEmpty(all...)
}

// discoversModules reports whether every folder with a POM is a subproject.
func (p pom) discoversModules() bool {
	return p.infers() && p.Text("packaging") == "pom" && len(p.All("modules"))+len(p.All("subprojects")) == 0
}

// beside returns the POM that a relative path, to a file or a folder, leads to.
func (p pom) beside(relative string) string {
	file := path.Join(path.Dir(p.file), strings.ReplaceAll(relative, `\`, "/"))
	if path.Ext(file) != ".xml" {
		file = path.Join(file, manifestName)
	}
	return file
}

// loader finds the POMs that others refer to: beside them, among the modules of
// the same build, or in the local repository.
type loader struct {
	*invocation
	read dep.ReadFunc
	// published returns the file of a POM that was downloaded.
	published func(name, v string) string
	// modules maps the names in the same build to their files.
	modules map[string]string
	damaged func(file string, err error)
	poms    map[string]pom
	models  map[string]model
}

// newLoader returns a loader that knows nothing of the machine that builds.
func newLoader(read dep.ReadFunc, repository localRepository) *loader {
	return &loader{
		invocation: &invocation{getenv: func(string) string { return "" }, elsewhere: true}, read: read,
		published: func(name, v string) string { return filepath.ToSlash(repository.file(name, v, ".pom")) },
		modules:   map[string]string{}, poms: map[string]pom{}, models: map[string]model{},
	}
}

func (l *loader) pom(file string) (pom, error) {
	if p, ok := l.poms[file]; ok {
		return p, nil
	}
	data, err := l.read(file)
	if err != nil {
		return pom{}, err
	}
	root, err := dep.XML[dep.Node](data)
	if err == nil && !root.Is("project") {
		err = errors.New("it is not a POM")
	}
	if err != nil {
		if l.damaged != nil {
			l.damaged(filepath.FromSlash(file), err)
		}
		return pom{}, err
	}
	l.poms[file] = pom{root, file}
	return l.poms[file], nil
}

func (l *loader) model(file string) (model, error) {
	if m, ok := l.models[file]; ok {
		return m, nil
	}
	p, err := l.pom(file)
	if err != nil {
		return model{}, err
	}
	m := model{loader: l, poms: []pom{p}, index: &management{}}
	for m.gap == nil && len(p.All("parent"))+len(p.All("mixins", "mixin")) > 0 {
		if p, m.gap = l.parentOf(p); m.gap == nil && len(m.poms) == longestChain {
			m.gap = errors.New("its parents go round in a circle")
		}
		if m.gap == nil {
			m.poms = append(m.poms, p)
		}
	}
	m.sections = m.activate()
	l.models[file] = m
	return m, nil
}

func (l *loader) parentOf(p pom) (pom, error) {
	if len(p.All("mixins", "mixin")) > 0 {
		return pom{}, errors.New("it may come from a mixin, and those are not read; name the version")
	}
	parent := p.At("parent")
	relative := ".."
	if given := parent.All("relativePath"); len(given) > 0 {
		relative = given[0].Text()
	}
	name, v := parent.Text("groupId")+":"+parent.Text("artifactId"), parent.Text("version")
	if !p.downloaded() {
		for _, file := range []string{p.beside(relative), l.modules[name]} {
			if local, err := l.pom(file); err == nil && file != p.file && isParent(parent, local) {
				return local, nil
			}
		}
	}
	if v == "" {
		return pom{}, fmt.Errorf("its parent is not at %s", p.beside(relative))
	}
	if downloaded, err := l.pom(l.published(name, v)); err == nil {
		return downloaded, nil
	}
	return pom{}, notDownloaded(name, v)
}

// isParent reports whether p fits a parent element. Either may leave out or
// compute any of the coordinates.
func isParent(parent dep.Node, p pom) bool {
	return !slices.ContainsFunc([]string{"groupId", "artifactId", "version"}, func(field string) bool {
		wanted, its := parent.Text(field), inherited([]pom{p}, field)
		inRange := field == "version" && strings.ContainsAny(wanted, "[(") && scheme().Admits(wanted, its)
		return wanted != its && wanted != "" && its != "" && !strings.Contains(wanted+its, "${") && !inRange
	})
}

// addModules records p and the modules below it as parts of the build.
func (l *loader) addModules(p pom, seen map[string]bool) {
	m, err := l.model(p.file)
	if err != nil || seen[p.file] {
		return
	}
	seen[p.file] = true
	if name := m.name(); validName(name) && l.modules[name] == "" {
		l.modules[name] = p.file
	}
	modules := p.listedModules()
	if p.discoversModules() {
		for _, entry := range disk.Match(filepath.FromSlash(path.Dir(p.file)), "*") {
			if disk.Exists(filepath.Join(entry, manifestName)) {
				modules = append(modules, filepath.Base(entry))
			}
		}
	}
	for _, module := range modules {
		if inner, err := l.pom(p.beside(module)); err == nil {
			l.addModules(inner, seen)
		}
	}
}

// module returns the version of a module of the same build.
func (l *loader) module(name string) (v string, ok bool) {
	m, err := l.model(l.modules[name])
	if err != nil {
		return "", false
	}
	return m.expand("${project.version}"), true
}
