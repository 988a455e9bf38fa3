package maven

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// scratchPOM returns a POM with these repositories and no others.
func scratchPOM(stage []remote) string {
	type project struct {
		XMLName      xml.Name `xml:"project"`
		ModelVersion string   `xml:"modelVersion"`
		Group        string   `xml:"groupId"`
		Artifact     string   `xml:"artifactId"`
		Version      string   `xml:"version"`
		Packaging    string   `xml:"packaging"`
		Repositories []remote `xml:"repositories>repository"`
	}
	list := slices.DeleteFunc(slices.Clone(stage), remote.isCentral)
	if !slices.ContainsFunc(stage, func(r remote) bool { return r.ID == centralID }) {
		list = append(list, remote{ID: centralID, URL: "file:unused"})
	}
	data, _ := xml.Marshal(project{ModelVersion: "4.0.0", Group: "scratch", Artifact: "scratch", Version: "0", Packaging: "pom", Repositories: list})
	return string(data)
}

// scratchSettings returns the user's settings with the project's logins added. If
// the project replaces them, they are kept only to fetch mvn's plugin.
func (all remotes) scratchSettings(users dep.Node) string {
	settings := element("settings", "", element("servers", "", slices.Concat(all.servers, users.All("servers", "server"))...))
	var exempt string
	for _, r := range all.list {
		if all.replacesSettings && r.ID != centralID {
			exempt += "!" + r.ID + ","
		}
	}
	var bare func(n dep.Node) (dep.Node, bool)
	bare = func(n dep.Node) (dep.Node, bool) {
		copied := element(n.Name(), n.Text())
		if n.Is("mirrorOf") && strings.Contains(n.Text(), "*") {
			copied.Content = exempt + n.Text()
		}
		for _, child := range n.Children {
			if child, ok := bare(child); ok {
				copied.Children = append(copied.Children, child)
			}
		}
		return copied, !n.Is("repositories") || !all.replacesSettings
	}
	settings.Children = append(settings.Children, slices.DeleteFunc(slices.Clone(users.Children), func(n dep.Node) bool { return n.Is("servers") })...)
	settings, _ = bare(settings)
	data, _ := xml.Marshal(settings)
	return string(data)
}

func element(name, content string, children ...dep.Node) dep.Node {
	return dep.Node{XMLName: xml.Name{Local: name}, Content: content, Children: children}
}
