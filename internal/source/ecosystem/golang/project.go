package golang

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// build is the modules that are built together: one, or a workspace's.
type build struct {
	members []member
	// replacements are in order of precedence: go.work's come first.
	replacements []replacement
	// highest is the highest version that any member requires of each module,
	// which is the one that all of them get.
	highest map[string]requirement
}

type member struct {
	*modfile.File
	file string
}

type replacement struct {
	*modfile.Replace
	file string
}

type requirement struct{ version, file string }

func dependencies(f *dep.Folder) []dep.Dependency {
	b := readBuild(f)
	own := filepath.Join(f.Dir, "go.mod")
	var direct, indirect []dep.Dependency
	for _, m := range b.members {
		if m.file != own && disk.Exists(own) {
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
	b := &build{highest: map[string]requirement{}}
	dirs := []string{f.Dir}
	if file, work, ok := readWork(f); ok {
		var used []string
		for _, use := range work.Use {
			used = append(used, disk.Join(filepath.Dir(file), use.Path))
		}
		if slices.Contains(used, f.Dir) || !disk.Exists(filepath.Join(f.Dir, "go.mod")) {
			dirs = used
			b.addReplacements(work.Replace, file)
		}
	}
	for _, dir := range dirs {
		file := filepath.Join(dir, "go.mod")
		// Not ParseLax, which drops the replacements.
		if parsed, ok := dep.Load(f, file, func(data []byte) (*modfile.File, error) { return modfile.Parse("go.mod", data, nil) }); ok {
			b.add(member{parsed, file})
		}
	}
	return b
}

func readWork(f *dep.Folder) (string, *modfile.WorkFile, bool) {
	file := os.Getenv("GOWORK")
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
	b.addReplacements(m.Replace, m.file)
	for _, required := range m.Require {
		excluded := slices.ContainsFunc(m.Exclude, func(e *modfile.Exclude) bool { return e.Mod == required.Mod })
		if !excluded && semver.Compare(required.Mod.Version, b.highest[required.Mod.Path].version) > 0 {
			b.highest[required.Mod.Path] = requirement{required.Mod.Version, m.file}
		}
	}
}

// addReplacements puts those of one version before those of any version.
func (b *build) addReplacements(replaces []*modfile.Replace, file string) {
	for _, specific := range []bool{true, false} {
		for _, r := range slices.Backward(replaces) {
			if specific == (r.Old.Version != "") {
				b.replacements = append(b.replacements, replacement{r, file})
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
			d.Version, d.Dir, d.File = "", filepath.Dir(m.file), m.file
			return d
		}
	}
	for _, r := range b.replacements {
		if r.Old != (module.Version{Path: name}) && r.Old != (module.Version{Path: name, Version: selected.version}) {
			continue
		}
		d.Version, d.File = r.New.Version, r.file
		if r.New.Version == "" {
			d.Dir = disk.Join(filepath.Dir(r.file), r.New.Path)
		} else {
			d.Package = r.New.Path
		}
		break
	}
	return d
}
