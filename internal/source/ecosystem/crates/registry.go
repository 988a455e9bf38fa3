package crates

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/archive"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// cargo has no command that lists versions or saves a crate. `cargo info`
// does both on the way, into its cache, which is read here.

// fetched is the crate that `cargo info` downloaded.
type fetched struct {
	name, version string
	crate         string // the archive
	checksum      string
	index         []indexed
	updated       time.Time // when cargo wrote the index
}

// indexed is a line of the registry's index.
type indexed struct {
	Version  string `json:"vers"`
	Checksum string `json:"cksum"`
	Yanked   bool   `json:"yanked"`
}

// info fetches one version of a crate, or with none, whichever cargo prefers.
func info(ctx context.Context, c *dep.Client, name, exact string) (fetched, error) {
	from, started := registryOf(c.Project, c.Getenv, name), time.Now()
	if err := from.check(name); err != nil {
		return fetched{}, err
	}
	if err := c.Write(".cargo/config.toml", from.forScratch()); err != nil {
		return fetched{}, err
	}
	spec, missing := name, dep.NoPackage("cargo", name)
	if exact != "" {
		spec, missing = name+"@"+exact, dep.NoVersion(name, exact, nil)
	}
	env := []string{"CARGO_NET_RETRY=0", "RUSTUP_AUTO_INSTALL=0"}
	out, err := c.Run(ctx, env, "cargo", "info", "--color=never", "--registry="+from.name, spec)
	switch {
	case err != nil:
		return fetched{}, err
	case strings.Contains(out.Stderr, "no such command") || strings.Contains(out.Stderr, "no such subcommand"):
		return fetched{}, searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeToolMissing, "this cargo has no `cargo info`").
			WithHint("Update to Rust 1.82 or later, or use --source git.")
	case out.ExitCode != 0:
		return fetched{}, dep.Failure("cargo", name, out.Stderr, missing, "` in registry")
	}
	// The first word is the name as published, which may swap - and _.
	f := fetched{name: name}
	if words := strings.Fields(string(out.Stdout)); len(words) > 0 && normalize(words[0]) == normalize(name) {
		f.name = words[0]
	}
	for line := range strings.Lines(string(out.Stdout)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "version:" && scheme().Valid(words[1]) {
			f.version = words[1]
		}
	}
	if f.version == "" {
		return fetched{}, dep.Unreadable("cargo", name, "it names no version")
	}
	return f.locate(from, started)
}

// locate finds the crate and its index in cargo's cache, which may hold that name
// and version from several registries.
func (f fetched) locate(from registry, started time.Time) (fetched, error) {
	var found []fetched
	home := cargoHome(from.getenv)
	for _, cache := range registryDirs(home, "cache") {
		f.crate = filepath.Join(cache, f.name+"-"+f.version+".crate")
		index := filepath.Join(home, "registry", "index", filepath.Base(cache), ".cache", indexPath(f.name))
		stat, err := os.Stat(index)
		if err != nil || !disk.Exists(f.crate) || !from.mayOwn(filepath.Base(cache)) {
			continue
		}
		data, _ := os.ReadFile(index)
		f.index, f.updated = parseIndex(data), stat.ModTime()
		if entry, ok := f.entry(f.version); ok && entry.Checksum != "" {
			f.checksum = entry.Checksum
			found = append(found, f)
		}
	}
	if len(found) == 0 {
		return fetched{}, dep.Unreadable("cargo", f.name, "its cache does not hold the crate and its index in the form that it used to")
	}
	slices.SortFunc(found, func(a, b fetched) int { return b.updated.Compare(a.updated) })
	if i := slices.IndexFunc(found, func(f fetched) bool { return f.checksum == from.checksums[f.version] }); i >= 0 {
		return found[i], nil
	}
	if found[0].updated.Before(started) && slices.ContainsFunc(found, func(f fetched) bool { return f.checksum != found[0].checksum }) {
		return fetched{}, searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeToolFailed, "cargo's cache holds different crates called %s %s, and does not say which is from %s", f.name, f.version, from.name).
			WithHint("Lock the project, or set CARGO_HOME to a folder of its own.")
	}
	return found[0], nil
}

func indexPath(name string) string {
	switch name = strings.ToLower(name); len(name) {
	case 1, 2:
		return filepath.Join(fmt.Sprint(len(name)), name)
	case 3:
		return filepath.Join("3", name[:1], name)
	}
	return filepath.Join(name[:2], name[2:4], name)
}

// parseIndex reads a header, then versions and their JSON, all ended by NULs.
func parseIndex(data []byte) []indexed {
	var all []indexed
	for part := range bytes.SplitSeq(data, []byte{0}) {
		if bytes.HasPrefix(part, []byte("{")) {
			if entry, err := dep.JSON[indexed](part); err == nil {
				all = append(all, entry)
			}
		}
	}
	return all
}

func (f fetched) listing() dep.Listing {
	listing := dep.Listing{Name: f.name}
	for _, entry := range f.index {
		if !entry.Yanked {
			listing.Versions = append(listing.Versions, entry.Version)
		}
	}
	return listing
}

func (f fetched) entry(v string) (indexed, bool) {
	i := slices.IndexFunc(f.index, func(entry indexed) bool { return scheme().Equal(entry.Version, v) })
	if i < 0 {
		return indexed{}, false
	}
	return f.index[i], true
}

func versions(ctx context.Context, c *dep.Client, name, _ string) (dep.Listing, error) {
	f, err := info(ctx, c, name, "")
	return f.listing(), err
}

// lookup also finds a yanked release, if the requested version is exactly that.
func lookup(ctx context.Context, c *dep.Client, name, requested string) (dep.Release, bool, error) {
	f, err := info(ctx, c, name, "")
	if err != nil {
		return dep.Release{}, false, err
	}
	if chosen, ok := f.listing().Choose(scheme(), requested); ok {
		return dep.Release{Name: f.name, Version: chosen}, true, nil
	}
	exact, _ := scheme().Exact(requested)
	if entry, ok := f.entry(exact); ok {
		return dep.Release{Name: f.name, Version: entry.Version, Yanked: true, Warnings: []string{fmt.Sprintf("%s %s is yanked", f.name, entry.Version)}}, true, nil
	}
	return dep.Release{}, false, f.listing().Lacks(scheme(), requested)
}

func download(ctx context.Context, c *dep.Client, r dep.Release, dir string) (dep.Release, error) {
	f, err := info(ctx, c, r.Name, r.Version)
	if searchdocs.HasCode(err, searchdocs.CodeVersionNotFound) {
		found, _, lookupErr := lookup(ctx, c, r.Name, r.Version)
		if found.Yanked {
			return dep.Release{}, dep.NoSource(r, "is yanked, and cargo will not download it")
		}
		err = cmp.Or(lookupErr, err)
	}
	if err != nil {
		return dep.Release{}, err
	}
	entry, _ := f.entry(f.version)
	digest := "sha256-" + f.checksum
	if err := archive.Verify(f.crate, digest); err != nil {
		return dep.Release{}, err
	}
	if err := archive.Untar(f.crate, dir); err != nil {
		return dep.Release{}, err
	}
	found := releaseIn(dir)
	found.Name, found.Version, found.Digest, found.Yanked = f.name, f.version, digest, entry.Yanked
	return found, nil
}
