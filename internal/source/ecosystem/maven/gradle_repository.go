package maven

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// gradleRemote is a repository that a script declares, as it bears on one package.
type gradleRemote struct {
	remote
	login []dep.Node
	// exclusive marks the only repository that may have the package.
	exclusive, inSettings bool
}

// remotes returns the repositories that Gradle would ask for a package. A
// project's own hide those of the settings, unless the settings say otherwise.
func (b *gradleBuild) remotes(name string) remotes {
	if b.Incomplete {
		return remotes{problem: errors.New(b.Warnings[0])}
	}
	scripts := b.scripts
	if b.root == b.Dir { // a question from the root may be about any subproject's dependency
		for _, path := range b.includedProjects() {
			inner := readGradleBuild(&dep.Folder{Dir: b.projectDir(path)}, b.getenv)
			if slices.ContainsFunc(inner.declarations(), func(d declaration) bool { return d.Name == name }) &&
				!slices.ContainsFunc(b.declarations(), func(d declaration) bool { return d.Name == name }) {
				scripts = inner.scripts
				break
			}
		}
	}
	var declared []gradleRemote
	settingsWin, declaredIn := false, map[bool]bool{}
	for _, s := range scripts {
		for st := range s.all() {
			settingsWin = settingsWin || st.mentions("PREFER_SETTINGS", "FAIL_ON_PROJECT_REPOS")
			if r, ok := s.repository(st); ok && s.applies(st) != dep.No {
				declaredIn[r.inSettings] = true
				if admitted, exclusive := s.admits(st, name); admitted {
					r.exclusive = exclusive
					declared = append(declared, r)
				}
			}
		}
	}
	if len(declaredIn) == 0 {
		return remotes{list: []remote{central()}} // a plugin may add it
	}
	declared = slices.DeleteFunc(declared, func(r gradleRemote) bool { return r.inSettings != (settingsWin || !declaredIn[false]) })
	if slices.ContainsFunc(declared, func(r gradleRemote) bool { return r.exclusive }) {
		declared = slices.DeleteFunc(declared, func(r gradleRemote) bool { return !r.exclusive })
	}
	var found remotes
	for _, r := range declared {
		found.list, found.servers = append(found.list, r.remote), append(found.servers, r.login...)
	}
	found.list = mergeMirrored(found.list)
	return found
}

// repository reads a statement that declares one. Of the public repositories that
// Gradle knows by name, mvn knows central only, which stands in for them all.
func (s script) repository(st *statement) (gradleRemote, bool) {
	if !st.mentions("repositories") && !st.inside("repositories") || st.inside("maven", "ivy") {
		return gradleRemote{}, false
	}
	r := gradleRemote{remote: central(), inSettings: st.inside("dependencyResolutionManagement") || st.mentions("dependencyResolutionManagement")}
	if st.mentions("mavenCentral", "jcenter", "gradlePluginPortal", "google") {
		return r, true
	}
	address, ok := st.after("maven", "ivy")
	if !ok {
		return r, false
	}
	address = strings.TrimSpace(strings.TrimLeft(strings.TrimPrefix(address, "url"), " =:"))
	r.remote = remote{Releases: true, Snapshots: true, own: true}
	var user, password string
	for inner := range st.all() {
		if value, ok := inner.after("url", "setUrl"); ok {
			address = value
		} else if value, ok := inner.after("username"); ok {
			user = s.evaluate(value)
		} else if value, ok := inner.after("password"); ok {
			password = s.evaluate(value)
		} else if value, ok := inner.after("name"); ok && !inner.inside("credentials") {
			r.ID = s.evaluate(value)
		}
		r.Releases, r.Snapshots = r.Releases && !inner.mentions("snapshotsOnly"), r.Snapshots && !inner.mentions("releasesOnly")
	}
	user, password = cmp.Or(user, s.evaluate(r.ID+"Username")), cmp.Or(password, s.evaluate(r.ID+"Password"))
	if r.URL = s.evaluate(address); r.URL != "" && !strings.Contains(r.URL, "://") && !strings.HasPrefix(r.URL, "file:") {
		r.URL = "file://" + path.Join("/", filepath.ToSlash(disk.Join(s.variables["projectDir"], r.URL)))
	}
	// Gradle's names need not be unique, and mvn would find a stranger's login by one.
	r.ID = fmt.Sprintf("gradle-%08x", crc32.ChecksumIEEE([]byte(dep.WithoutPasswords(cmp.Or(r.URL, address)))))
	if r.remote = r.checked(s.file); st.mentions("ivy") {
		r.problem = fmt.Errorf("%s names an Ivy repository, which mvn cannot read", s.file)
	}
	if password != "" {
		r.login = []dep.Node{element("server", "", element("id", r.ID), element("username", user), element("password", password))}
	}
	return r, true
}

// admits applies a repository's content filter, or that of the exclusiveContent around it.
func (s script) admits(repository *statement, name string) (admitted, exclusive bool) {
	scope := repository
	for at := repository; at != nil; at = at.outer {
		if at.mentions("exclusiveContent") {
			scope, exclusive = at, true
		}
	}
	includes, included := false, dep.No
	for st := range scope.all() {
		for _, method := range st.names() {
			if kind, ok := strings.CutPrefix(method, "include"); ok {
				includes, included = true, max(included, s.filterFits(st, method, kind, name))
			} else if kind, ok := strings.CutPrefix(method, "exclude"); ok && !strings.HasPrefix(kind, "Version") && s.filterFits(st, method, kind, name) == dep.Yes {
				return false, false
			}
		}
	}
	return !includes || included != dep.No, exclusive && included == dep.Yes
}

// filterFits reads a call such as includeGroup, includeModuleByRegex or excludeGroupAndSubgroups.
func (s script) filterFits(st *statement, method, kind, name string) dep.Truth {
	arguments, _ := st.after(method)
	parts := strings.Split(name, ":")
	if strings.HasPrefix(kind, "Group") {
		parts = parts[:1]
	}
	patterns, fits := strings.SplitN(arguments, ",", len(parts)), dep.Yes
	for i, argument := range patterns {
		if strings.HasPrefix(kind, "Version") {
			argument, _, _ = strings.Cut(argument, ",")
		}
		wanted := s.evaluate(argument)
		pattern, err := regexp.Compile("^(?:" + strings.ReplaceAll(wanted, `\\`, `\`) + ")$")
		switch byRegex := strings.HasSuffix(kind, "ByRegex"); {
		case wanted == "" || byRegex && err != nil:
			fits = min(fits, dep.Maybe)
		case byRegex:
			fits = min(fits, dep.TruthOf(pattern.MatchString(parts[i])))
		default:
			fits = min(fits, dep.TruthOf(parts[i] == wanted || strings.HasSuffix(kind, "Subgroups") && strings.HasPrefix(parts[i], wanted+".")))
		}
	}
	return fits
}
