package nuget

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// readLock reads packages.lock.json, or else what the last restore left in obj.
func readLock(f *dep.Folder, e *evaluation, project string) []dep.Dependency {
	dir, name := filepath.Dir(project), strings.TrimSuffix(filepath.Base(project), filepath.Ext(project))
	for _, source := range []struct {
		file  string
		parse func([]byte) ([]dep.Dependency, error)
	}{
		{cmp.Or(e.property("NuGetLockFilePath"), "packages."+strings.ReplaceAll(name, " ", "_")+".lock.json"), parseLock},
		{cmp.Or(e.property("NuGetLockFilePath"), "packages.lock.json"), parseLock},
		{cmp.Or(e.property("MSBuildProjectExtensionsPath"), e.property("BaseIntermediateOutputPath"), "obj") + "/project.assets.json", parseAssets},
	} {
		file := disk.Join(dir, source.file)
		if all, ok := dep.Load(f, file, source.parse); ok {
			for i := range all {
				all[i].File = file
			}
			return all
		}
	}
	return nil
}

func parseLock(data []byte) ([]dep.Dependency, error) {
	type lock struct {
		// Dependencies are keyed by framework, then by name.
		Dependencies map[string]map[string]struct{ Type, Requested, Resolved string }
	}
	l, err := dep.JSON[lock](data)
	if err == nil && l.Dependencies == nil {
		err = errors.New("it has no dependencies")
	}
	var all []dep.Dependency
	for _, framework := range slices.Sorted(maps.Keys(l.Dependencies)) {
		for _, name := range slices.Sorted(maps.Keys(l.Dependencies[framework])) {
			if p := l.Dependencies[framework][name]; p.Resolved != "" {
				all = append(all, dep.Dependency{Name: name, Version: p.Resolved, Range: p.Requested, Indirect: p.Type != "Direct"})
			}
		}
	}
	return all, err
}

func parseAssets(data []byte) ([]dep.Dependency, error) {
	type assets struct {
		// Libraries are keyed by "name/version".
		Libraries map[string]struct{ Type string }
		Project   struct {
			Frameworks map[string]struct {
				Dependencies map[string]struct{ Version string }
			}
		}
	}
	a, err := dep.JSON[assets](data)
	requested := map[string]string{}
	for _, framework := range slices.Sorted(maps.Keys(a.Project.Frameworks)) {
		for name, d := range a.Project.Frameworks[framework].Dependencies {
			requested[strings.ToLower(name)] = d.Version
		}
	}
	var all []dep.Dependency
	for _, key := range slices.Sorted(maps.Keys(a.Libraries)) {
		if name, v, _ := strings.Cut(key, "/"); a.Libraries[key].Type == "package" {
			requested, direct := requested[strings.ToLower(name)]
			all = append(all, dep.Dependency{Name: name, Version: v, Range: requested, Indirect: !direct})
		}
	}
	return all, err
}
