package repourl

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// maxBytes bounds an address, as browsers do.
const maxBytes = 2048

// Parse reads a clone URL, a browser's URL, "git@host:path", a shorthand such
// as "github:owner/name" or "owner/name", or Maven's "scm:git:" form.
func Parse(address string) (Repo, error) {
	s := strings.Trim(strings.TrimSpace(address), `<>"'`)
	if len(s) > maxBytes || strings.ContainsFunc(s, unicode.IsControl) {
		return Repo{}, notAnAddress(address, "it is too long or holds control characters")
	}
	if _, isLocal := LocalPath(address); isLocal {
		return Repo{}, notAnAddress(address, "it is a path on this machine")
	}
	u, scp, err := expand(s)
	if err != nil || !plainHost(u.Hostname()) {
		return Repo{}, notAnAddress(address, "it names no host")
	}
	r := Repo{Scheme: u.Scheme, Host: strings.TrimRight(strings.ToLower(u.Host), ":"), Ref: fragmentRef(u)}
	if _, hasPassword := u.User.Password(); hasPassword {
		r.Secret = u.User
	}
	switch u.Scheme {
	case "https", "http":
		r.Secret = u.User
	case "git":
		r.Scheme = "https" // the git protocol has no encryption, and hosts have dropped it
	case "ssh":
		r.User = u.User.Username()
	default:
		return Repo{}, notAnAddress(address, "only https, http and ssh are spoken")
	}
	r.tidyHost()
	r.cutPath(strings.FieldsFunc(u.Path, func(c rune) bool { return c == '/' }))
	if r.Path == "" || strings.ContainsAny(r.Path[:1], "-:") || strings.ContainsFunc(r.Path, unsafeInPath) ||
		slices.Contains(strings.Split(r.Path, "/"), "..") {
		return Repo{}, notAnAddress(address, "it names no repository")
	}
	if r.Scheme == "ssh" && !r.Known() && !strings.HasPrefix(r.Path, "~") && (!scp || strings.HasPrefix(u.Path, "//")) {
		r.Path = "/" + r.Path
	}
	return r, nil
}

// expand turns every spelling into a URL, and reports the scp-like one.
func expand(s string) (u *url.URL, scp bool, err error) {
	for _, prefix := range []string{"scm:", "git+", "git:git@", "git:http", "git:ssh:", "git:git:"} {
		if len(s) > len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) {
			s = s[4:]
		}
	}
	shorthands := map[string]string{"github": GitHub, "gitlab": GitLab, "bitbucket": Bitbucket, "gist": Gist}
	head, rest, hasColon := strings.Cut(s, ":")
	first, _, _ := strings.Cut(s, "/")
	switch {
	case hasColon && strings.HasPrefix(rest, "//"):
		s = head + "://" + mendColon(rest[2:])
	case hasColon && shorthands[head] != "":
		s = "https://" + shorthands[head] + "/" + rest
	case hasLogin(s):
		s = "https://" + s
	case hasColon && !strings.Contains(head, "/") && len(head) > 1 && (strings.Contains(head, "@") || !startsWithPort(rest)):
		s, scp = "ssh://"+head+"/"+rest, true
	case strings.ContainsAny(first, ".:") && strings.Contains(s, "/"):
		s = "https://" + s
	case strings.Count(s, "/") == 1 && first != "" && first[0] != '@':
		s = "https://" + GitHub + "/" + s
	}
	u, err = url.Parse(s)
	return u, scp, err
}

// hasLogin reports whether s is "user:password@host/path", with no scheme. Read
// as "host:path", its password would be printed and sent as a part of the path.
func hasLogin(s string) bool {
	authority, _, hasPath := strings.Cut(s, "/")
	login, _, hasAt := strings.Cut(authority, "@")
	return hasPath && hasAt && strings.Contains(login, ":")
}

