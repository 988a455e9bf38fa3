package maven

import (
	"cmp"
	"errors"
	"slices"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// key is what Maven tells dependencies apart by.
type key struct{ name, kind, classifier string }

func (m model) keyOf(entry dep.Node) key {
	group, artifact := entry.Text("groupId"), entry.Text("artifactId")
	if group == "" && m.poms[0].infers() {
		group = inherited(m.poms, "groupId")
	}
	kind, classifier := cmp.Or(m.expand(entry.Text("type")), "jar"), m.expand(entry.Text("classifier"))
	return key{m.expand(group + ":" + artifact), kind, classifier}
}

func (s section) managed() []dep.Node {
	return s.All("dependencyManagement", "dependencies", "dependency")
}

func isImport(entry dep.Node) bool { return entry.Text("scope") == "import" }

// management is a model's dependencyManagement, indexed.
type management struct {
	entries map[sectionID]map[key][]dep.Node
	// imports are in the order in which they are searched.
	imports []key
	// doubts hold the imports whose place in that order depends on a profile.
	doubts map[key]error
}

type sectionID struct{ file, profile string }

func (s section) id() sectionID { return sectionID{s.file, s.Name() + s.Text("id")} }

// management indexes the entries once. A POM's imports come before its parent's,
// and its profiles' after its own.
func (m model) management() *management {
	all := m.index
	if all.entries != nil {
		return all
	}
	all.entries, all.doubts = map[sectionID]map[key][]dep.Node{}, map[key]error{}
	for _, p := range m.poms {
		for _, s := range slices.Backward(m.sections) {
			if s.file != p.file || s.active == dep.No {
				continue
			}
			entries := map[key][]dep.Node{}
			for _, entry := range s.managed() {
				k := m.keyOf(entry)
				if isImport(entry) {
					if k.kind = "import"; !slices.Contains(all.imports, k) {
						all.imports = append(all.imports, k)
						if s.active == dep.Maybe {
							all.doubts[k] = s.undecided()
						}
					}
				}
				entries[k] = append(entries[k], entry)
			}
			all.entries[s.id()] = entries
		}
	}
	return all
}

// entry returns the version in the entry for k that wins, and its file.
func (m model) entry(k key) (v, file string, err error) {
	v, s, _, err := m.choose(func(s section) (v string, ok bool, err error) {
		for i, entry := range m.management().entries[s.id()][k] {
			next, err := m.interpolate(entry.Text("version"))
			if err == nil && i > 0 && next != v {
				err = errors.New("dependencyManagement gives it two versions; remove one")
			}
			if v = next; err != nil {
				return "", false, err
			}
			if v == "" && m.poms[0].infers() {
				v, _ = m.module(k.name)
			}
		}
		return v, v != "", nil
	})
	return v, s.file, err
}

// managed returns the version that dependencyManagement sets for k, if any, and
// the file that sets it. Imports count only where no ancestor has an entry, and
// in order, so it fails once a POM that might have had one is missing.
func (m model) managed(k key, visited map[string]bool) (v, file string, err error) {
	if v, file, err = m.entry(k); v != "" || err != nil || m.gap != nil {
		if v == "" {
			err = cmp.Or(err, m.gap)
		}
		return v, file, err
	}
	for _, bom := range m.management().imports {
		at, _, err := m.entry(bom)
		if err != nil {
			return "", "", err
		}
		imported, err := m.bom(bom.name, at)
		if err != nil {
			return "", "", err
		}
		if own := imported.poms[0].file; !visited[own] {
			visited[own] = true
			if v, file, err = imported.managed(k, visited); v != "" || err != nil {
				if err = cmp.Or(err, m.management().doubts[bom]); err != nil {
					return "", "", err
				}
				return v, file, nil
			}
		}
	}
	return "", "", nil
}

// bom finds a POM to import: in the same build, unless another release is asked for.
func (l *loader) bom(name, v string) (model, error) {
	file := l.published(name, v)
	if own, ok := l.module(name); ok && own == v {
		file = l.modules[name]
	}
	m, err := l.model(file)
	if err != nil {
		return model{}, notDownloaded(name, v)
	}
	return m, nil
}
