package npm

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// parseSpecifier reads what stands beside a name in a manifest, or what a
// lockfile resolved it to. Paths are relative to dir.
func parseSpecifier(name, specifier, dir string) dep.Dependency {
	d := dep.Dependency{Name: name, Package: name}
	specifier = unpatched(strings.TrimSpace(specifier))
	protocol, rest, _ := strings.Cut(specifier, ":")
	if registryPrefix(specifier) != "" || protocol == "npmjs" {
		protocol = "npm"
	}
	switch {
	case protocol == "npm" || protocol == "jsr":
		d.Range = rest
		if actual, requested := splitName(rest); validName(actual) && (requested != "" || !scheme().IsRequest(rest) && rest != "next") {
			d.Package, d.Range = actual, requested
		}
		if protocol == "jsr" {
			d.Package = "@jsr/" + strings.Replace(strings.TrimPrefix(d.Package, "@"), "/", "__", 1)
		}
	case protocol == "catalog":
	case protocol == "workspace":
		if actual, requested := splitName(rest); requested != "" && validName(actual) {
			d.Package = actual
		}
	case protocol == "file" || protocol == "link" || protocol == "portal":
		d.Dir, d.Archive = local(dir, rest)
	case strings.HasPrefix(specifier, ".") || strings.HasPrefix(specifier, "/"):
		d.Dir, d.Archive = local(dir, specifier)
	case isGit(specifier):
		d.Git = parseGit(specifier)
	case strings.ContainsAny(specifier, ":/") || isTarball(specifier):
		d.Archive = specifier
	default:
		d.Range = specifier
	}
	return d
}

// registryPrefix reads pnpm's "PREFIX:range" and "PREFIX:name@range", in which
// the prefix names a registry. It returns no prefix for any other specifier.
func registryPrefix(specifier string) string {
	prefix, rest, ok := strings.Cut(specifier, ":")
	protocols := []string{"npm", "npmjs", "jsr", "catalog", "workspace", "file", "link", "portal", "patch", "exec", "runtime", "git", "ssh"}
	if !ok || !dep.IsWord(prefix, ".-") || slices.Contains(protocols, prefix) || shorthandHost(prefix) != "" {
		return ""
	}
	if name, _ := splitName(rest); !validName(name) && !scheme().IsRequest(rest) {
		return ""
	}
	return prefix
}

// splitName cuts "name@rest", where the name may start with an at sign.
func splitName(s string) (name, rest string) {
	if i := strings.IndexByte(s[min(1, len(s)):], '@'); i >= 0 {
		return s[:i+1], s[i+2:]
	}
	return s, ""
}

// unpatched returns the specifier inside yarn's "patch:name@SPECIFIER#file".
func unpatched(specifier string) string {
	patched, ok := strings.CutPrefix(specifier, "patch:")
	if !ok {
		return specifier
	}
	source, _, _ := strings.Cut(patched, "#")
	if unescaped, err := url.PathUnescape(source); err == nil {
		source = unescaped
	}
	_, inner := splitName(source)
	return inner
}

func local(dir, spelled string) (folder, tarball string) {
	spelled, _, _ = strings.Cut(spelled, "::")
	spelled, _, _ = strings.Cut(spelled, "#")
	if isTarball(spelled) {
		return "", disk.Join(dir, spelled)
	}
	return disk.Join(dir, spelled), ""
}

func isGit(specifier string) bool {
	location, fragment, _ := strings.Cut(specifier, "#")
	for _, prefix := range []string{"git+", "git:", "git@", "ssh:"} {
		if strings.HasPrefix(location, prefix) {
			return true
		}
	}
	hosted, onGitHub := strings.CutPrefix(location, "https://github.com/")
	return isShorthand(location) || strings.HasSuffix(location, ".git") || strings.HasPrefix(fragment, "commit=") ||
		onGitHub && isShorthand(hosted)
}

// isShorthand is true of "owner/name" and "github:owner/name".
func isShorthand(location string) bool {
	if host, rest, ok := strings.Cut(location, ":"); ok {
		return shorthandHost(host) != "" && !strings.HasPrefix(rest, "/")
	}
	owner, name, _ := strings.Cut(location, "/")
	return dep.IsWord(owner, "-") && dep.IsWord(name, ".-")
}

func shorthandHost(word string) string {
	return map[string]string{"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org", "gist": "gist.github.com"}[word]
}

func repositoryURL(shorthand string) string {
	host, rest, ok := strings.Cut(shorthand, ":")
	if !ok {
		host, rest = "github", shorthand
	}
	return "https://" + shorthandHost(host) + "/" + rest
}

// parseGit reads "URL#ref", and the fragments "commit=", "tag=", "head=" and
// "path:" that yarn and pnpm add.
func parseGit(specifier string) dep.Git {
	location, fragment, _ := strings.Cut(specifier, "#")
	if isShorthand(location) {
		location = repositoryURL(location)
	}
	var at, folder string
	for part := range strings.SplitSeq(fragment, "&") {
		switch key, value, _ := strings.Cut(strings.Replace(part, ":", "=", 1), "="); {
		case key == "path":
			folder = strings.Trim(value, "/")
		case key != "workspace":
			at = cmp.Or(value, key)
		}
	}
	git := dep.GitAt(location, at)
	git.Folder = folder
	return git
}

// hashIn returns the commit that ends a lockfile's address for a repository,
// whether that is a clone's URL or a tarball's.
func hashIn(address string) string {
	parts := strings.FieldsFunc(address, func(r rune) bool { return strings.ContainsRune("/#=&_(", r) })
	for _, part := range parts {
		if commit := dep.GitAt("", part).Commit; commit != "" {
			return commit
		}
	}
	return ""
}
