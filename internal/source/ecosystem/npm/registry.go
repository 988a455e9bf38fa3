package npm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/archive"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// published is what `npm view` prints of one version.
type published struct {
	packageJSON
	Deprecated string `json:"deprecated"`
	Dist       struct {
		Integrity string `json:"integrity"`
		Shasum    string `json:"shasum"`
	} `json:"dist"`
	Versions json.RawMessage   `json:"versions"`
	Tags     map[string]string `json:"dist-tags"`
}

func (p published) release() dep.Release {
	const longest = 300
	r := p.packageJSON.release()
	r.Described, r.Digest = true, p.Dist.Integrity
	if r.Digest == "" && p.Dist.Shasum != "" {
		r.Digest = "sha1-" + p.Dist.Shasum
	}
	if p.Deprecated != "" {
		r.Warnings = []string{fmt.Sprintf("%s %s is deprecated: %s", p.Name, p.Version, text.Inert(text.Clip(p.Deprecated, longest)))}
	}
	return r
}

// run calls npm about name@selector, and returns what it printed as a list.
func run[T any](ctx context.Context, c *dep.Client, command, name, selector string, more ...string) ([]T, error) {
	if isTarball(selector) {
		return nil, dep.NoVersion(name, selector, nil)
	}
	// With a manifest here, npm looks no higher for a project and its settings.
	if err := c.Write(manifestName, "{}"); err != nil {
		return nil, err
	}
	if err := c.Write(".npmrc", registrySettings(c.Project)); err != nil {
		return nil, err
	}
	flags := []string{"--json", "--ignore-scripts", "--no-update-notifier", "--workspaces=false", "--loglevel=error", "--fetch-retries=0"}
	out, err := c.Run(ctx, nil, "npm", slices.Concat([]string{command}, flags, []string{name + "@" + selector}, more)...)
	if err != nil {
		return nil, err
	}
	if out.ExitCode != 0 {
		said := out.Stderr + string(out.Stdout)
		if strings.Contains(said, "ETARGET") || strings.Contains(said, "No match found for version") {
			return nil, dep.NoVersion(name, selector, nil)
		}
		return nil, dep.Failure("npm", name, said, dep.NoPackage("npm", name), "e404", "enoversions")
	}
	list, err := oneOrMany[T](out.Stdout)
	if err != nil {
		return nil, dep.Failure("npm", name, "its output is not JSON: "+err.Error(), nil)
	}
	if len(list) == 0 {
		return nil, dep.NoVersion(name, selector, nil) // older npm says nothing
	}
	return list, nil
}

// oneOrMany undoes npm's habit of printing a list of one as its only item.
func oneOrMany[T any](data []byte) ([]T, error) {
	if data = bytes.TrimSpace(data); !bytes.HasPrefix(data, []byte("[")) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return dep.JSON[[]T](data)
}

// view returns the versions that selector matches, in one process.
func view(ctx context.Context, c *dep.Client, name, selector string, more ...string) ([]published, error) {
	fields := []string{"name", "version", "repository", "homepage", "bugs", "gitHead", "deprecated", "dist"}
	return run[published](ctx, c, "view", name, selector, append(fields, more...)...)
}

// overview returns the listing, and the latest release, which comes with it.
func overview(ctx context.Context, c *dep.Client, name string) (dep.Listing, published, error) {
	found, err := view(ctx, c, name, "latest", "versions", "dist-tags")
	if searchdocs.HasCode(err, searchdocs.CodeVersionNotFound) {
		found, err = view(ctx, c, name, "*", "versions", "dist-tags") // some private registries set no tag
	}
	if err != nil {
		return dep.Listing{}, published{}, err
	}
	all, _ := oneOrMany[string](found[0].Versions)
	return dep.Listing{Name: name, Versions: all, Tags: found[0].Tags}, found[0], nil
}

func versions(ctx context.Context, c *dep.Client, name, _ string) (dep.Listing, error) {
	listing, _, err := overview(ctx, c, name)
	return listing, err
}

// lookup gets the version and its metadata together, as npm is slow to start.
func lookup(ctx context.Context, c *dep.Client, name, wish string) (dep.Release, bool, error) {
	selector, narrow := selectorFor(wish)
	if !narrow {
		listing, latest, err := overview(ctx, c, name)
		chosen, ok := listing.Choose(scheme(), wish)
		if ok && chosen == latest.Version {
			return latest.release(), true, nil
		}
		if err == nil && !ok {
			err = listing.Lacks(scheme(), wish)
		}
		return dep.Release{Name: name, Version: chosen}, ok, err
	}
	found, err := view(ctx, c, name, selector)
	if err != nil && !searchdocs.HasCode(err, searchdocs.CodeVersionNotFound) {
		return dep.Release{}, false, err
	}
	offered := make([]string, len(found))
	for i, p := range found {
		offered[i] = p.Version
	}
	if best, ok := scheme().Best(wish, offered); ok {
		return found[slices.Index(offered, best)].release(), true, nil
	}
	return dep.Release{}, false, nil
}

// selectorFor returns an exact version, or the one major version that a simple
// range stays within. The wish itself never reaches npm, which would take many
// a text for a path or a repository.
func selectorFor(wish string) (string, bool) {
	if exact, ok := scheme().Exact(wish); ok {
		return exact, true
	}
	major, _, _ := strings.Cut(strings.TrimLeft(wish, "^~=vV"), ".")
	return major, major != "" && strings.Trim(major, "0123456789") == "" && !strings.ContainsAny(wish, " |,-")
}

func describe(ctx context.Context, c *dep.Client, r dep.Release) (dep.Release, error) {
	found, err := view(ctx, c, r.Name, r.Version)
	if err != nil {
		return dep.Release{}, err
	}
	return found[0].release(), nil
}

func download(ctx context.Context, c *dep.Client, r dep.Release, dir string) (dep.Release, error) {
	type packed struct {
		Version   string `json:"version"`
		Integrity string `json:"integrity"`
	}
	printed, err := run[packed](ctx, c, "pack", r.Name, r.Version)
	if err != nil {
		return dep.Release{}, err
	}
	// Some versions of npm print a file name that is not the one they wrote.
	tarballs := disk.Match(c.Scratch, "*.tgz")
	if len(tarballs) != 1 {
		return dep.Release{}, dep.Failure("npm", r.Name, "it wrote no tarball", nil)
	}
	for _, checksum := range dep.NonEmpty(r.Digest, printed[0].Integrity) {
		if err := archive.Verify(tarballs[0], checksum); err != nil {
			return dep.Release{}, err
		}
	}
	if err := archive.Untar(tarballs[0], dir); err != nil {
		return dep.Release{}, err
	}
	manifest, _ := dep.Load(&dep.Folder{}, filepath.Join(dir, manifestName), dep.JSON[packageJSON])
	found := manifest.release()
	found.Name, found.Version, found.Digest = r.Name, printed[0].Version, printed[0].Integrity
	return found, nil
}
