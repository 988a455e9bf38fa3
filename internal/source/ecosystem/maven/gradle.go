package maven

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// gradleDependencies reads the build scripts for what is asked for, and the
// lockfile, if there is one, for what was resolved.
func gradleDependencies(f *dep.Folder) []dep.Dependency {
	b, locked := readGradleBuild(f, os.Getenv), readGradleLocks(f)
	rules := b.overrides()
	var names []string
	mentions := map[string][]declaration{}
	for _, d := range b.declarations() {
		if mentions[d.Name] == nil {
			names = append(names, d.Name)
		}
		mentions[d.Name] = append(mentions[d.Name], d)
	}
	var all []dep.Dependency
	var unknown unknowns
	for _, name := range names {
		d, err := settle(mentions[name], rules)
		if rows := locked[cmp.Or(d.Package, name)]; d.Dir == "" && len(rows) > 0 {
			d, err = lockedAs(f, d, rows)
		}
		unknown.add(name, err)
		all = append(all, d)
	}
	unknown.report(f, "the Gradle build in "+f.Dir)

	for _, name := range slices.Sorted(maps.Keys(locked)) {
		if mentions[name] == nil {
			all = append(all, locked[name]...)
		}
	}
	if len(locked) == 0 && b.root == f.Dir { // from the root, the catalog speaks for the subprojects
		for _, entry := range b.entries {
			if entry.Indirect = true; mentions[entry.Name] == nil {
				d, _ := overridden(entry.Dependency, entry.strict, rules)
				all = append(all, d)
			}
		}
	}
	return all
}

// settle gives a name the version that the scripts come to. Of several
// declarations, those for the main code count, and of those, the strict ones.
func settle(mentions []declaration, rules []override) (dep.Dependency, error) {
	dev := !slices.ContainsFunc(mentions, func(d declaration) bool { return !d.Dev })
	for _, counts := range []func(declaration) bool{
		func(d declaration) bool { return d.Dev == dev },
		func(d declaration) bool { return d.versioned },
		func(d declaration) bool { return d.strict },
	} {
		if slices.ContainsFunc(mentions, counts) {
			mentions = slices.DeleteFunc(mentions, func(d declaration) bool { return !counts(d) })
		}
	}
	first := mentions[0]
	var doubt error
	if slices.ContainsFunc(mentions, func(d declaration) bool { return d.Range != first.Range }) {
		doubt = errors.New("it is declared at several versions; name the version")
	} else if first.versioned && first.Range == "" {
		doubt = errors.New("a script computes it; dependency locking settles it")
	}
	if doubt != nil {
		first.Version, first.Range, first.strict = "", "", true // no constraint can be compared with it
	}
	d, err := overridden(first.Dependency, first.strict, rules)
	if d.Range == "" && d.Dir == "" {
		err = cmp.Or(err, doubt, errors.New("a plugin or a platform gives it; dependency locking settles it"))
	}
	return d, err
}

// lockedAs returns d at the version that was resolved.
func lockedAs(f *dep.Folder, d dep.Dependency, rows []dep.Dependency) (dep.Dependency, error) {
	row := rows[0]
	if slices.ContainsFunc(rows, func(other dep.Dependency) bool { return other.Version != row.Version }) {
		d.Version, d.Range = "", ""
		return d, fmt.Errorf("%s has several; name the version", filepath.Base(row.File))
	}
	// Resolution raises versions. Only a plugin lowers one unseen.
	if d.Version != "" && scheme().Compare(row.Version, d.Version) < 0 {
		f.Warnf("%s may be out of date: it locks %s at %s, but %s asks for %s", row.File, d.Name, row.Version, filepath.Base(d.File), d.Version)
	}
	d.Version, d.File = row.Version, row.File
	return d, nil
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
				locked[name] = append(locked[name], dep.Dependency{Name: name, Version: v, File: file, Indirect: true})
			}
		}
	}
	return locked
}

func lockLines(data []byte) ([]string, error) {
	if err := dep.Conflicted(data); err != nil {
		return nil, err
	}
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
