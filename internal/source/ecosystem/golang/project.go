package golang

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// build is the modules that are built together: one, or a workspace's.
type build struct {
	*dep.Folder
	members []member
	cache   string
	// replacements are by module, in order of precedence: go.work's come first.
	replacements map[string][]replacement
	// highest is the highest version that any member requires of each module,
	// which is the one that all of them get.
	highest map[string]requirement
	// excluded are the versions that any member rules out for all.
	excluded map[module.Version]bool
	// whole asks for the modules that go.mod does not list, too.
	whole bool
}

type member struct {
	*modfile.File
	dir, file string
}

type replacement struct {
	*modfile.Replace
	dir, file string
}

type requirement struct{ version, file string }

func dependencies(f *dep.Folder) []dep.Dependency {
	b := readBuild(f)
	isModule := disk.Exists(filepath.Join(f.Dir, "go.mod"))
	var direct, indirect []dep.Dependency
	for _, m := range b.members {
		if m.dir != f.Dir && isModule {
			continue
		}
		for _, required := range m.Require {
			if d := b.resolve(required); d.Indirect {
				indirect = append(indirect, d)
			} else {
				direct = append(direct, d)
			}
		}
	}
	return append(direct, indirect...)
}

func readBuild(f *dep.Folder) *build {
	b := &build{Folder: f, cache: moduleCache(), replacements: map[string][]replacement{}, highest: map[string]requirement{}, excluded: map[module.Version]bool{}}
	dirs := []string{f.Dir}
	if file, work, ok := readWork(f); ok {
		var used []string
		for _, use := range work.Use {
			used = append(used, disk.Join(filepath.Dir(file), use.Path))
		}
		if slices.Contains(used, f.Dir) || !disk.Exists(filepath.Join(f.Dir, "go.mod")) {
			dirs = used
			b.addReplacements(work.Replace, filepath.Dir(file), file)
		}
	}
	for _, dir := range dirs {
		file := modFile(dir)
		// Not ParseLax, which drops the replacements.
		if parsed, ok := dep.Load(f, file, func(data []byte) (*modfile.File, error) { return modfile.Parse("go.mod", data, nil) }); ok {
			b.add(member{parsed, dir, file})
		}
	}
	for _, m := range b.members {
		b.require(m.File, m.file)
	}
	b.requireOfDependencies()
	return b
}

// modFile returns a module's go.mod, or the file that GOFLAGS puts in its place.
func modFile(dir string) string {
	name := "go.mod"
	for flag := range strings.FieldsSeq(setting("GOFLAGS")) {
		if file, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "modfile="); ok {
			name = file
		}
	}
	return disk.Join(dir, name)
}

func readWork(f *dep.Folder) (string, *modfile.WorkFile, bool) {
	file := setting("GOWORK")
	if file == "" || file == "auto" {
		file, _ = f.Above("go.work")
	}
	if !filepath.IsAbs(file) {
		return "", nil, false // none, or "off"
	}
	work, ok := dep.Load(f, file, func(data []byte) (*modfile.WorkFile, error) { return modfile.ParseWork("go.work", data, nil) })
	return file, work, ok
}

func (b *build) add(m member) {
	b.members = append(b.members, m)
	b.addReplacements(m.Replace, m.dir, m.file)
	for _, exclusion := range m.Exclude {
		b.excluded[exclusion.Mod] = true
	}
}

// addReplacements puts those of one version before those of any version.
func (b *build) addReplacements(replaces []*modfile.Replace, dir, file string) {
	for _, specific := range []bool{true, false} {
		for _, r := range slices.Backward(replaces) {
			if specific == (r.Old.Version != "") {
				b.replacements[r.Old.Path] = append(b.replacements[r.Old.Path], replacement{r, dir, file})
			}
		}
	}
}

func (b *build) resolve(required *modfile.Require) dep.Dependency {
	name := required.Mod.Path
	selected := b.highest[name]
	d := dep.Dependency{Name: name, Version: selected.version, Range: ">=" + required.Mod.Version, File: selected.file, Indirect: required.Indirect}
	if d.File == "" {
		d.File = b.members[0].file
	}
	for _, m := range b.members {
		if m.Module != nil && m.Module.Mod.Path == name {
			d.Version, d.Dir, d.File = "", m.dir, m.file
			return d
		}
	}
	m := module.Version{Path: name, Version: selected.version}
	r, replaced := b.replacementOf(m)
	switch other, conflicting := b.conflict(r, m); {
	case conflicting:
		b.Warnf("%s and %s replace %s differently; choose one in go.work", r.file, other.file, name)
		d.Version, d.Range = "", ""
	case replaced && r.New.Version == "":
		d.Version, d.File, d.Dir = "", r.file, r.folder()
	case replaced:
		d.Version, d.File, d.Package = r.New.Version, r.file, r.New.Path
	case d.Version == "":
		b.Warnf("%s requires %s %s, which is excluded; run `go mod tidy`", d.File, name, required.Mod.Version)
	}
	return d
}
