package maven

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// substitution reads "substitute(module(A)).using(module(B))", in either language.
func (s script) substitution(st *statement) override {
	replacement, _ := st.after("using", "with")
	original := st.text[:strings.LastIndex(st.text, replacement)]
	from, to := s.notations(original), dep.Dependency{File: s.file}
	if len(from) == 0 {
		return s.unreadable(substitute, "a computed substitution", st)
	}
	if path, ok := (&statement{text: replacement}).after("project"); ok {
		to.Dir = s.projectDir(s.evaluate(path))
		if build, included := st.outer.outer.after("includeBuild"); included {
			to.Dir = disk.Join(s.root, s.evaluate(build)+"/"+disk.Rel(s.root, to.Dir))
		}
	} else if modules := s.notations(replacement); len(modules) == 1 {
		to = modules[0]
	}
	certainty := s.certainty(st)
	return override{substitute, "a substitution", func(d dep.Dependency) (dep.Dependency, dep.Truth) {
		return to, min(certainty, dep.TruthOf(d.Name == from[0].Name && (from[0].Range == "" || from[0].Range == d.Range)))
	}}
}

// resolveRule reads useVersion or useTarget, with the branches around it.
func (s script) resolveRule(st *statement) override {
	to := dep.Dependency{File: s.file}
	if v, ok := st.after("useVersion"); ok {
		to = versioned(to, s.evaluate(v))
	} else if targets := s.notations(st.text); len(targets) == 1 {
		to = targets[0]
	}
	reach := s.reach(st)
	return override{substitute, "a resolve rule", func(d dep.Dependency) (dep.Dependency, dep.Truth) {
		applies := reach
		for at := st.outer; at != nil && applies != dep.No; at = at.outer {
			if at.mentions("if") {
				applies = min(applies, s.holds(at, d))
			}
			for earlier := at.otherwise; earlier != nil; earlier = earlier.otherwise {
				applies = min(applies, s.holds(earlier, d).Not())
			}
			if at.mentions("when", "switch", "let") {
				applies = min(applies, dep.Maybe, dep.TruthOf(!at.mentions("group", "name") || namesPartOf(at, d)))
			}
		}
		return to, applies
	}}
}

// namesPartOf reports whether a "when" or a "switch" may have a case for d.
func namesPartOf(cases *statement, d dep.Dependency) bool {
	for st := range cases.all() {
		if st.mentions("else", "default") || slices.ContainsFunc(st.literals(), func(s string) bool { return strings.Contains(d.Name, s) }) {
			return true
		}
	}
	return false
}

var comparison = text.Pattern(`^(!?)[\w.]*?(?:requested|target)\.(group|name|module|version)\s*(?:([=!]=)\s*(.+)|\.(equals|startsWith|endsWith|contains)\((.+)\))$`)

// holds decides an "if" that compares the requested group, name or version with literals.
func (s script) holds(branch *statement, d dep.Dependency) dep.Truth {
	condition, _ := cutBrackets(branch.text)
	group, artifact, _ := strings.Cut(d.Name, ":")
	some := dep.No
	for alternative := range strings.SplitSeq(condition, "||") {
		all := dep.Yes
		for term := range strings.SplitSeq(alternative, "&&") {
			if strings.Count(term, "(") != strings.Count(term, ")") {
				return dep.Maybe
			}
			outcome := dep.Maybe
			if match := comparison().FindStringSubmatch(strings.TrimSpace(term)); match != nil {
				actual, wanted := map[string]string{"group": group, "name": artifact, "version": d.Version}[match[2]], s.evaluate(match[4]+match[6])
				test := map[string]func(string, string) bool{"startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix, "contains": strings.Contains}[match[5]]
				if actual != "" && wanted != "" {
					outcome = dep.TruthOf((actual == wanted || test != nil && test(actual, wanted)) == (match[1] == "" && match[3] != "!="))
				}
			}
			all = min(all, outcome)
		}
		some = max(some, all)
	}
	return some
}

// includedBuild puts the projects of another build in place of their published modules.
func (b *gradleBuild) includedBuild(dir string) override {
	inner, projects, group := readGradleBuild(&dep.Folder{Dir: dir}, b.getenv), map[string]string{}, ""
	rootName := filepath.Base(dir)
	for _, s := range inner.scripts {
		group = cmp.Or(s.expand("${group}"), group)
		for st := range s.all() {
			if name, ok := st.after("name"); ok && strings.HasPrefix(st.text, "rootProject.") {
				rootName = s.evaluate(name)
			}
		}
	}
	for _, path := range inner.includedProjects() {
		projects[path[strings.LastIndexByte(path, ':')+1:]] = inner.projectDir(path)
	}
	projects[rootName] = dir
	return override{substitute, "the included build " + filepath.Base(dir), func(d dep.Dependency) (dep.Dependency, dep.Truth) {
		theirs, artifact, _ := strings.Cut(d.Name, ":")
		to := dep.Dependency{Dir: projects[artifact], File: scriptIn(b.root, "settings")}
		if to.Dir != "" && group == "" {
			return to, dep.Maybe
		}
		return to, dep.TruthOf(to.Dir != "" && theirs == group)
	}}
}

// includedProjects returns the paths that the settings include.
func (b *gradleBuild) includedProjects() []string {
	var paths []string
	for _, s := range b.scripts {
		for st := range s.all() {
			if s.role == settingsScript && st.mentions("include") {
				paths = append(paths, st.literals()...)
			}
		}
	}
	return paths
}
