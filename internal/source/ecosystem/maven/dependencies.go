package maven

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// dependencies returns those declared here or inherited. One that only a profile
// declares is given as it would be with that profile active.
func (m model) dependencies(unknown *unknowns) []dep.Dependency {
	var all []dep.Dependency
	listed := map[string]bool{}
	declared := map[sectionID]map[key]dep.Node{}
	for _, s := range m.sections {
		declared[s.id()] = map[key]dep.Node{}
		for _, entry := range s.All("dependencies", "dependency") {
			declared[s.id()][m.keyOf(entry)] = entry // of two, the last counts
		}
	}
	for _, active := range []dep.Truth{dep.Yes, dep.Maybe, dep.No} {
		for i, s := range m.sections {
			if s.active != active || active == dep.No && s.file != m.poms[0].file {
				continue
			}
			for _, entry := range s.All("dependencies", "dependency") {
				k := m.keyOf(entry)
				if !validName(k.name) || listed[k.name] {
					continue
				}
				listed[k.name] = true
				d, err := m.assuming(i, k, declared).dependency(k, declared)
				unknown.add(k.name, err)
				all = append(all, d)
			}
		}
	}
	return all
}

// assuming returns the model with one section active. Other profiles that declare
// k are its alternatives, so any of them may be the one.
func (m model) assuming(i int, k key, declared map[sectionID]map[key]dep.Node) model {
	if m.sections[i].active == dep.Yes {
		return m
	}
	alike := m.sections[i].active
	m.sections, m.index = slices.Clone(m.sections), &management{}
	for j, s := range m.sections {
		if _, ok := declared[s.id()][k]; ok && s.active == alike {
			m.sections[j].active, i = dep.Maybe, j
		}
	}
	m.sections[i].active = dep.Yes
	return m
}

func (m model) dependency(k key, declared map[sectionID]map[key]dep.Node) (dep.Dependency, error) {
	managedIn := ""
	v, s, _, err := m.choose(func(s section) (v string, ok bool, err error) {
		entry, ok := declared[s.id()][k]
		if !ok {
			return "", false, nil
		}
		if managedIn = ""; entry.Text("version") != "" {
			v, err = m.interpolate(entry.Text("version"))
			return v, true, err
		}
		if v, ok := m.module(k.name); ok && m.poms[0].infers() {
			return v, true, nil
		}
		if v, managedIn, err = m.managed(k, map[string]bool{}); v == "" {
			managedIn, err = "", cmp.Or(err, errors.New("no POM gives one"))
		}
		return v, true, err
	})
	d := dep.Dependency{Name: k.name, Dev: declared[s.id()][k].Text("scope") == "test", File: filepath.FromSlash(cmp.Or(managedIn, s.file))}
	return versioned(d, v), err
}

// managedOnly returns the versions that the build sets for packages that this
// POM does not ask for. They bind its indirect dependencies and its modules.
func (m model) managedOnly(direct []dep.Dependency) []dep.Dependency {
	seen := map[string]bool{}
	for _, d := range direct {
		seen[d.Name] = true
	}
	var all []dep.Dependency
	for _, s := range m.sections {
		if s.active == dep.No || strings.HasSuffix(s.file, ".pom") {
			continue
		}
		for _, entry := range s.managed() {
			k := m.keyOf(entry)
			if isImport(entry) {
				k.kind = "import"
			}
			if validName(k.name) && !seen[k.name] && m.modules[k.name] == "" {
				seen[k.name] = true
				v, file, _ := m.entry(k)
				all = append(all, versioned(dep.Dependency{Name: k.name, File: filepath.FromSlash(cmp.Or(file, s.file)), Indirect: true}, v))
			}
		}
	}
	return all
}
