package maven

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// script reads the declarative part of a Gradle build script, in Groovy or
// Kotlin. A script is a program and is never run, so a version that it computes
// stays unknown.
type script struct {
	catalogs
	// variables hold literals; one that is set in two ways is empty.
	variables map[string]string
}

type scriptPatterns struct{ token, block, assignment, declaration, field, variable *regexp.Regexp }

var patterns = sync.OnceValue(func() scriptPatterns {
	const literal = `"[^"\n]*"|'[^'\n]*'`
	return scriptPatterns{
		token:      regexp.MustCompile(`(?s:""".*?"""|'''.*?'''|/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//.*`),
		block:      regexp.MustCompile(`(\w*)\s*\{|\}`),
		assignment: regexp.MustCompile(`(?m)(\w+)["'\]]*(?:\s*:\s*String)?\s*(?:=|by extra\()[ \t]*(?:(` + literal + `)[ \t;)}]*$|\S)|\bset\(["'](\w+)["'],\s*(` + literal + `)\)`),
		// A string with the joint that may follow it, a map's fields, or an accessor.
		declaration: regexp.MustCompile(`\bgroup\s*[:=]\s*(?:` + literal + `)(?:\s*,\s*\w+\s*[:=]\s*(?:` + literal + `|[\w.()]+))+|(?:` + literal + `)(?:\s*\+)?|\b[a-z]\w*(?:\.\w+)+`),
		field:       regexp.MustCompile(`(\w+)\s*[:=]\s*(` + literal + `|[\w.]+)`),
		variable:    regexp.MustCompile(`\$([A-Za-z_][\w.]*\w)`),
	}
})

func withoutComments(content string) string {
	return patterns().token.ReplaceAllStringFunc(strings.ReplaceAll(content, "\r", ""), func(token string) string {
		if token[0] == '/' || strings.Contains(token, "\n") {
			return ""
		}
		return token
	})
}

func (s script) addProperties(content string) {
	for line := range strings.Lines(content) {
		if name, value, ok := strings.Cut(line, "="); ok {
			s.variables[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
}

func (s script) addVariables(content string) {
	set := map[string]string{}
	for _, match := range patterns().assignment.FindAllStringSubmatch(content, -1) {
		name, value := match[1]+match[3], unquote(match[2]+match[4])
		if earlier, again := set[name]; again && earlier != value {
			value = ""
		}
		set[name], s.variables[name] = value, value
	}
}

func unquote(literal string) string { return strings.Trim(literal, `"'`) }

// expand fills in "$name" and "${name}"; if one is unknown, so is the result.
func (s script) expand(template string) string {
	braced := func(text string) string { return patterns().variable.ReplaceAllString(text, "$${$1}") }
	expanded, _ := dep.Expand(braced(template), "${", "}", func(name string) (string, bool) {
		for _, owner := range []string{"rootProject.", "project.", "ext."} {
			name = strings.TrimPrefix(name, owner)
		}
		if _, argument, ok := strings.Cut(name, "roperty("); ok {
			name = strings.Trim(argument, `"')`)
		}
		value := cmp.Or(s.variables[name], s.versions[strings.TrimSuffix(name, ".get()")])
		return braced(value), value != ""
	})
	return expanded
}

// blocks returns the text directly inside each "dependencies { }", but for the
// build's own plugins. Inner blocks hold exclusions and constraints.
func blocks(content string) string {
	var kept strings.Builder
	var open []string
	from := 0
	for _, match := range patterns().block.FindAllStringSubmatchIndex(content, -1) {
		inside := slices.Index(open, "dependencies")
		if inside >= 0 && !slices.ContainsFunc(open, isAside) {
			kept.WriteString(content[from:match[1]])
		}
		if from = match[1]; match[2] >= 0 {
			open = append(open, content[match[2]:match[3]])
		} else if len(open) > 0 {
			open = open[:len(open)-1]
		}
		const deepest = 100
		if len(open) > deepest {
			break
		}
	}
	return kept.String()
}

func isAside(block string) bool {
	return slices.Contains([]string{"buildscript", "constraints", "dependencyManagement", "components", "modules"}, block)
}

func (s script) dependencies(content, file string) []dep.Dependency {
	var all []dep.Dependency
	dev := false
	for line := range strings.Lines(strings.ReplaceAll(blocks(content), ",\n", ",")) {
		line = strings.TrimSpace(line)
		configuration := strings.ToLower(line[:strings.IndexAny(line+" ", " (")])
		if disk.Fits(configuration, "exclude*", "because", "force", "substitute*", "def", "val") {
			continue
		}
		if dep.IsWord(configuration, "") {
			dev = strings.Contains(configuration, "test")
		}
		for _, notation := range patterns().declaration.FindAllString(line, -1) {
			for _, d := range s.declared(notation) {
				d.Dev, d.File = dev, cmp.Or(d.File, file)
				all = append(all, d)
			}
		}
	}
	return all
}

// declared reads one notation, which may turn out to name no dependency.
func (s script) declared(notation string) []dep.Dependency {
	var name, v string
	switch {
	case notation[0] == '"' || notation[0] == '\'':
		literal, joined := strings.CutSuffix(notation, "+")
		if name, v = splitCoordinates(unquote(strings.TrimSpace(literal))); joined {
			v = ""
		}
	case strings.ContainsAny(notation, `"'`):
		fields := map[string]string{}
		for _, field := range patterns().field.FindAllStringSubmatch(notation, -1) {
			if fields[field[1]] = unquote(field[2]); fields[field[1]] == field[2] {
				fields[field[1]] = "${" + field[2] + "}"
			}
		}
		name, v = fields["group"]+":"+fields["name"], fields["version"]
	default:
		return s.libraries[strings.TrimSuffix(strings.TrimSuffix(notation, ".get"), ".asProvider")]
	}
	if name = s.expand(name); !validName(name) {
		return nil
	}
	return []dep.Dependency{versioned(dep.Dependency{Name: name}, s.expand(v))}
}
