package discovery

import (
	"errors"
	"slices"

	"github.com/searchdocs/searchdocs"
)

// ErrUnavailable matches an error of [Finder.Fetch] after which another source
// of the same version remains. [Location.Without] leads to it.
var ErrUnavailable = errors.New("this source is unavailable")

// Want says which package is asked for. It needs a Package or a URL.
type Want struct {
	Package   string               `json:"package,omitempty"`
	Ecosystem searchdocs.Ecosystem `json:"ecosystem,omitempty"`
	// Version is a wish: an exact version, a part of one, a range, a dist-tag,
	// or a branch, tag or commit.
	Version string `json:"version,omitempty"`
	// URL names a repository in any common spelling, or a page of one.
	URL string `json:"url,omitempty"`
	// Ref is a tag, branch or commit. It wins over Version.
	Ref string `json:"ref,omitempty"`
	// SearchPaths are the only folders of the repository to fetch.
	SearchPaths []string `json:"searchPaths,omitempty"`
	// ProjectDir is the project whose dependencies decide the version, if any.
	ProjectDir string                `json:"projectDir,omitempty"`
	Source     searchdocs.SourceMode `json:"source,omitempty"`
	// Untrusted says that URL came from a model, a client or a question's text,
	// so that it must pass the host allowlist.
	Untrusted bool `json:"untrusted,omitempty"`
}

// Location is a [Want] with what is known of where the package lives. It is
// plain JSON and holds no secrets.
type Location struct {
	Want
	// Locked is the version that the project uses, if it uses the package.
	Locked string `json:"locked,omitempty"`
	// Dir is a folder of the project that stands for the package: a workspace
	// member or a local dependency.
	Dir string `json:"dir,omitempty"`
	// Folder is where in the repository the package was last seen.
	Folder string `json:"folder,omitempty"`
	// TagPrefix is the start of the package's tags, where it is known.
	TagPrefix string `json:"tagPrefix,omitempty"`
	// Hinted says that URL is a hint, which the manifest there must confirm.
	Hinted bool `json:"hinted,omitempty"`
	// Tried lists where Locate looked, in order.
	Tried []string `json:"tried,omitempty"`
	// Settled is the version that an earlier pin chose. No other may be served.
	Settled     string                 `json:"settled,omitempty"`
	SettledFrom searchdocs.VersionFrom `json:"settledFrom,omitempty"`
	// Failed lists the sources of that version that could not be had, and Thin
	// those that hold only build output.
	Failed   []searchdocs.Origin `json:"failed,omitempty"`
	Thin     []searchdocs.Origin `json:"thin,omitempty"`
	Warnings []string            `json:"warnings,omitempty"`
}

// Without returns l less the source of pin, whose Fetch failed with err.
// Resolving the result gives the next source of the same version.
func (l Location) Without(pin Pin, err error) Location {
	l.Settled, l.SettledFrom = pin.Metadata.Version, pin.Metadata.VersionFrom
	l.Failed = append(slices.Clip(l.Failed), pin.Metadata.Origin)
	return l
}

// Pin names one exact source. It is plain JSON, holds no secrets, and is all
// that [Finder.Fetch] needs, in any process.
type Pin struct {
	Metadata searchdocs.Metadata `json:"metadata"`
	Warnings []string            `json:"warnings,omitempty"`
	// Dir is the folder of an installed copy or a local source.
	Dir string `json:"dir,omitempty"`
	// ProjectDir is the project whose registry settings apply.
	ProjectDir string `json:"projectDir,omitempty"`
	// Untrusted says that the repository must pass the host allowlist.
	Untrusted bool `json:"untrusted,omitempty"`
	// Fallback says that another source of the same version remains.
	Fallback bool `json:"fallback,omitempty"`
}

// Source is a fetched source: a folder of plain files. Close it when done.
type Source struct {
	// Dir is the folder. Paths inside it are those of the repository or package.
	Dir string
	// Key names the content, or for a working folder its place, in characters
	// that are safe in a file name.
	Key string
	// Working says that the files may change.
	Working bool
	// Cached says that nothing had to be fetched.
	Cached   bool
	Metadata searchdocs.Metadata
	// Warnings are those of the pin, and any that fetching added.
	Warnings []string

	release func() error
}

// Close lets the cache evict the source again.
func (s *Source) Close() error {
	if s.release == nil {
		return nil
	}
	return s.release()
}
