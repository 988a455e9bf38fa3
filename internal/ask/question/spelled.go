package question

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

var (
	scopedPattern = text.Pattern(`^@[\w.-]+/[\w.-]+`)
	mavenPattern  = text.Pattern(`^([a-z][\w.-]*:[A-Za-z][\w.-]*)(?::(?:jar:)?(\d[\w.+-]*))?$`)
	modulePattern = text.Pattern(`^(?:[a-z0-9-]+\.)+(?:com|org|net|io|in|dev|co|sh|ht|land|tech|tools|cc|me|xyz|cloud)/[\w.~/-]+$`)
	// folderPattern finds what a folder of installed packages may hold, in a path of a stack trace.
	folderPattern = text.Pattern(`^/((?:@[\w.-]+/)?\w[\w.-]*)/`)
)

// namedLike returns the ecosystem whose names have the form of example.
func namedLike(example string) searchdocs.Ecosystem { return ecosystem.Possible(example)[0] }

// installedIn returns the innermost installed package that a path leads through.
func installedIn(path string) (found Known) {
	last := -1
	for kind, c := range ecosystem.Among("") {
		for at := len(path); c.InstallFolder != "" && at > last; {
			if at = strings.LastIndex(path[:at], c.InstallFolder); at <= last {
				break
			}
			if parts := folderPattern().FindStringSubmatch(path[at+len(c.InstallFolder):]); parts != nil {
				found, last = Known{parts[1], kind}, at
			}
		}
	}
	return found
}

func isForge(host string) bool {
	return oneOf(strings.TrimPrefix(host, "www."), "github.com", "gitlab.com", "bitbucket.org", "gist.github.com", "codeberg.org")
}

// spelledAt reads word i if its form alone says that it names a package or a repository.
func (r *reader) spelledAt(i int) *mention {
	w := r.words[i]
	if !strings.ContainsAny(w.text, "/:") {
		return nil
	}
	m := &mention{first: i, last: i, name: w.lower, spelled: true}
	switch installed := installedIn(w.text); {
	case strings.Contains(w.text, "://"), strings.HasPrefix(w.text, "git@"):
		m.url = repositoryURL(w.text)
	case installed.Name != "":
		r.spell(m, installed.Name, installed.Ecosystem)
	case scopedPattern().MatchString(w.text):
		r.spell(m, scopedPattern().FindString(w.lower), namedLike("@scope/name"))
	case modulePattern().MatchString(w.text):
		r.readModule(m, w.text)
	case strings.Contains(w.text, "/"):
		r.readShorthand(m, w.text)
	default:
		r.readCoordinates(m, w.text)
	}
	if m.url == "" && len(m.packages) == 0 {
		return nil
	}
	return m
}

// spell makes m the package with that exact name, in the spelling that is known, if any is.
func (r *reader) spell(m *mention, name string, kind searchdocs.Ecosystem) {
	written := Known{name, kind}
	known := r.called(name)
	m.name = strings.ToLower(name)
	if i := slices.IndexFunc(known, func(k Known) bool { return k.is(written) && strings.EqualFold(k.Name, name) }); i >= 0 {
		m.packages = known[i : i+1]
	} else {
		m.packages, m.unknown = []Known{written}, true
	}
}

// repositoryURL returns the repository that a URL is, or is a page of, and "" for any other URL.
func repositoryURL(url string) string {
	scheme, rest, ok := strings.Cut(url, "://")
	parts := strings.Split(strings.TrimSuffix(rest, "/"), "/")
	switch {
	case !ok, strings.Contains(scheme, "git"), strings.HasSuffix(url, ".git"):
		return url
	case !isForge(strings.ToLower(parts[0])) || len(parts) < 3:
		return ""
	case len(parts) > 3 && oneOf(parts[3], "issues", "pull", "discussions", "wiki", "actions"):
		return scheme + "://" + strings.Join(parts[:3], "/")
	}
	return url
}

// readModule reads a Go import path, or a repository written without its scheme.
func (r *reader) readModule(m *mention, path string) {
	parts, byPath := strings.Split(path, "/"), namedLike("example.com/owner/name")
	forge := isForge(parts[0])
	if forge && len(parts) < 3 || oneOf(strings.Split(parts[0], ".")[0], "www", "api", "docs") && !forge {
		return
	}
	page := len(parts) > 3 && oneOf(parts[3], "tree", "blob", "issues", "pull", "-")
	if strings.HasSuffix(path, ".git") || forge && page {
		m.url = repositoryURL("https://" + path)
		return
	}
	// A module's path reaches at least to its major version, and no further unless it is known to.
	shortest := slices.IndexFunc(parts, func(part string) bool { return majorSuffix().MatchString("/" + part) }) + 1
	for n := len(parts); n >= max(shortest, 2); n-- {
		if prefix := strings.Join(parts[:n], "/"); len(r.called(prefix)) > 0 {
			r.spell(m, prefix, byPath)
			return
		}
	}
	switch {
	case shortest > 0 && parts[0] != "gonum.org":
		parts = parts[:shortest]
	case forge:
		parts = parts[:3]
		if known := r.inRepository(parts[1] + "/" + parts[2]); len(known) > 0 && known[0].Ecosystem != byPath {
			m.packages = known
			return
		}
		if len(r.hints) > 0 && !slices.Contains(r.hints, byPath) {
			m.url = "https://" + strings.Join(parts, "/")
			return
		}
	case parts[0] == "golang.org":
		parts = parts[:min(3, len(parts))]
	}
	r.spell(m, strings.Join(parts, "/"), byPath)
	// Without a forge or a sign of Go, it may be any web address.
	m.spelled = forge || slices.Contains(r.hints, byPath) || strings.Contains(parts[0], "go") || r.words.at(m.last+1).gap == "@"
}

// readShorthand reads owner/name. It has to be known or marked, since "read/write" looks the same.
func (r *reader) readShorthand(m *mention, text string) {
	forge, path, prefixed := strings.Cut(text, ":")
	if !prefixed {
		forge, path = "github", text
	}
	domain := map[string]string{"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}[forge]
	if domain == "" || strings.Count(path, "/") != 1 || len(r.called(path)) > 0 {
		return
	}
	repository := oneOf(r.words.after(m.last), "repo", "repository") || oneOf(r.words.before(m.first), "repo", "repository")
	if prefixed || repository || strings.HasSuffix(path, ".git") {
		m.url = "https://" + domain + "/" + path
		return
	}
	m.packages = r.inRepository(path)
}

// readCoordinates reads Maven's group:artifact and group:artifact:version.
func (r *reader) readCoordinates(m *mention, text string) {
	parts := mavenPattern().FindStringSubmatch(text)
	if parts == nil {
		return
	}
	group, _, _ := strings.Cut(parts[1], ":")
	if !strings.Contains(group, ".") && parts[2] == "" && len(r.called(parts[1])) == 0 {
		return // "node:fs", "test:unit"
	}
	r.spell(m, parts[1], namedLike("group:artifact"))
	if !r.words[m.first].pasted {
		m.phrase = versionPhrase{version: parts[2], first: m.first, last: m.last, declared: true}
	}
}
