package nuget

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/proc"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/archive"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// fetchProject only downloads: unlike a PackageReference, a PackageDownload
// brings no dependencies, and none of its build files are imported.
const fetchProject = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>netstandard2.0</TargetFramework>
    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup><PackageDownload Include="%s" Version="[%s]" /></ItemGroup>
</Project>
`

// inTurn runs ask with each of a package's sets of feeds, for as long as they lack what is wanted.
func inTurn(c *dep.Client, name string, ask func() (lacking bool, err error)) error {
	feeds := feedsFor(c, name)
	if feeds.problem != "" {
		return dep.UnknownRegistry(name, feeds.problem)
	}
	var err error
	for _, config := range feeds.stages() {
		if err = c.Write("nuget.config", config); err != nil {
			return err
		}
		var lacking bool
		if lacking, err = ask(); !lacking {
			break
		}
	}
	return err
}

func dotnet(ctx context.Context, c *dep.Client, args ...string) (proc.Output, error) {
	// With a global.json here, dotnet looks no higher for one.
	if err := c.Write("global.json", "{}"); err != nil {
		return proc.Output{}, err
	}
	env := []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_CLI_UI_LANGUAGE=en", "MSBUILDDISABLENODEREUSE=1",
		"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=false"}
	return c.Run(ctx, env, "dotnet", args...)
}

// versions goes beyond the project's own feeds only if they have no stable release,
// as a feed of nightly builds has none, or lack the very version that is asked for.
func versions(ctx context.Context, c *dep.Client, name, wanted string) (listing dep.Listing, err error) {
	err = inTurn(c, name, func() (bool, error) {
		listing, err = search(ctx, c, name)
		if _, isExact := scheme().Exact(wanted); !isExact {
			wanted = ""
		}
		_, has := scheme().Best(wanted, listing.Versions)
		return searchdocs.HasCode(err, searchdocs.CodeRepoNotFound) || err == nil && !has, err
	})
	return listing, err
}

// search needs the SDK 8.0.200 or later.
func search(ctx context.Context, c *dep.Client, name string) (dep.Listing, error) {
	type reply struct {
		Problems     []struct{ Text string }
		SearchResult []struct {
			Problems []struct{ Text string }
			Packages []struct{ ID, Version, LatestVersion string }
		}
	}
	out, err := dotnet(ctx, c, "package", "search", name, "--exact-match", "--prerelease", "--format", "json")
	if err != nil {
		return dep.Listing{}, err
	}
	found, err := dep.JSON[reply](out.Stdout[max(0, bytes.IndexByte(out.Stdout, '{')):])
	if unreadable := err != nil || len(found.SearchResult)+len(found.Problems) == 0; unreadable && out.ExitCode != 0 {
		return dep.Listing{}, dep.Failure("dotnet", name, out.Stderr+string(out.Stdout), nil)
	} else if unreadable {
		return dep.Listing{}, dep.Unreadable("dotnet", name, "it holds no search result")
	}
	listing, problems := dep.Listing{Name: name}, found.Problems
	for _, feed := range found.SearchResult {
		problems = append(problems, feed.Problems...)
		if feed.Packages == nil && len(problems) == 0 {
			return dep.Listing{}, dep.Unreadable("dotnet", name, "a feed's result has no list of packages")
		}
		for _, p := range feed.Packages {
			if p.ID == "" || cmp.Or(p.Version, p.LatestVersion) == "" {
				return dep.Listing{}, dep.Unreadable("dotnet", name, "a package in it has no id or no version")
			}
			if strings.EqualFold(p.ID, name) {
				listing.Name, listing.Versions = p.ID, append(listing.Versions, cmp.Or(p.Version, p.LatestVersion))
			}
		}
	}
	switch listing.Versions = dep.NonEmpty(listing.Versions...); {
	case len(problems) > 0: // the feed that failed may be the one with the project's package
		return dep.Listing{}, dep.Failure("dotnet", name, problems[0].Text, nil)
	case len(listing.Versions) > 0:
		return listing, nil
	}
	return listing, dep.NoPackage("dotnet", name)
}

func download(ctx context.Context, c *dep.Client, r dep.Release, dir string) (found dep.Release, err error) {
	err = inTurn(c, r.Name, func() (bool, error) {
		found, err = restore(ctx, c, r, dir)
		return searchdocs.HasCode(err, searchdocs.CodeRepoNotFound, searchdocs.CodeVersionNotFound), err
	})
	return found, err
}

func restore(ctx context.Context, c *dep.Client, r dep.Release, dir string) (dep.Release, error) {
	if err := c.Write("fetch.csproj", fmt.Sprintf(fetchProject, r.Name, r.Version)); err != nil {
		return dep.Release{}, err
	}
	packages := filepath.Join(c.Scratch, "packages")
	out, err := dotnet(ctx, c, "restore", "fetch.csproj", "--packages", packages, "-noAutoResponse",
		"-p:ImportDirectoryBuildProps=false", "-p:ImportDirectoryBuildTargets=false", "-p:ImportDirectoryPackagesProps=false")
	if err != nil {
		return dep.Release{}, err
	}
	folder, _ := restored(packages, r.Name, r.Version)
	files := disk.Match(folder, "*.nupkg")
	if said := string(out.Stdout) + out.Stderr; len(files) != 1 {
		if strings.Contains(said, "NU1101") && !strings.Contains(said, "NU1301") {
			return dep.Release{}, dep.NoPackage("dotnet", r.Name)
		}
		if out.ExitCode == 0 {
			return dep.Release{}, dep.Unreadable("dotnet", r.Name, "it reported a restore, but left no package")
		}
		return dep.Release{}, dep.Failure("dotnet", r.Name, said, dep.NoVersion(r.Name, r.Version, nil), "nu1102", "nu1103")
	}
	if err := archive.Unzip(files[0], dir, ""); err != nil {
		return dep.Release{}, err
	}
	found := releaseIn(dir)
	found.Digest, err = archive.Digest(files[0])
	return found, err
}
