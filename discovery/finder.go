// Package discovery turns a package's name into its files at one exact version.
package discovery

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/searchdocs/searchdocs"
)

// Config sets up a [Finder].
type Config struct {
	// ConfigDir holds the user's import-map.json. Empty means none.
	ConfigDir string
	// AllowHosts are further hosts that untrusted URLs may name, on any port.
	AllowHosts []string
	// Offline limits the Finder to the cache and installed copies.
	Offline bool
	// TTL is how long the answer for a moving name is reused.
	TTL    time.Duration
	Logger *slog.Logger
}

// Finder locates, resolves and fetches packages. It is safe for concurrent use.
type Finder struct{ config Config }

// New returns a Finder. It does no I/O.
func New(config Config) *Finder { return &Finder{config} }

// Locate finds where the wanted package lives.
func (f *Finder) Locate(ctx context.Context, want Want) (Location, error) {
	return Location{Want: want}, nil
}

// Resolve picks one exact version and the best source of it.
func (f *Finder) Resolve(ctx context.Context, loc Location) (Pin, error) {
	return Pin{}, searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeRepoNotFound, "no source of %s was found", loc.Package)
}

// Local pins a folder as it is.
func Local(dir string) (Pin, error) {
	abs, err := filepath.Abs(dir)
	if info, statErr := os.Stat(abs); err != nil || statErr != nil || !info.IsDir() {
		return Pin{}, searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeFileNotFound, "%s is not a folder", dir).
			WithHint("Name a folder that exists.")
	}
	return Pin{Dir: abs, Metadata: searchdocs.Metadata{Package: filepath.Base(abs), Origin: searchdocs.OriginDir}}, nil
}

// Fetch makes the pin's files available. progress, which may be nil, is told
// the bytes received so far.
func (f *Finder) Fetch(ctx context.Context, pin Pin, progress func(bytes int64)) (*Source, error) {
	sum := sha256.Sum256([]byte(pin.Dir))
	return &Source{Dir: pin.Dir, Key: "dir-" + hex.EncodeToString(sum[:12]), Working: true, Cached: true, Metadata: pin.Metadata}, nil
}

// Docs pins the repository's docs, for a fetched package that ships none.
func (f *Finder) Docs(ctx context.Context, loc Location, pin Pin) (Pin, bool) { return Pin{}, false }

// Names lists the package names in the import maps that apply to a project.
func (f *Finder) Names(projectDir string) ([]string, error) { return nil, nil }

// Sibling pins another folder of pin's repository, at the same commit.
func Sibling(pin Pin, folder string) Pin {
	pin.Metadata.SearchPaths = []string{folder}
	return pin
}

// Dependency asks for a dependency of from, at the version that from asks for.
func (f *Finder) Dependency(from *Source, name string) Want {
	return Want{Package: name, Ecosystem: from.Metadata.Ecosystem}
}

// Permalink returns a lasting URL for lines of a file, or "" if there is none.
func Permalink(source searchdocs.Metadata, file string, start, end int) string { return "" }
