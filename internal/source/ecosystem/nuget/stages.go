package nuget

import (
	"cmp"
	"encoding/xml"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// narrow keeps the feeds that package source mapping allows for a name: those with
// its exact id, or else with its longest prefix. `dotnet package search` ignores
// the mapping, and would ask them all.
func (all *feeds) narrow(name string) {
	mapping, sources := all.sections[mappingSection].entries, all.sections[sourcesSection]
	if len(mapping) == 0 {
		return
	}
	best, lengths := -1, map[string]int{}
	for _, source := range mapping {
		length := -1
		for _, p := range source.All("package") {
			pattern := strings.ToLower(p.Attr("pattern"))
			if prefix, open := strings.CutSuffix(pattern, "*"); open && strings.HasPrefix(strings.ToLower(name), prefix) {
				length = max(length, len(prefix))
			} else if strings.EqualFold(pattern, name) {
				length = len(name) + 1
			}
		}
		best, lengths[strings.ToLower(source.key())] = max(best, length), length
	}
	sources.cleared, sources.entries = true, slices.DeleteFunc(sources.entries, func(e entry) bool {
		length, mapped := lengths[strings.ToLower(e.key())]
		return !mapped || length < max(best, 0)
	})
	if len(sources.entries) == 0 {
		all.problem = cmp.Or(all.problem, "package source mapping gives it no feed that nuget.config defines")
	}
}

// forScratch returns a nuget.config that adds the project's choices to the user's.
func (all *feeds) forScratch() string {
	root := element("configuration")
	for _, name := range []string{sourcesSection, disabledSection, credentialsSection, mappingSection} {
		s, written := all.sections[name], element(name)
		if s.cleared && name != credentialsSection {
			written.Children = append(written.Children, element("clear"))
		}
		for _, e := range s.entries {
			if !e.ofUser || s.cleared && name != credentialsSection {
				written.Children = append(written.Children, e.Node)
			}
		}
		root.Children = append(root.Children, written)
	}
	data, _ := xml.Marshal(root) // it was read as XML
	return string(data)
}

// isOwn reports whether a feed is one that the project adds. Many projects spell
// out the public gallery, which only the form of its address tells from a chosen one.
func (all *feeds) isOwn(e entry) bool {
	address, err := url.Parse(e.Attr("value"))
	if err == nil && address.Scheme == "https" && disk.Fits(address.Host, "nuget.???", "???.nuget.???") {
		return false
	}
	return !e.ofUser && !slices.ContainsFunc(all.sections[disabledSection].entries, func(d entry) bool {
		return strings.EqualFold(d.key(), e.key()) && !strings.EqualFold(d.Attr("value"), "false")
	})
}

// stages returns the configurations to try in turn: the project's own feeds alone,
// so that a name that they know goes nowhere else, and then all of them.
func (all *feeds) stages() []string {
	sources := all.sections[sourcesSection]
	own := slices.DeleteFunc(slices.Clone(sources.entries), func(e entry) bool { return !all.isOwn(e) })
	if len(own) == 0 || sources.cleared && len(own) == len(sources.entries) {
		return []string{all.forScratch()}
	}
	narrowed := feeds{sections: maps.Clone(all.sections)}
	narrowed.sections[sourcesSection] = &section{entries: own, cleared: true}
	return []string{narrowed.forScratch(), all.forScratch()}
}

func registries(c *dep.Client, name string) []string {
	var addresses []string
	for _, e := range feedsFor(c, name).sections[sourcesSection].entries {
		if !e.ofUser {
			addresses = append(addresses, e.Attr("value"))
		}
	}
	return addresses
}

func private(c *dep.Client, name string) bool {
	all := feedsFor(c, name)
	return all.problem != "" || slices.ContainsFunc(all.sections[sourcesSection].entries, all.isOwn)
}
