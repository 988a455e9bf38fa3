package npm

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// project is one package, and the workspace that it may be a member of.
type project struct {
	*dep.Folder
	manifest packageJSON
	root     workspace
	locks    []lock
}

// workspace is the folder that holds the lockfile: the package's own, or that
// of the nearest workspace which lists it.
type workspace struct {
	dir      string
	manifest packageJSON
	globs    []string
	catalogs []catalogs
	// members maps names to folders; it is filled when first needed.
	members map[string]string
}

func dependencies(f *dep.Folder) []dep.Dependency {
	manifest, ok := dep.Load(f, filepath.Join(f.Dir, manifestName), dep.JSON[packageJSON])
	if !ok {
		return nil
	}
	p := &project{Folder: f, manifest: manifest, root: findWorkspace(f)}
	p.locks = p.openLocks()
	var all []dep.Dependency
	for _, name := range manifest.names() {
		d := p.resolve(name)
		d.Name, d.Dev = name, manifest.devOnly(name)
		all = append(all, d)
	}
	for _, l := range p.locks[:min(1, len(p.locks))] {
		for _, d := range l.packages() {
			if d.Published() && d.Version != "" {
				all = append(all, dep.Dependency{Name: d.Package, Version: d.Version, File: l.file, Indirect: true})
			}
		}
	}
	return all
}

// findWorkspace climbs through the workspaces that list the package. One that is
// merely below a workspace, as an example often is, has no part in its lockfile;
// a member's own lockfile is a leftover, except to yarn berry.
func findWorkspace(f *dep.Folder) workspace {
	has := func(dir, name string) bool { return disk.Exists(filepath.Join(dir, name)) }
	found := readWorkspace(f, f.Dir)
	for dir := range disk.Upwards(filepath.Dir(f.Dir)) {
		if hasLockfile(found.dir) && has(found.dir, "pnpm-workspace.yaml") {
			break
		}
		independent := hasLockfile(found.dir) && (!hasLockfile(dir) || has(found.dir, "yarn.lock") && has(dir, ".yarnrc.yml"))
		if independent {
			continue
		}
		if outer := readWorkspace(f, dir); outer.lists(disk.Rel(dir, found.dir)) {
			found = outer
		}
	}
	return found
}

func readWorkspace(f *dep.Folder, dir string) workspace {
	type settings struct {
		Packages []string `yaml:"packages"`
		catalogs `yaml:",inline"`
	}
	w := workspace{dir: dir}
	w.manifest, _ = dep.Load(f, filepath.Join(dir, manifestName), dep.JSON[packageJSON])
	pnpm, _ := dep.Load(f, filepath.Join(dir, "pnpm-workspace.yaml"), parseYAML[settings])
	yarn, _ := dep.Load(f, filepath.Join(dir, ".yarnrc.yml"), parseYAML[settings])
	w.globs = slices.Concat(w.manifest.Workspaces.Packages, pnpm.Packages)
	w.catalogs = []catalogs{pnpm.catalogs, yarn.catalogs, w.manifest.catalogs, w.manifest.Workspaces.catalogs}
	return w
}

func parseYAML[T any](data []byte) (T, error) {
	var value T
	err := yaml.Unmarshal(data, &value)
	return value, err
}

func (w *workspace) lists(member string) bool {
	listed := false
	for _, glob := range w.globs {
		pattern, excludes := strings.CutPrefix(glob, "!")
		if ok, _ := doublestar.Match(path.Join(pattern, manifestName), path.Join(member, manifestName)); ok {
			if excludes {
				return false
			}
			listed = true
		}
	}
	return listed
}

// member returns the folder of the workspace's package of that name.
func (w *workspace) member(name string) string {
	if w.members == nil {
		w.members = map[string]string{w.manifest.Name: w.dir}
		for _, glob := range w.globs {
			pattern := path.Join(glob, manifestName)
			files, _ := doublestar.Glob(ownFiles{os.DirFS(w.dir)}, pattern, doublestar.WithNoFollow())
			for _, file := range files {
				if dir, p, ok := packageAt(disk.Join(w.dir, path.Dir(file))); ok && w.lists(path.Dir(file)) {
					w.members[p.Name] = dir
				}
			}
		}
	}
	return w.members[name]
}

// specifier returns the declared one, or the catalog's entry that it refers to.
func (p *project) specifier(name string) string {
	specifier := p.manifest.specifier(name)
	if catalog, ok := strings.CutPrefix(specifier, "catalog:"); ok {
		for _, c := range p.root.catalogs {
			specifier = cmp.Or(c.entry(strings.TrimSpace(catalog), name), specifier)
		}
	}
	return specifier
}

// resolve settles one name by the lockfile, the workspace, node_modules or an
// exact specifier, in that order.
func (p *project) resolve(name string) dep.Dependency {
	specifier := p.specifier(name)
	d := parseSpecifier(name, specifier, p.Dir)
	d.File = filepath.Join(p.Dir, manifestName)
	if locked, ok := p.locked(d, specifier); ok {
		d = locked
	} else if strings.HasPrefix(specifier, "workspace:") {
		d.Dir = cmp.Or(p.root.member(d.Package), disk.Join(p.Dir, strings.TrimPrefix(specifier, "workspace:")))
	} else if d.Published() {
		d = p.unlocked(d)
	}
	if d.Dir != "" {
		_, local, _ := packageAt(d.Dir)
		d.Package, d.Version = cmp.Or(local.Name, d.Package), local.Version
	}
	return d
}

func (p *project) unlocked(d dep.Dependency) dep.Dependency {
	if dir, found, ok := p.inNodeModules(d.Name); ok && found.Name == d.Package && !scheme().Excludes(d.Range, found.Version) {
		d.Version, d.File = found.Version, filepath.Join(dir, manifestName)
		if isLinked(dir) {
			d.Dir = dir
		}
		return d
	}
	// npm and yarn link a sibling whose version fits, with no protocol to say so.
	if dir := p.root.member(d.Package); dir != "" && dir != p.Dir && !disk.Exists(filepath.Join(p.root.dir, "pnpm-workspace.yaml")) {
		if _, sibling, _ := packageAt(dir); !scheme().Excludes(d.Range, sibling.Version) {
			d.Dir = dir
			return d
		}
	}
	d.Version, _ = scheme().Exact(d.Range)
	return d
}

// inNodeModules returns the package that Node would load for name.
func (p *project) inNodeModules(name string) (string, packageJSON, bool) {
	for dir := range disk.Upwards(p.Dir) {
		if actual, found, ok := packageAt(filepath.Join(dir, "node_modules", name)); ok {
			return actual, found, true
		}
	}
	return "", packageJSON{}, false
}
