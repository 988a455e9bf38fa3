package npm

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// packageJSON is a manifest, or the registry's copy of one.
type packageJSON struct {
	Name           string     `json:"name"`
	Version        string     `json:"version"`
	Private        bool       `json:"private"`
	Repository     link       `json:"repository"`
	Homepage       string     `json:"homepage"`
	Bugs           link       `json:"bugs"`
	GitHead        string     `json:"gitHead"`
	PackageManager string     `json:"packageManager"`
	Workspaces     workspaces `json:"workspaces"`
	DevEngines     struct {
		PackageManager struct{ Name, Version string } `json:"packageManager"`
	} `json:"devEngines"`
	// Overrides are npm's and Bun's, and Resolutions are Yarn's.
	Overrides   npmOverrides      `json:"overrides"`
	Resolutions map[string]string `json:"resolutions"`
	Patches     map[string]string `json:"patchedDependencies"`
	Pnpm        pnpmRules         `json:"pnpm"`
	sections
	catalogs
}

// pnpmRules are in pnpm-workspace.yaml, or before pnpm 11 also in the manifest.
type pnpmRules struct {
	Overrides map[string]string `json:"overrides" yaml:"overrides"`
	Patches   map[string]string `json:"patchedDependencies" yaml:"patchedDependencies"`
}

// sections map declared names to specifiers.
type sections struct {
	Dependencies map[string]string `json:"dependencies"`
	Optional     map[string]string `json:"optionalDependencies"`
	Dev          map[string]string `json:"devDependencies"`
	Peer         map[string]string `json:"peerDependencies"`
}

// specifier returns the one that is installed, when a name is in several sections.
func (s sections) specifier(name string) string {
	return cmp.Or(s.Optional[name], s.Dependencies[name], s.Dev[name], s.Peer[name])
}

func (s sections) names() []string {
	all := map[string]string{}
	for _, section := range []map[string]string{s.Dependencies, s.Optional, s.Dev, s.Peer} {
		maps.Copy(all, section)
	}
	// People write comments as entries named "//".
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return !validName(name) })
}

func (s sections) devOnly(name string) bool {
	_, dev := s.Dev[name]
	return dev && s.Dependencies[name] == "" && s.Optional[name] == "" && s.Peer[name] == ""
}

// catalogs are a workspace's shared specifiers.
type catalogs struct {
	Catalog  map[string]string            `json:"catalog" yaml:"catalog"`
	Catalogs map[string]map[string]string `json:"catalogs" yaml:"catalogs"`
}

func (c catalogs) entry(catalog, name string) string {
	if catalog == "" || catalog == "default" {
		return cmp.Or(c.Catalog[name], c.Catalogs["default"][name])
	}
	return c.Catalogs[catalog][name]
}

// link is a URL, written as a string, an object or a list of either.
type link struct {
	URL       string `json:"url"`
	Directory string `json:"directory"`
}

func (l *link) UnmarshalJSON(data []byte) error {
	type object link
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil && len(list) > 0 {
		data = list[0]
	}
	if json.Unmarshal(data, &l.URL) != nil {
		_ = json.Unmarshal(data, (*object)(l)) // any other shape is no link
	}
	return nil
}

// workspaces is a list of globs, or an object that holds one.
type workspaces struct {
	Packages []string `json:"packages"`
	catalogs
}

func (w *workspaces) UnmarshalJSON(data []byte) error {
	type object workspaces
	if json.Unmarshal(data, &w.Packages) != nil {
		_ = json.Unmarshal(data, (*object)(w)) // any other shape is no workspace
	}
	return nil
}

func (p packageJSON) release() dep.Release {
	repository := p.Repository.URL
	if isShorthand(repository) {
		repository = repositoryURL(repository)
	}
	return dep.Release{
		Ecosystem: searchdocs.NPM, Name: p.Name, Version: p.Version,
		Repositories: dep.NonEmpty(repository, p.Bugs.URL, p.Homepage),
		Folder:       strings.Trim(strings.TrimPrefix(p.Repository.Directory, "./"), "/"),
		Commit:       dep.Commit(p.GitHead),
	}
}

func parseManifest(file string, read dep.ReadFunc) (dep.Manifest, error) {
	data, err := read(file)
	if err != nil {
		return dep.Manifest{}, err
	}
	p, err := dep.JSON[packageJSON](data)
	if err != nil {
		return dep.Manifest{}, err
	}
	release := p.release()
	m := dep.Manifest{
		Name: p.Name, Version: p.Version, Private: p.Private,
		Repositories: release.Repositories, Folder: release.Folder, Members: p.Workspaces.Packages,
	}
	for _, name := range p.names() {
		d := parseSpecifier(name, p.specifier(name), "")
		d.Dev = p.devOnly(name)
		d.Version, _ = scheme().Exact(d.Range)
		m.Dependencies = append(m.Dependencies, d)
	}
	return m, nil
}
