package maven

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func parseManifest(file string, read dep.ReadFunc) (dep.Manifest, error) {
	inTree := func(name string) ([]byte, error) {
		if name == "" || strings.HasPrefix(name, "../") {
			return nil, os.ErrNotExist
		}
		return read(name)
	}
	m, err := (&loader{read: inTree}).model(file)
	if err != nil {
		return dep.Manifest{}, err
	}
	manifest := dep.Manifest{Name: m.expand(m.poms[0].name()), Repositories: m.repositories(), Dependencies: m.dependencies()}
	if v := m.expand("${project.version}"); scheme().Valid(v) {
		manifest.Version = v
	}
	for _, module := range m.poms[0].All("modules", "module") {
		manifest.Members = append(manifest.Members, module.Text())
	}
	return manifest, nil
}

// readProject returns the model of the POM in f.Dir, within its build.
func readProject(f *dep.Folder) (model, bool) {
	read := func(file string) ([]byte, error) {
		if data, ok := f.Read(filepath.FromSlash(file)); ok {
			return data, nil
		}
		return nil, os.ErrNotExist
	}
	l := &loader{read: read, repository: findLocalRepository(os.Getenv), damaged: f.Damaged, modules: map[string]string{}, defined: definitions(f)}
	m, err := l.model(path.Join(filepath.ToSlash(f.Dir), manifestName))
	for _, p := range m.poms {
		if !strings.HasSuffix(p.file, ".pom") {
			l.addModules(p)
		}
	}
	return m, err == nil
}

// definitions reads the -D options of .mvn/maven.config.
func definitions(f *dep.Folder) map[string]string {
	defined := map[string]string{}
	file, _ := f.Above(filepath.Join(".mvn", "maven.config"))
	data, _ := f.Read(file)
	for option := range strings.FieldsSeq(string(data)) {
		if definition, ok := strings.CutPrefix(option, "-D"); ok {
			name, value, _ := strings.Cut(definition, "=")
			defined[name] = value
		}
	}
	return defined
}

func (l *loader) addModules(p pom) {
	if _, seen := l.modules[p.name()]; seen {
		return
	}
	l.modules[p.name()] = p.file
	for _, module := range p.All("modules", "module") {
		if inner, err := l.pom(path.Join(path.Dir(p.file), module.Text(), manifestName)); err == nil {
			l.addModules(inner)
		}
	}
}

func pomDependencies(f *dep.Folder) []dep.Dependency {
	m, ok := readProject(f)
	if !ok {
		return nil
	}
	all := m.dependencies()
	for i, d := range all {
		// A module of the same build is local, unless an earlier release is asked for.
		if sibling, err := m.model(m.modules[d.Name]); err == nil && sibling.expand("${project.version}") == d.Version {
			all[i].Dir = filepath.FromSlash(path.Dir(m.modules[d.Name]))
		}
	}
	if slices.ContainsFunc(all, func(d dep.Dependency) bool { return d.Range == "" }) {
		f.Warnf("%s takes some versions from a POM that is not on this machine; a build with mvn downloads it", filepath.Join(f.Dir, manifestName))
	}
	return append(all, m.managedOnly(all)...)
}

// managedOnly returns the versions that the build sets for packages that this
// POM does not ask for. They bind its indirect dependencies and its modules.
func (m model) managedOnly(direct []dep.Dependency) []dep.Dependency {
	seen := map[string]bool{}
	for _, d := range direct {
		seen[d.Name] = true
	}
	var all []dep.Dependency
	for _, p := range m.poms {
		for _, entry := range p.All("dependencyManagement", "dependencies", "dependency") {
			if name := m.nameOf(entry); validName(name) && !seen[name] && m.modules[name] == "" && !strings.HasSuffix(p.file, ".pom") {
				seen[name] = true
				all = append(all, versioned(dep.Dependency{Name: name, File: filepath.FromSlash(p.file), Indirect: true}, m.expand(entry.Text("version"))))
			}
		}
	}
	return all
}
