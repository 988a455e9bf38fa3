package repourl

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Permalink returns the page that shows lines of a file at a commit, or "" on a
// host whose pages are not known.
func (r Repo) Permalink(commit, file string, start, end int) string {
	var kind, query, lines string
	switch {
	case r.Host == GitHub || strings.HasPrefix(r.Host, "github."):
		kind, query, lines = "blob", "plain=1", "L%d-L%d"
	case r.Host == GitLab || strings.HasPrefix(r.Host, "gitlab."):
		kind, query, lines = "-/blob", "plain=1", "L%d-%d"
	case r.Host == Bitbucket:
		kind, lines = "src", "lines-%d:%d"
	default:
		return ""
	}
	u := url.URL{Scheme: "https", Host: r.Host, Path: path.Join("/", strings.TrimSuffix(r.Path, ".git"), kind, commit, file)}
	if r.Scheme == "ssh" {
		u.Host = r.Hostname()
	}
	if start > 0 {
		u.Fragment = fmt.Sprintf(lines, start, max(start, end))
		if isRendered(file) {
			u.RawQuery = query // a rendered page has no line anchors
		}
	}
	return u.String()
}

func isRendered(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".adoc"}, strings.ToLower(path.Ext(file)))
}
