package golang

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/archive"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/version"
)

// listed is what `go list -m` and `go mod download` print of a module.
type listed struct {
	Path, Version string
	Versions      []string
	Retracted     []string
	Origin        origin
	Time          string
	Zip, Sum      string
	// Error is an object from the one and a string from the other.
	Error json.RawMessage
}

// failure is nil if go reported none, and missing if there is no such thing.
func (l listed) failure(name string, missing error) error {
	if l.Error == nil {
		return nil
	}
	var reported struct{ Err string }
	if json.Unmarshal(l.Error, &reported.Err) != nil {
		_ = json.Unmarshal(l.Error, &reported)
	}
	return sortFailure(name, reported.Err, missing)
}

func sortFailure(name, said string, missing error) error {
	// These say "not found" of something other than the module.
	if strings.Contains(said, "executable file not found") || strings.Contains(said, "verifying ") && !strings.Contains(said, "checksum mismatch") {
		return dep.Failure("go", name, said, nil)
	}
	// A proxy's reply that is not JSON is reported as an invalid version.
	if strings.Contains(said, "invalid character") || strings.Contains(said, "unexpected end of JSON") || strings.Contains(said, "invalid response") {
		return dep.Unreadable("go", name, said)
	}
	// A proxy's "not found" quotes whatever went wrong on its own side.
	if strings.Contains(said, "404 Not Found") || strings.Contains(said, "410 Gone") {
		return missing
	}
	return dep.Failure("go", name, said, missing, "not found", "no matching versions", "unknown revision", "invalid version",
		"unrecognized import path", "malformed module path", "no such file", "cannot find the")
}

func (l listed) release() dep.Release {
	const longest = 300
	r := l.Origin.describe(l.Path, l.Version)
	r.Digest, r.Described = l.Sum, true
	if r.Yanked = len(l.Retracted) > 0; r.Yanked {
		r.Warnings = []string{fmt.Sprintf("%s %s is retracted: %s", l.Path, l.Version, text.Inert(text.Clip(l.Retracted[0], longest)))}
	}
	return r
}

func run(ctx context.Context, c *dep.Client, name string, args ...string) ([]listed, error) {
	env, err := environment(ctx, c, name)
	if err != nil {
		return nil, err
	}
	out, err := c.Run(ctx, env, "go", args...)
	if err != nil {
		return nil, err
	}
	var all []listed
	for decoder := json.NewDecoder(bytes.NewReader(out.Stdout)); ; {
		var l listed
		if err := decoder.Decode(&l); errors.Is(err, io.EOF) {
			break
		} else if err != nil || l.Error == nil && (l.Path == "" || l.Version == "") {
			return nil, dep.Unreadable("go", name, "it is not the JSON of a module")
		}
		all = append(all, l)
	}
	if len(all) == 0 && out.ExitCode == 0 {
		return nil, dep.Unreadable("go", name, "it is empty")
	} else if len(all) == 0 {
		return nil, sortFailure(name, out.Stderr, dep.NoPackage("go", name))
	}
	return all, nil
}

// versions lists the longest module that name is, or is a package of. No part of
// a private path is asked of the public proxy.
func versions(ctx context.Context, c *dep.Client, name, requested string) (dep.Listing, error) {
	var refused error
	for prefix := name; validName(prefix) && private(c, prefix) == private(c, name); prefix = path.Dir(prefix) {
		listing, err := listModule(ctx, c, prefix, requested)
		// Some proxies forbid what they do not have, so a refusal is not yet final.
		if searchdocs.HasCode(err, searchdocs.CodeAuthRequired) {
			refused = cmp.Or(refused, err)
		} else if !searchdocs.HasCode(err, searchdocs.CodeRepoNotFound) {
			return listing, err
		} else if _, major, _ := module.SplitPathVersion(prefix); major != "" || c.NoGit && strings.Contains(err.Error(), "from its repository") {
			return listing, err // a missing major version is no package of an earlier one
		}
		if repository, folder := repositoryOf(prefix); repository != "" && folder == "" {
			break
		}
	}
	return dep.Listing{}, cmp.Or[error](refused, dep.NoPackage("go", name))
}

