package pypi

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// parseSetupCfg leaves out a version given as "attr:" or "file:".
func parseSetupCfg(content, dir string) dep.Manifest {
	var m dep.Manifest
	var links []link
	for e := range iniEntries(content) {
		section, key, value := e.section, e.key, e.value
		switch setting := section + "." + key; {
		case setting == "metadata.name":
			m.Name = value
		case setting == "metadata.version" && scheme().Valid(value):
			m.Version = value
		case setting == "metadata.url":
			links = append(links, link{"home", value})
		case setting == "metadata.project_urls":
			label, url, _ := strings.Cut(value, "=")
			links = append(links, link{label, strings.TrimSpace(url)})
		case setting == "options.install_requires", setting == "options.tests_require", section == "options.extras_require":
			m.Dependencies = append(m.Dependencies, parseAll([]string{value}, dir, key == "tests_require")...)
		}
	}
	m.Repositories = repositories(links)
	return m
}

var (
	// setupKeyword matches a keyword argument that is a whole string literal.
	setupKeyword = text.Pattern(`[(,\s](name|version|url)\s*=\s*["']([^"'\n]*)["']\s*[,)]`)
	// setupList matches a list of requirements up to its closing bracket.
	setupList = text.Pattern(`(?i)\b(install_requires|requires|requirements|tests?_require\w*)\s*=\s*\[((?:"[^"\n]*"|'[^'\n]*'|#.*|[\s,])*)\]`)
	// pythonString matches a string literal, or a comment, which has no group.
	pythonString = text.Pattern(`"([^"\n]*)"|'([^'\n]*)'|#.*`)
)

// parseSetupPy reads literals alone. What the script computes stays unknown,
// because it is never run.
func parseSetupPy(content, dir string) dep.Manifest {
	var m dep.Manifest
	if call := strings.LastIndex(content, "setup("); call >= 0 {
		first := map[string]string{}
		for _, match := range setupKeyword().FindAllStringSubmatch(content[call:], -1) {
			if _, seen := first[match[1]]; !seen {
				first[match[1]] = match[2]
			}
		}
		m.Name, m.Repositories = first["name"], dep.NonEmpty(first["url"])
		if scheme().Valid(first["version"]) {
			m.Version = first["version"]
		}
	}
	for _, list := range setupList().FindAllStringSubmatch(content, -1) {
		for _, literal := range pythonString().FindAllStringSubmatch(list[2], -1) {
			m.Dependencies = append(m.Dependencies, parseAll([]string{literal[1] + literal[2]}, dir, disk.Fits(list[1], "test*"))...)
		}
	}
	return m
}
