package maven

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// gradleDependencies reads the build script for what is asked for, and the
// lockfile, if there is one, for what was resolved.
func gradleDependencies(f *dep.Folder) []dep.Dependency {
	root := f.Dir
	for dir := range disk.Upwards(f.Dir) {
		if len(disk.Match(dir, "settings.gradle", "settings.gradle.kts")) > 0 {
			root = dir
			break
		}
	}
	s := script{catalogs: readCatalogs(f, root), variables: map[string]string{}}
	var content, file string
	for _, dir := range dep.NonEmpty(root, f.Dir) {
		properties, _ := f.Read(filepath.Join(dir, "gradle.properties"))
		s.addProperties(string(properties))
		content, file = readScript(f, dir)
		s.addVariables(content)
	}
	locked := readGradleLocks(f)
	direct := settle(f, s.dependencies(content, file), locked)

	rest := slices.Concat(slices.Collect(maps.Values(locked))...)
	if len(rest) == 0 && root == f.Dir {
		rest = s.all // from the root, the catalog speaks for the subprojects
	}
	for _, d := range rest {
		if d.Indirect = true; !slices.ContainsFunc(direct, func(other dep.Dependency) bool { return other.Name == d.Name }) {
			direct = append(direct, d)
		}
	}
	return direct
}

func readScript(f *dep.Folder, dir string) (content, file string) {
	for _, stem := range []string{"build", filepath.Base(dir)} {
		for _, ending := range []string{".gradle.kts", ".gradle"} {
			file = filepath.Join(dir, stem+ending)
			if data, ok := f.Read(file); ok {
				return withoutComments(string(data)), file
			}
		}
	}
	return "", ""
}

// settle gives each name one row: at its locked version, or else at the one
// that the script declares. Of several, those for the main code count.
func settle(f *dep.Folder, declared []dep.Dependency, locked map[string][]dep.Dependency) []dep.Dependency {
	var all []dep.Dependency
	for i, d := range declared {
		same := func(other dep.Dependency) bool { return other.Name == d.Name }
		if slices.IndexFunc(declared, same) < i {
			continue
		}
		mentions := slices.DeleteFunc(slices.Clone(declared), func(other dep.Dependency) bool { return !same(other) })
		d.Dev = !slices.ContainsFunc(mentions, func(other dep.Dependency) bool { return !other.Dev })
		candidates := locked[d.Name]
		if candidates == nil {
			candidates = slices.DeleteFunc(mentions, func(other dep.Dependency) bool { return other.Range == "" || other.Dev && !d.Dev })
		}
		if len(candidates) > 0 {
			d.Version, d.File = candidates[0].Version, candidates[0].File
		}
		if slices.ContainsFunc(candidates, func(other dep.Dependency) bool { return other.Version != d.Version }) {
			f.Warnf("%s has several versions of %s; name the version", d.File, d.Name)
			d.Version = ""
		}
		all = append(all, d)
	}
	return all
}

// readGradleLocks reads lines of "group:artifact:version=configuration,...", or
// the older file for each configuration. A package keeps the versions of its
// most telling configuration: what runs, then what compiles, then the tests.
func readGradleLocks(f *dep.Folder) map[string][]dep.Dependency {
	order := []string{"runtimeClasspath", "compileClasspath", "testRuntimeClasspath", "testCompileClasspath"}
	locked, ranks := map[string][]dep.Dependency{}, map[string]int{}
	files := append(disk.Match(f.Dir, "gradle.lockfile"), disk.Match(filepath.Join(f.Dir, "gradle", "dependency-locks"), "*.lockfile")...)
	for _, file := range files {
		lines, _ := dep.Load(f, file, lockLines)
		for _, line := range lines {
			coordinates, configurations, _ := strings.Cut(line, "=")
			configurations = cmp.Or(configurations, strings.TrimSuffix(filepath.Base(file), ".lockfile"))
			name, v := splitCoordinates(coordinates)
			rank := slices.IndexFunc(order, func(c string) bool { return slices.Contains(strings.Split(configurations, ","), c) })
			if rank < 0 {
				rank = len(order)
			}
			best, seen := ranks[name]
			if !seen || rank < best {
				locked[name], ranks[name] = nil, rank
			}
			if rank == ranks[name] && !strings.HasPrefix(configurations, "buildscript") {
				locked[name] = append(locked[name], dep.Dependency{Name: name, Version: v, File: file})
			}
		}
	}
	return locked
}

func lockLines(data []byte) ([]string, error) {
	var lines []string
	number := 0
	for line := range strings.Lines(string(data)) {
		number++
		line = strings.Join(strings.Fields(line), "")
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "empty=") {
			continue
		}
		if name, v := splitCoordinates(line); !validName(name) || v == "" {
			return nil, fmt.Errorf("line %d is not group:artifact:version", number)
		}
		lines = append(lines, line)
	}
	return lines, nil
}