// listModule lists the path of the requested major version, or else modulePath.
func listModule(ctx context.Context, c *dep.Client, modulePath, requested string) (dep.Listing, error) {
	args := []string{"list", "-m", "-e", "-json", "-versions"}
	for _, candidate := range pathsFor(c, modulePath, requested) {
		args = append(args, candidate+"@latest")
	}
	found, err := run(ctx, c, modulePath, args...)
	var listings []dep.Listing
	for _, l := range found {
		if err = l.failure(modulePath, dep.NoPackage("go", modulePath)); err == nil {
			listings = append(listings, dep.Listing{Name: l.Path, Versions: l.Versions, Tags: map[string]string{"latest": l.Version}})
		} else if !searchdocs.HasCode(err, searchdocs.CodeRepoNotFound, searchdocs.CodeAuthRequired) {
			return dep.Listing{}, err
		}
	}
	if len(listings) == 0 {
		return dep.Listing{}, err
	}
	admitting := slices.IndexFunc(listings, func(l dep.Listing) bool { _, ok := l.Choose(scheme(), requested); return ok })
	return listings[max(0, admitting)], nil
}

// pathsFor returns the paths under which the requested major version may be
// published: with its suffix, or as "+incompatible" with none.
func pathsFor(c *dep.Client, modulePath, requested string) []string {
	return slices.DeleteFunc(majorPaths(modulePath, requested), func(other string) bool { return private(c, other) != private(c, modulePath) })
}

func majorPaths(modulePath, requested string) []string {
	base, _, ok := module.SplitPathVersion(modulePath)
	major, _, _ := strings.Cut(strings.TrimLeft(requested, "^~>=vV "), ".")
	switch {
	case !ok || major == "" || strings.Trim(major, "0123456789") != "" || dep.Commit(major) != "":
		return []string{modulePath}
	case strings.HasPrefix(base, "gopkg.in/"):
		return dep.NonEmpty(base+".v"+major, modulePath)
	case major == "0" || major == "1":
		return dep.NonEmpty(base, modulePath)
	}
	return dep.NonEmpty(base+"/v"+major, base, modulePath)
}

// lookup settles what no listing shows: pseudo-versions, retracted versions,
// branches and commits.
func lookup(ctx context.Context, c *dep.Client, name, requested string) (dep.Release, bool, error) {
	query, exact := scheme().Exact(requested)
	if !exact {
		reserved := slices.Contains([]string{"upgrade", "patch", "none"}, requested)
		if version.IsLatest(requested) || scheme().IsRequest(requested) || reserved || !dep.IsWord(requested, ".-") {
			return dep.Release{}, false, nil
		}
		query = requested
	}
	r, err := at(ctx, c, pathsFor(c, name, requested)[0], query)
	if searchdocs.HasCode(err, searchdocs.CodeVersionNotFound) || searchdocs.HasCode(err, searchdocs.CodeAuthRequired) {
		listing, listErr := versions(ctx, c, name, requested)
		if listErr != nil {
			return dep.Release{}, false, listErr
		}
		if r, err = at(ctx, c, listing.Name, query); searchdocs.HasCode(err, searchdocs.CodeAuthRequired) {
			return dep.Release{}, false, nil // it lists the module, so it is the version that it lacks
		}
	}
	if searchdocs.HasCode(err, searchdocs.CodeVersionNotFound) {
		return dep.Release{}, false, nil
	}
	// go answers a tag that is not a valid version with a pseudo-version.
	return r, err == nil && (!exact || scheme().Equal(r.Version, query)), err
}

func at(ctx context.Context, c *dep.Client, modulePath, query string) (dep.Release, error) {
	found, err := run(ctx, c, modulePath, "list", "-m", "-e", "-json", "-retracted", modulePath+"@"+query)
	if err != nil {
		return dep.Release{}, err
	}
	// An error beside a time means only that retractions could not be read.
	if l := found[0]; l.Time == "" && l.Error != nil {
		return dep.Release{}, l.failure(modulePath, dep.NoVersion(modulePath, query, nil))
	}
	return found[0].release(), nil
}

func describe(ctx context.Context, c *dep.Client, r dep.Release) (dep.Release, error) {
	return at(ctx, c, r.Name, r.Version)
}

func download(ctx context.Context, c *dep.Client, r dep.Release, dir string) (dep.Release, error) {
	found, err := run(ctx, c, r.Name, "mod", "download", "-json", r.Name+"@"+r.Version)
	if err != nil {
		return dep.Release{}, err
	}
	// A module that needs a newer toolchain is reported as a failure, but its
	// zip has been fetched and checked.
	l := found[0]
	if l.Zip == "" || l.Sum == "" {
		return dep.Release{}, cmp.Or(l.failure(r.Name, dep.NoVersion(r.Name, r.Version, nil)), dep.Unreadable("go", r.Name, "it names no archive"))
	}
	if sum, err := dirhash.HashZip(l.Zip, dirhash.DefaultHash); err != nil || sum != l.Sum {
		return dep.Release{}, archive.Mismatch(l.Sum)
	}
	return l.release(), archive.Unzip(l.Zip, dir, l.Path+"@"+l.Version+"/")
}
