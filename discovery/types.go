package discovery

import (
	"errors"
	"fmt"
	"slices"

	"github.com/searchdocs/searchdocs"
)

// ErrUnavailable matches an error of [Finder.Fetch] after which another source
// of the same version remains. [Location.Without] leads to it.
var ErrUnavailable = errors.New("this source is unavailable")

// errThin is the cause when a copy is passed over for holding no real source.
var errThin = errors.New("it holds only build output")

// Want says which package is asked for. It needs a Package or a URL.
type Want struct {
	Package   string               `json:"package,omitempty"`
	Ecosystem searchdocs.Ecosystem `json:"ecosystem,omitempty"`
	// Version is a wish: an exact version, a part of one, a range, a dist-tag,
	// or a branch, tag or commit.
	Version string `json:"version,omitempty"`
	// TypesOf is the version that an @types package is to describe. Version wins over it.
	TypesOf string `json:"typesOf,omitempty"`
	// URL names a repository in any common spelling, a page of one, or a clone
	// on this machine.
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

// Location is a [Want] with what is known of where the package lives. Its Want
// alone is enough for [Finder.Resolve], if that has a URL or an Ecosystem. It is
// plain JSON and holds no secrets.
type Location struct {
	Want
	// Locked is the version that the project uses, and Declared the range that
	// it asks for.
	Locked   string `json:"locked,omitempty"`
	Declared string `json:"declared,omitempty"`
	// Inner is the folder of the Go package that was asked for, in the module Package.
	Inner string `json:"inner,omitempty"`
	// Dir, Fork and Unpublished say that the project takes the package from a
	// folder, a repository or an archive, and not from a registry.
	Dir         string     `json:"dir,omitempty"`
	Fork        Repository `json:"fork,omitzero"`
	Unpublished bool       `json:"unpublished,omitempty"`
	// Installed is the copy of the locked version that is on this machine.
	Installed Installed `json:"installed,omitzero"`
	// Repository is from the import map, the catalog or a confirmed guess.
	Repository Repository `json:"repository,omitzero"`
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
	l.Package, l.Settled, l.SettledFrom = pin.Metadata.Package, pin.Metadata.Version, pin.Metadata.VersionFrom
	l.Inner = pin.Inner
	if errors.Is(err, errThin) {
		l.Thin = append(slices.Clip(l.Thin), pin.Metadata.Origin)
		l.Warnings = pin.Warnings
		return l
	}
	l.Failed = append(slices.Clip(l.Failed), pin.Metadata.Origin)
	return l.warn("the %s source of %s could not be used: %v", pin.Metadata.Origin, pin.Metadata.Label(), err)
}

func (l Location) warn(format string, args ...any) Location {
	l.Warnings = append(slices.Clip(l.Warnings), fmt.Sprintf(format, args...))
	return l
}

// Repository is what is known of a package's repository before it is read.
type Repository struct {
	URL string `json:"url"`
	// Folder and TagPrefix are hints, which the repository has to confirm.
	Folder    string `json:"folder,omitempty"`
	TagPrefix string `json:"tagPrefix,omitempty"`
	// Ref is used when the request names no version.
	Ref string `json:"ref,omitempty"`
	// SearchPath is the folder to read at any commit that has it.
	SearchPath string `json:"searchPath,omitempty"`
	// Single says that the repository is this package alone.
	Single bool `json:"single,omitempty"`
	// Named says that a person chose this repository, so that it is the only
	// source under auto. Trusted says that the person is the user.
	Named   bool `json:"named,omitempty"`
	Trusted bool `json:"trusted,omitempty"`
	// Guessed says that only its address and its manifest speak for it.
	Guessed bool `json:"guessed,omitempty"`
	// Unclaimed says that it may hold a namesake of the published package.
	Unclaimed bool `json:"unclaimed,omitempty"`
}

// Installed is a package's copy on this machine.
type Installed struct {
	Dir string `json:"dir,omitempty"`
	// Paths, if set, are the only parts of Dir that are the package's.
	Paths []string `json:"paths,omitempty"`
	// Archive is a source jar, in place of Dir.
	Archive string `json:"archive,omitempty"`
	// Thin says that it holds only build output.
	Thin bool `json:"thin,omitempty"`
	// Stamp changes when its files do.
	Stamp string `json:"stamp"`
	// Repository is the address in its manifest.
	Repository string `json:"repository,omitempty"`
}

// Pin names one exact source. It is plain JSON, holds no secrets, and is all
// that [Finder.Fetch] needs, in any process.
type Pin struct {
	Metadata searchdocs.Metadata `json:"metadata"`
	Warnings []string            `json:"warnings,omitempty"`
	// Dir is the folder of a local source.
	Dir string `json:"dir,omitempty"`
	// Inner is the folder of the Go package that was asked for, which the module should hold.
	Inner string `json:"inner,omitempty"`
	// Installed is where an installed copy was found. If it has gone and
	// Published is set, the same version is downloaded.
	Installed Installed `json:"installed,omitzero"`
	Published bool      `json:"published,omitempty"`
	// ProjectDir is the project whose registry settings apply, and Digest the
	// checksum of the published package, where the registry tells it.
	ProjectDir string `json:"projectDir,omitempty"`
	Digest     string `json:"digest,omitempty"`
	// NoGit keeps the package manager from turning to a git host.
	NoGit bool `json:"noGit,omitempty"`
	// Docs are further folders of the repository, whose prose is fetched too.
	// With DocsOnly nothing else is.
	Docs     []string `json:"docs,omitempty"`
	DocsOnly bool     `json:"docsOnly,omitempty"`
	// Untrusted says that the repository must pass the host allowlist.
	Untrusted bool `json:"untrusted,omitempty"`
	// Fallback says that another source of the same version remains, and
	// NeedsSource that one is to be tried if this is only build output.
	Fallback    bool `json:"fallback,omitempty"`
	NeedsSource bool `json:"needsSource,omitempty"`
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

	trusted bool // the user chose its repository
	release func() error
}

// Close lets the cache evict the source again.
func (s *Source) Close() error {
	if s.release == nil {
		return nil
	}
	return s.release()
}
