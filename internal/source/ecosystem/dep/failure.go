package dep

import (
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// DiskError reports a failure to write a package's files.
func DiskError(err error) error {
	return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeDisk, "cannot write a package's files: %w", err).
		WithHint("Check that the cache and the temporary folder are writable and have room.")
}

// NoPackage reports a name that the registry does not know.
func NoPackage(manager, name string) *searchdocs.Error {
	return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeRepoNotFound, "%s knows no package %s", manager, name).
		WithHint("Check the name and the ecosystem, log in if it is private, or give its repository with --url.")
}

// NoVersion reports a requested version that no release satisfies.
func NoVersion(name, requested string, nearest []string) *searchdocs.Error {
	err := searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeVersionNotFound, "%s has no version %s", name, requested)
	if len(nearest) == 0 {
		return err.WithHint("Check the version, or leave it out for the latest.")
	}
	return err.WithHint("The nearest are %s.", strings.Join(nearest, ", ")).WithDetails(searchdocs.Details{Available: nearest})
}

// NoSource reports a release that exists but offers nothing to read.
func NoSource(r Release, why string) *searchdocs.Error {
	return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeFileNotFound, "%s %s %s", r.Name, r.Version, why).
		WithHint("Read it from its repository, with --source git or --url.")
}

// Unreadable reports a manager's reply that cannot be understood, and which
// therefore proves nothing about the package.
func Unreadable(manager, name, why string) error {
	return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeToolFailed, "the reply of %s about %s cannot be read: %s", manager, name, quote(why, "")).
		WithHint("This release of %s may be newer than searchdocs knows. Update searchdocs, or use --source git.", manager)
}

// UnknownRegistry reports settings that choose a registry but cannot be
// followed. No other registry may be asked in its place.
func UnknownRegistry(name, why string) error {
	return searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidInput, "the registry of %s is unknown, so none is asked: %s", name, quote(why, "")).
		WithHint("Repair that setting, install the package, or give its repository with --url.")
}

// symptom is how managers word one kind of failure.
type symptom struct {
	code      searchdocs.Code
	retryable bool
	hint      string
	phrases   []string
}

// symptoms are in order: a manager that cannot reach its registry often goes on
// to say that it found no such package.
func symptoms() []symptom {
	return []symptom{
		{searchdocs.CodeChecksumMismatch, false, "Clear the package manager's cache; if it happens again, do not trust this download.",
			[]string{"eintegrity", "checksum mismatch", "do not match the hashes", "failed to verify the checksum", "checksum validation failed"}},
		{searchdocs.CodeDisk, false, "Free some space, or make the package manager's cache writable.",
			[]string{"enospc", "no space left", "read-only file system", "erofs", "eacces"}},
		{searchdocs.CodeTLS, false, "Give the package manager your certificate authority.",
			[]string{"x509:", "certificate verify failed", "self_signed_cert", "self-signed certificate", "unable_to_verify", "unable_to_get_issuer", "cert_has_expired", "pkix path", "ssl certificate"}},
		{searchdocs.CodeRateLimited, true, "Wait a little and try again.", []string{"e429", "too many requests", "got 429"}},
		{searchdocs.CodeAuthRequired, false, "Log in to the registry with the package manager, then try again.",
			[]string{"e401", "e403", "eneedauth", "unauthorized", "forbidden", "got 401", "got 403", "401 error", "no token found", "token rejected",
				"terminal prompts disabled", "authentication failed", "requires authentication", "credential-provider"}},
		{searchdocs.CodeOffline, false, "The package manager is set to work offline; change that, or use an installed copy.",
			[]string{"enotcached", "goproxy=off", "offline mode", "--offline was specified"}},
		{searchdocs.CodeNetwork, true, "Check the network and the package manager's registry and proxy settings.",
			[]string{"enotfound", "econnrefused", "econnreset", "etimedout", "eai_again", "enetunreach", "connection refused", "connection reset",
				"no such host", "dial tcp", "timed out", "i/o timeout", "could not resolve host", "couldn't resolve host", "name resolution",
				"name or service not known", "unknown host", "network is unreachable", "newconnectionerror", "couldn't connect", "could not connect",
				"unable to load the service index", "bad gateway", "service unavailable", "internal server error", "gateway timeout",
				"e500", "e502", "e503", "e504", "got 50", "too many 50"}},
	}
}

// trouble sorts what a failed manager said into a failure that has nothing to
// do with the package asked for. It returns nil if it sees none.
func trouble(manager, name, said string) error {
	// The name is left out so that a package called "forbidden" is no symptom.
	lower := strings.ReplaceAll(strings.ToLower(said), strings.ToLower(name), "")
	for _, s := range symptoms() {
		for _, phrase := range s.phrases {
			if hasWord(lower, phrase) {
				err := searchdocs.Errorf(searchdocs.TypeDiscovery, s.code, "%s could not get %s: %s", manager, name, quote(said, phrase)).
					WithHint("%s", s.hint)
				err.Retryable = s.retryable
				return err
			}
		}
	}
	return nil
}

// Failure is the error for a failed manager: its trouble, or missing if it
// said one of the phrases, or else its own words.
func Failure(manager, name, said string, missing error, phrases ...string) error {
	if err := trouble(manager, name, said); err != nil {
		return err
	}
	if lower := strings.ToLower(said); slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(lower, p) }) {
		return missing
	}
	return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeToolFailed, "%s failed on %s: %s", manager, name, quote(said, "error")).
		WithHint("Check that %s works by hand, or use --source git.", manager)
}

// hasWord looks for phrase at the start of a word, and so not inside a hash.
func hasWord(s, phrase string) bool {
	for from := 0; ; from++ {
		i := strings.Index(s[from:], phrase)
		if i < 0 {
			return false
		}
		if from += i; from == 0 || !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789", rune(s[from-1])) {
			return true
		}
	}
}

// quote returns the line that holds phrase, or the last, without any password.
func quote(said, phrase string) string {
	const longest = 400
	lines := strings.Split(strings.TrimSpace(said), "\n")
	line := lines[len(lines)-1]
	if i := slices.IndexFunc(lines, func(l string) bool { return strings.Contains(strings.ToLower(l), phrase) }); i >= 0 {
		line = lines[i]
	}
	return text.Inert(text.Clip(WithoutPasswords(strings.TrimSpace(line)), longest))
}

var login = text.Pattern(`://[^/\s]*@`)

// WithoutPasswords drops the user and password from every URL in s.
func WithoutPasswords(s string) string { return login().ReplaceAllString(s, "://") }
