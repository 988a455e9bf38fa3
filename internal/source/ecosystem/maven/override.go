package maven

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// strength orders the ways in which a Gradle build overrides a declared version.
// A stronger one is applied later.
type strength int

const (
	atLeast    strength = iota // a constraint or a platform
	strict                     // strictly, or an enforced platform
	forced                     // force
	substitute                 // useVersion, useTarget, substitute, an included build
)

// override is one rule of a build.
type override struct {
	strength
	// what names the rule in a warning.
	what string
	// match says whether the rule applies to d, and gives what it puts in d's
	// place. With neither a range nor a folder, that is unknown.
	match func(d dep.Dependency) (dep.Dependency, dep.Truth)
}

// overridden applies the rules to a declared dependency.
func overridden(d dep.Dependency, isStrict bool, rules []override) (dep.Dependency, error) {
	var doubt error
	for _, rule := range rules {
		to, applies := rule.match(d)
		raises := to.Range == "" || d.Range == "" || to.Version == "" || scheme().Compare(to.Version, d.Version) > 0
		if applies == dep.No || rule.strength == atLeast && (isStrict || !raises) {
			continue
		}
		to.Name, to.Package, to.Dev, to.Indirect = d.Name, cmp.Or(to.Name, d.Package), d.Dev, d.Indirect
		same := to.Range == d.Range && to.Dir == d.Dir && cmp.Or(to.Package, d.Name) == cmp.Or(d.Package, d.Name)
		switch {
		case to.Range == "" && to.Dir == "" || applies == dep.Maybe && !same:
			doubt = fmt.Errorf("%s in %s may change it; dependency locking settles it", rule.what, filepath.Base(to.File))
		case rule.strength == atLeast && d.Version == "" && d.Range != "": // a range stays one
		case applies == dep.Yes:
			if d = to; rule.strength > atLeast {
				doubt = nil
			}
		}
	}
	if doubt != nil {
		d.Version, d.Range, d.Dir = "", "", ""
	}
	return d, doubt
}

// overrides returns the build's rules, weakest first.
func (b *gradleBuild) overrides() []override {
	var all []override
	for _, s := range b.scripts {
		for st := range s.all() {
			all = append(all, s.overridesIn(st)...)
		}
	}
	for _, dir := range b.includedBuilds() {
		all = append(all, b.includedBuild(dir))
	}
	slices.SortStableFunc(all, func(a, b override) int { return cmp.Compare(a.strength, b.strength) })
	return all
}

func (s script) overridesIn(st *statement) []override {
	var all []override
	switch {
	case st.mentions("force", "forcedModules", "setForcedModules") && (st.mentions("resolutionStrategy") || st.inside("resolutionStrategy")):
		for _, to := range s.notations(st.text) {
			all = append(all, replacing(forced, "force", to.Name, to, s.certainty(st)))
		}
		if argument, _ := st.after("force", "forcedModules", "setForcedModules"); len(all) == 0 && argument != "" {
			all = append(all, s.unreadable(forced, "a computed force", st))
		}
	case st.mentions("useVersion", "useTarget") && st.inside("eachDependency", "dependencySubstitution"):
		all = append(all, s.resolveRule(st))
	case st.mentions("substitute") && st.mentions("module"):
		all = append(all, s.substitution(st))
	case st.mentions("replacedBy") && len(st.outer.literals()) == 1 && len(st.literals()) > 0:
		if slices.ContainsFunc(s.declarations(), func(d declaration) bool { return d.Name == st.literals()[0] }) {
			all = append(all, replacing(substitute, "replacedBy", st.outer.literals()[0], dep.Dependency{File: s.file}, s.certainty(st)))
		}
	case !st.inside("dependencies") || isForTests(st):
	case st.mentions("platform", "enforcedPlatform"):
		all = s.platform(st)
	case st.inside("constraints"):
		all = s.constraints(st, atLeast, s.certainty(st))
	}
	return all
}

func replacing(how strength, what, name string, to dep.Dependency, certainty dep.Truth) override {
	return override{how, what, func(d dep.Dependency) (dep.Dependency, dep.Truth) {
		if cmp.Or(d.Package, d.Name) != name {
			return to, dep.No
		}
		return to, certainty
	}}
}

// unreadable is a rule that may concern any dependency.
func (s script) unreadable(how strength, what string, st *statement) override {
	certainty := s.certainty(st)
	return override{how, what, func(dep.Dependency) (dep.Dependency, dep.Truth) { return dep.Dependency{File: s.file}, certainty }}
}

// certainty says whether a statement takes effect on the project's main code.
func (s script) certainty(st *statement) dep.Truth {
	if st.conditional() {
		return min(dep.Maybe, s.reach(st))
	}
	return s.reach(st)
}

// reach is certainty, without regard to the branches around the statement.
func (s script) reach(st *statement) dep.Truth {
	reach := s.applies(st)
	if !st.mentions("configurations") && !st.inside("configurations") {
		return reach
	}
	for at := st; at != nil; at = at.outer {
		if at.mentions("matching") {
			break
		}
		if at.mentions("all", "configureEach", "each", "forEach") && !at.mentions("dependencySubstitution") && !at.outer.mentions("dependencySubstitution") ||
			strings.Contains(at.text, "runtimeClasspath") {
			return reach
		}
	}
	return min(dep.Maybe, reach) // some configurations only
}

func (s script) constraints(st *statement, how strength, certainty dep.Truth) []override {
	var all []override
	for _, to := range s.declaredBy(st) {
		rule := replacing(how, "a constraint", to.Name, to.Dependency, certainty)
		if to.strict {
			rule.strength = strict
		}
		if to.versioned {
			all = append(all, rule)
		}
	}
	return all
}

// platform reads a BOM that was downloaded, or a platform project of this build.
func (s script) platform(st *statement) []override {
	how, certainty := atLeast, s.certainty(st)
	if st.mentions("enforcedPlatform") {
		how = strict
	}
	var all []override
	if path, ok := st.after("project"); ok {
		inner := readGradleBuild(&dep.Folder{Dir: s.projectDir(s.evaluate(path))}, s.getenv)
		for _, s := range inner.scripts {
			for st := range s.all() {
				if st.inside("constraints") {
					all = append(all, s.constraints(st, how, min(certainty, s.certainty(st)))...)
				}
			}
		}
		return all
	}
	for _, bom := range s.notations(st.text) {
		m, missing := loaderFor(&dep.Folder{}, s.getenv).bom(bom.Name, bom.Version)
		group, _, _ := strings.Cut(bom.Name, ":")
		all = append(all, override{how, "the platform " + bom.Name + ", which is not on this machine,", func(d dep.Dependency) (dep.Dependency, dep.Truth) {
			if d.Name == bom.Name {
				return d, dep.No
			}
			if missing == nil {
				if v, file, err := m.managed(key{d.Name, "jar", ""}, map[string]bool{}); err == nil {
					return versioned(dep.Dependency{File: filepath.FromSlash(file)}, v), min(certainty, dep.TruthOf(v != ""))
				}
			}
			// Like any dependency, a platform may raise a version. That is expected only in its own group.
			related := strings.HasPrefix(d.Name, group+":") && !strings.Contains(d.Name, "-bom")
			return dep.Dependency{File: s.file}, min(certainty, dep.TruthOf(how == strict || d.Range == "" || related))
		}})
	}
	if len(all) == 0 && how == strict {
		all = append(all, s.unreadable(how, "an enforced platform", st))
	}
	return all
}
