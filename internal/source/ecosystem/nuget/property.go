package nuget

import (
	"cmp"
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// isDefault reports whether a condition says that a property has no value yet, and it has none.
func (e *evaluation) isDefault(condition string, property dep.Node) bool {
	_, defined := e.lookup(property.Name())
	return !defined && strings.EqualFold(strings.Join(strings.Fields(condition), ""), "'$("+property.Name()+")'==''")
}

// set makes a property unknown if the build may or may not change it.
func (e *evaluation) set(property dep.Node, file string, reached dep.Truth) {
	name, condition := strings.ToLower(property.Name()), property.Attr("Condition")
	if _, isGlobal := e.global[name]; isGlobal {
		return
	}
	if !e.isDefault(condition, property) {
		reached = min(reached, e.holds(condition, file))
	}
	old, defined := e.lookup(property.Name())
	if !defined { // as in "$(RestoreSources);feed"
		e.properties[name] = value{"", true}
	}
	v := e.expand(property.Text(), file)
	if !defined {
		delete(e.properties, name)
	}
	if reached == dep.Yes {
		e.properties[name] = v
	} else if reached == dep.Maybe && (old != v || !defined) {
		e.properties[name] = value{}
	}
}

// lookup falls back on the environment, whose variables are properties too.
func (e *evaluation) lookup(name string) (value, bool) {
	if v, ok := e.properties[strings.ToLower(name)]; ok || e.getenv == nil {
		return v, ok
	}
	variable := cmp.Or(e.getenv(name), e.getenv(strings.ToUpper(name)))
	return value{variable, variable != ""}, variable != ""
}

func (e *evaluation) property(name string) string {
	v, _ := e.lookup(name)
	return v.text
}

func (e *evaluation) expand(s, file string) value {
	text, known := dep.Expand(s, "$(", ")", func(name string) (string, bool) {
		if strings.EqualFold(name, "MSBuildThisFileDirectory") {
			return path.Dir(file) + "/", true
		}
		v, _ := e.lookup(strings.TrimSpace(name))
		return v.text, v.known
	})
	return value{text, known}
}
