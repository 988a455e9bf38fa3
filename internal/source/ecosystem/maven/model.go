package maven

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// model is a POM with all that it inherits.
type model struct {
	*loader
	// poms are the POM and its ancestors, nearest first.
	poms []pom
	// sections are the projects and their profiles, in order of precedence.
	sections []section
	// gap says why an ancestor could not be read. It is nil if all were.
	gap error
	// index is filled on first use.
	index *management
}

// section is a project or a profile.
type section struct {
	dep.Node
	file   string
	active dep.Truth
}

// undecided is the reason why a value that s may set is unknown.
func (s section) undecided() error {
	return fmt.Errorf("it depends on whether the profile %q is active; name the version", s.Text("id"))
}

func notDownloaded(name, v string) error {
	return fmt.Errorf("%s:%s %w", name, v, errNotDownloaded)
}

// choose returns the value that the first active section gives. It fails if a
// section before that one, which may be active, gives another.
func (m model) choose(value func(section) (string, bool, error)) (string, section, bool, error) {
	var doubtful *section
	var theirs string
	for _, s := range m.sections {
		if s.active == dep.No {
			continue
		}
		v, ok, err := value(s)
		switch {
		case err != nil:
			return "", s, false, err
		case !ok:
		case doubtful != nil && v != theirs:
			return "", s, false, doubtful.undecided()
		case s.active == dep.Yes:
			return v, s, true, nil
		default:
			doubtful, theirs = &s, v
		}
	}
	if doubtful != nil {
		return "", *doubtful, false, doubtful.undecided()
	}
	return "", section{}, false, nil
}

// expand fills in properties as seen from the youngest POM; if one is unknown,
// so is the result.
func (m model) expand(s string) string {
	expanded, _ := m.interpolate(s)
	return expanded
}

// interpolate is expand, with the reason for a failure.
func (m model) interpolate(s string) (string, error) {
	var reason error
	expanded, ok := dep.Expand(s, "${", "}", func(name string) (value string, ok bool) {
		value, reason = m.property(name)
		return value, reason == nil
	})
	if !ok && reason == nil {
		reason = fmt.Errorf("%s cannot be expanded", s)
	}
	return expanded, reason
}

func (m model) property(name string) (string, error) {
	if value := m.field(name); value != "" {
		return value, nil
	}
	if value, ok := m.user[name]; ok {
		return value, nil
	}
	// These three alone may be overridden by a system property.
	if value, ok := m.system[name]; ok && slices.Contains([]string{"revision", "sha1", "changelist"}, name) {
		return value, nil
	}
	value, _, found, err := m.choose(func(s section) (string, bool, error) {
		value, ok := s.property(name)
		return value, ok, nil
	})
	if found || err != nil {
		return value, err
	}
	if value, ok := m.invocation.property(name); ok && m.gap == nil {
		return value, nil
	}
	return "", cmp.Or(m.gap, fmt.Errorf("the property %s is not defined", name))
}

func (s section) property(name string) (string, bool) {
	for _, property := range slices.Backward(s.At("properties").Children) {
		if property.Name() == name {
			return property.Text(), true
		}
	}
	return "", false
}

// field returns what an expression such as "project.version" stands for, or "".
func (m model) field(name string) string {
	own := m.poms[0]
	switch field := strings.TrimPrefix(strings.TrimPrefix(name, "project."), "pom."); {
	case field == "basedir":
		return path.Dir(own.file)
	case field == "baseUri":
		return "file://" + path.Join("/", path.Dir(own.file)) + "/"
	case field == name:
		return ""
	case field == "version" || field == "groupId":
		return inherited(m.poms, field)
	case field == "parent.version" || field == "parent.groupId":
		field = strings.TrimPrefix(field, "parent.")
		return cmp.Or(own.Text("parent", field), inherited(m.poms[1:], field))
	case field == "artifactId" || strings.HasPrefix(field, "parent."):
		return own.Text(strings.Split(field, ".")...)
	}
	return ""
}

// inherited returns the group or the version of the first of a line of POMs.
func inherited(poms []pom, field string) string {
	for _, p := range poms {
		if value := cmp.Or(p.Text(field), p.Text("parent", field)); value != "" {
			return value
		}
	}
	return ""
}

func (m model) name() string {
	return m.expand(inherited(m.poms, "groupId") + ":" + m.poms[0].Text("artifactId"))
}

// relocation returns where a published POM says that its artifact has moved.
func (m model) relocation(name, v string) (to, at string, moved bool) {
	target := m.poms[0].At("distributionManagement", "relocation")
	group, artifact, _ := strings.Cut(name, ":")
	to = m.expand(cmp.Or(target.Text("groupId"), group) + ":" + cmp.Or(target.Text("artifactId"), artifact))
	at = m.expand(cmp.Or(target.Text("version"), v))
	return to, at, validName(to) && scheme().Valid(at) && (to != name || at != v)
}

// repositories takes scm from the nearest POM that has it. A parent from another
// group, such as a foundation's, has only its own to offer.
func (m model) repositories() []string {
	var scm, sites []string
	group, _, _ := strings.Cut(m.name(), ":")
	for i, p := range m.poms {
		if theirs := m.expand(inherited(m.poms[i:], "groupId")); !strings.HasPrefix(group, theirs) || strings.Count(theirs, ".") < min(2, strings.Count(group, ".")) {
			break
		}
		for _, field := range []string{"url", "connection", "developerConnection"} {
			scm = append(scm, strings.TrimPrefix(strings.TrimPrefix(m.expand(p.Text("scm", field)), "scm:git:"), "scm:"))
		}
		sites = append(sites, m.expand(p.Text("url")), m.expand(p.Text("issueManagement", "url")))
		if len(dep.NonEmpty(scm...)) > 0 {
			break
		}
	}
	return dep.NonEmpty(append(scm, sites...)...)
}