// mendColon reads "git@host:owner/name" after a scheme, a slip that many
// manifests hold.
func mendColon(s string) string {
	authority, _, _ := strings.Cut(s, "/")
	colon := strings.LastIndexByte(authority, ':')
	if colon <= strings.LastIndexAny(authority, "@]") || startsWithPort(s[colon+1:]) {
		return s
	}
	return s[:colon] + "/" + s[colon+1:]
}

func startsWithPort(s string) bool {
	port, _, _ := strings.Cut(s, "/")
	return port != "" && strings.Trim(port, "0123456789") == ""
}

func plainHost(host string) bool {
	return host != "" && host[0] != '-' && host[0] != '.' && !strings.ContainsFunc(host, func(c rune) bool {
		return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(".-_:", c)
	})
}

func unsafeInPath(c rune) bool {
	return unicode.IsControl(c) || c == unicode.ReplacementChar || strings.ContainsRune(`\'"$`+"`{}", c)
}

// fragmentRef reads npm's "#ref", but not an anchor in a page.
func fragmentRef(u *url.URL) string {
	isPage := strings.Contains(u.Path, "/blob/") || strings.Contains(u.Path, "/tree/") || strings.Contains(u.Path, "/src/")
	if isPage || strings.EqualFold(u.Fragment, "readme") || strings.ContainsAny(u.Fragment, "=:") {
		return ""
	}
	return u.Fragment
}

func (r *Repo) tidyHost() {
	defaultPorts := map[string]string{"https": ":443", "http": ":80", "ssh": ":22"}
	r.Host = strings.TrimSuffix(r.Host, defaultPorts[r.Scheme])
	if bare := (Repo{Host: strings.TrimPrefix(r.Host, "www.")}); bare.Known() {
		r.Host = bare.Host
		if r.Scheme == "http" {
			r.Scheme = "https"
		}
	}
}

// cutPath separates the repository from the page of it that was named.
func (r *Repo) cutPath(parts []string) {
	end := len(parts)
	switch dash := slices.Index(parts, "-"); {
	case r.Host == GitHub || r.Host == Bitbucket:
		end = 2
	case dash > 0:
		end, parts = dash, slices.Delete(parts, dash, dash+1)
	case len(parts) > 3 && r.Scheme != "ssh":
		if i := slices.IndexFunc(parts[2:len(parts)-1], func(p string) bool { return p == "tree" || p == "blob" }); i >= 0 {
			end = i + 2
		} else if parts[2] == "src" && slices.Contains([]string{"branch", "tag", "commit"}, parts[3]) { // Gitea
			end, parts = 2, slices.Delete(parts, 3, 4)
		}
	}
	if end > len(parts) || r.Host == GitLab && end < 2 {
		return
	}
	r.Path = strings.Join(parts[:end], "/")
	if r.Known() {
		var ref string
		r.Path, ref, _ = strings.Cut(r.Path, "@") // pip's "name.git@ref"
		r.Path, r.Ref = strings.TrimSuffix(r.Path, ".git"), cmp.Or(ref, r.Ref)
	}
	if page := parts[end:]; len(page) > 1 {
		r.readPage(page[0], page[1:])
	}
}

func (r *Repo) readPage(kind string, rest []string) {
	switch kind {
	case "tree", "src", "blob":
		r.Page, r.File = strings.Join(rest, "/"), kind == "blob"
	case "commit", "tags":
		r.Ref = strings.Join(rest, "/")
	case "releases":
		if rest[0] == "tag" {
			r.Ref = strings.Join(rest[1:], "/")
		}
	}
}

func notAnAddress(address, why string) error {
	if at := strings.LastIndexByte(address, '@'); at > 0 && strings.Contains(address[:at], "//") {
		address = address[:strings.Index(address, "//")+2] + address[at+1:] // it may hold a password
	} else if hasLogin(address) {
		address = address[at+1:]
	}
	return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidURL, "%q is not a repository's address: %s", text.Clip(address, 200), why).
		WithHint("Write it as https://host/owner/name, git@host:owner/name or owner/name.")
}
