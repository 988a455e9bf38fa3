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
	index         []indexed
}

// indexed is a line of the registry's index.
type indexed struct {
	Version  string `json:"vers"`
	Checksum string `json:"cksum"`
	Yanked   bool   `json:"yanked"`
}

// info fetches one version of a crate, or with none, whichever cargo prefers.
func info(ctx context.Context, c *dep.Client, name, exact string) (fetched, error) {
	if err := c.Write(".cargo/config.toml", registrySettings(c.Project)); err != nil {
		return fetched{}, err
	}
	spec, missing := name, dep.NoPackage("cargo", name)
	if exact != "" {
		spec, missing = name+"@"+exact, dep.NoVersion(name, exact, nil)
	}
	env := []string{"CARGO_NET_RETRY=0", "RUSTUP_AUTO_INSTALL=0"}
	out, err := c.Run(ctx, env, "cargo", "info", "--color=never", "--registry="+registryOf(c.Project, name), spec)
	switch {
	case err != nil:
		return fetched{}, err
	case strings.Contains(out.Stderr, "no such command") || strings.Contains(out.Stderr, "no such subcommand"):
		return fetched{}, searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeToolMissing, "this cargo has no `cargo info`").
			WithHint("Update to Rust 1.82 or later, or use --source git.")
	case out.ExitCode != 0:
		return fetched{}, dep.Failure("cargo", name, out.Stderr, missing, "could not find `")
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
	if f.locate(cmp.Or(c.Getenv("CARGO_HOME"), disk.Home("", ".cargo"))); f.crate == "" {
		return fetched{}, dep.Failure("cargo", name, "its cache does not hold the crate where it used to", nil)
	}
	return f, nil
}

// locate finds the crate and its index, in the registry that was updated last.
func (f *fetched) locate(home string) {
	var newest time.Time
	for _, cache := range registryDirs(home, "cache") {
		crate := filepath.Join(cache, f.name+"-"+f.version+".crate")
		index := filepath.Join(home, "registry", "index", filepath.Base(cache), ".cache", indexPath(f.name))
		if stat, err := os.Stat(index); err == nil && disk.Exists(crate) && stat.ModTime().After(newest) {
			data, _ := os.ReadFile(index)
			newest, f.crate, f.index = stat.ModTime(), crate, parseIndex(data)
		}
	}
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

// lookup also finds a yanked release, if the wish is exactly that.
func lookup(ctx context.Context, c *dep.Client, name, wish string) (dep.Release, bool, error) {
	f, err := info(ctx, c, name, "")
	if err != nil {
		return dep.Release{}, false, err
	}
	if chosen, ok := f.listing().Choose(scheme(), wish); ok {
		return dep.Release{Name: f.name, Version: chosen}, true, nil
	}
	exact, _ := scheme().Exact(wish)
	if entry, ok := f.entry(exact); ok {
		return dep.Release{Name: f.name, Version: entry.Version, Yanked: true, Warnings: []string{fmt.Sprintf("%s %s is yanked", f.name, entry.Version)}}, true, nil
	}
	return dep.Release{}, false, f.listing().Lacks(scheme(), wish)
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
	digest := "sha256-" + entry.Checksum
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
