package maven

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// longestChain bounds a line of parents or of imports, which may be a circle.
const longestChain = 16

// pom is one file, by its slash-separated path.
type pom struct {
	dep.Node
	file string
}

func (p pom) name() string {
	return cmp.Or(p.Text("groupId"), p.Text("parent", "groupId")) + ":" + p.Text("artifactId")
}

// sections returns the project and the profiles that apply unasked, which win.
func (p pom) sections() []dep.Node {
	active := slices.DeleteFunc(p.All("profiles", "profile"), func(profile dep.Node) bool {
		return profile.Text("activation", "activeByDefault") != "true"
	})
	return append(active, p.Node)
}

// loader finds the POMs that others refer to: beside them, among the modules of
// the same build, or in the local repository.
type loader struct {
	read       dep.ReadFunc
	repository localRepository
	// modules maps the names in the same build to their files.
	modules map[string]string
	// defined are the properties given on Maven's command line.
	defined map[string]string
	damaged func(file string, err error)
	poms    map[string]pom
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
	if l.poms == nil {
		l.poms = map[string]pom{}
	}
	l.poms[file] = pom{root, file}
	return l.poms[file], nil
}

// model is a POM and its ancestors, nearest first.
type model struct {
	*loader
	poms []pom
	// whole is false if an ancestor could not be found.
	whole bool
}

func (l *loader) model(file string) (model, error) {
	p, err := l.pom(file)
	m := model{loader: l}
	for ok := err == nil; ok && len(m.poms) < longestChain; p, ok = l.parentOf(p) {
		m.poms = append(m.poms, p)
		if m.whole = p.Text("parent", "artifactId") == ""; m.whole {
			break
		}
	}
	return m, err
}

func (l *loader) parentOf(p pom) (pom, bool) {
	parent := p.At("parent")
	name, v := parent.Text("groupId")+":"+parent.Text("artifactId"), parent.Text("version")
	relative := "../" + manifestName
	if given := parent.All("relativePath"); len(given) > 0 {
		relative = strings.ReplaceAll(given[0].Text(), `\`, "/")
	}
	if relative != "" && !strings.HasSuffix(p.file, ".pom") {
		file := path.Join(path.Dir(p.file), relative)
		if path.Ext(file) != ".xml" {
			file = path.Join(file, manifestName)
		}
		if beside, err := l.pom(file); err == nil && beside.name() == name && sameOrComputed(v, cmp.Or(beside.Text("version"), beside.Text("parent", "version"))) {
			return beside, true
		}
	}
	downloaded, err := l.pom(filepath.ToSlash(l.repository.file(name, v, ".pom")))
	return downloaded, err == nil
}

func sameOrComputed(a, b string) bool { return a == b || a == "" || strings.Contains(a+b, "${") }

// expand fills in properties as seen from the youngest POM; if one is unknown,
// so is the result.
func (m model) expand(s string) string {
	expanded, _ := dep.Expand(s, "${", "}", m.property)
	return expanded
}

func (m model) property(name string) (string, bool) {
	if value, ok := m.defined[name]; ok {
		return value, true
	}
	own := m.poms[0]
	switch field := strings.TrimPrefix(strings.TrimPrefix(name, "project."), "pom."); {
	case field == name:
	case field == "version" || field == "groupId":
		value := cmp.Or(own.Text(field), own.Text("parent", field))
		return value, value != ""
	case field == "artifactId" || strings.HasPrefix(field, "parent."):
		value := own.Text(strings.Split(field, ".")...)
		return value, value != ""
	}
	for _, p := range m.poms {
		for _, section := range p.sections() {
			for _, property := range slices.Backward(section.At("properties").Children) {
				if property.Name() == name {
					return property.Text(), true
				}
			}
		}
	}
	return "", false
}

func (m model) nameOf(dependency dep.Node) string {
	return m.expand(dependency.Text("groupId") + ":" + dependency.Text("artifactId"))
}

// managed returns the version that dependencyManagement sets for name, and the
// file that sets it. Imports count only where no ancestor has an entry, and in
// order, so sure is false once a POM that might have had one is missing.
func (m model) managed(name string, visited map[string]bool) (v, file string, sure bool) {
	var imports []dep.Node
	for _, p := range m.poms {
		for _, section := range p.sections() {
			for _, entry := range section.All("dependencyManagement", "dependencies", "dependency") {
				if entry.Text("scope") == "import" {
					imports = append(imports, entry)
				} else if m.nameOf(entry) == name {
					v = m.expand(entry.Text("version"))
					return v, p.file, v != ""
				}
			}
		}
	}
	if !m.whole {
		return "", "", false
	}
	for _, entry := range imports {
		bom := cmp.Or(m.modules[m.nameOf(entry)], filepath.ToSlash(m.repository.file(m.nameOf(entry), m.expand(entry.Text("version")), ".pom")))
		if visited[bom] {
			continue
		}
		visited[bom] = true
		imported, err := m.model(bom)
		if err != nil {
			return "", "", false
		}
		if v, file, sure = imported.managed(name, visited); v != "" || !sure {
			return v, file, sure
		}
	}
	return "", "", true
}

// dependencies returns those declared here or inherited, in any profile.
func (m model) dependencies() []dep.Dependency {
	var all []dep.Dependency
	seen := map[string]bool{}
	for _, p := range m.poms {
		entries := p.All("dependencies", "dependency")
		if p.file == m.poms[0].file {
			entries = append(entries, p.All("profiles", "profile", "dependencies", "dependency")...)
		}
		for _, entry := range entries {
			d := dep.Dependency{Name: m.nameOf(entry), Dev: entry.Text("scope") == "test", File: filepath.FromSlash(p.file)}
			if !validName(d.Name) || seen[d.Name] {
				continue
			}
			seen[d.Name] = true
			v := m.expand(entry.Text("version"))
			if entry.Text("version") == "" {
				var file string
				v, file, _ = m.managed(d.Name, map[string]bool{})
				d.File = cmp.Or(filepath.FromSlash(file), d.File)
			}
			all = append(all, versioned(d, v))
		}
	}
	return all
}

// repositories takes scm from the nearest POM that has it. A parent from another
// group, such as a foundation's, has only its own to offer.
func (m model) repositories() []string {
	var scm, sites []string
	group, _, _ := strings.Cut(m.poms[0].name(), ":")
	for _, p := range m.poms {
		if theirs, _, _ := strings.Cut(p.name(), ":"); !strings.HasPrefix(group, theirs) || strings.Count(theirs, ".") < min(2, strings.Count(group, ".")) {
			break
		}
		for _, field := range []string{"url", "connection", "developerConnection"} {
			scm = append(scm, strings.TrimPrefix(strings.TrimPrefix(m.expand(p.Text("scm", field)), "scm:git:"), "scm:"))
		}
		sites = append(sites, m.expand(p.Text("url")), m.expand(p.Text("issueManagement", "url")))
		if len(dep.NonEmpty(scm...)) > 0 {
			break
		}
	}
	return dep.NonEmpty(append(scm, sites...)...)
}
