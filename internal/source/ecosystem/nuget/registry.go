package nuget

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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

func dotnet(ctx context.Context, c *dep.Client, args ...string) (proc.Output, error) {
	settings, _ := xml.Marshal(feedSettings(c.Project)) // it was read as XML
	if err := c.Write("nuget.config", string(settings)); err != nil {
		return proc.Output{}, err
	}
	// With a global.json here, dotnet looks no higher for one.
	if err := c.Write("global.json", "{}"); err != nil {
		return proc.Output{}, err
	}
	env := []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_CLI_UI_LANGUAGE=en", "MSBUILDDISABLENODEREUSE=1",
		"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=false"}
	return c.Run(ctx, env, "dotnet", args...)
}

func registries(c *dep.Client, _ string) []string {
	var feeds []string
	for _, feed := range feedSettings(c.Project).All("packageSources", "add") {
		feeds = append(feeds, feed.Attr("value"))
	}
	return feeds
}

// feedSettings returns a nuget.config with the feeds, their credentials and
// their mapping from the project's, the outermost first.
func feedSettings(f *dep.Folder) dep.Node {
	var files []string
	for dir := range disk.Upwards(f.Dir) {
		files = append(files, disk.Match(dir, "nuget.config")...)
	}
	merged := dep.Node{XMLName: xml.Name{Local: "configuration"}}
	for _, name := range []string{"packageSources", "disabledPackageSources", "packageSourceCredentials", "packageSourceMapping"} {
		section := dep.Node{XMLName: xml.Name{Local: name}}
		for _, file := range slices.Backward(files) {
			config, _ := dep.Load(f, file, dep.XML[dep.Node])
			for _, entry := range config.At(name).Children {
				for i, attr := range entry.Attrs {
					if name == "packageSources" && attr.Name.Local == "value" && !strings.Contains(attr.Value, "://") && !strings.Contains(attr.Value, "%") {
						entry.Attrs[i].Value = disk.Join(filepath.Dir(file), attr.Value)
					}
				}
				section.Children = append(section.Children, entry)
			}
		}
		merged.Children = append(merged.Children, section)
	}
	return merged
}

// versions needs the SDK 8.0.200 or later.
func versions(ctx context.Context, c *dep.Client, name, _ string) (dep.Listing, error) {
	type search struct {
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
	found, err := dep.JSON[search](out.Stdout[max(0, bytes.IndexByte(out.Stdout, '{')):])
	if err != nil {
		return dep.Listing{}, dep.Failure("dotnet", name, out.Stderr+string(out.Stdout), nil)
	}
	listing, problems := dep.Listing{Name: name}, found.Problems
	for _, feed := range found.SearchResult {
		problems = append(problems, feed.Problems...)
		for _, p := range feed.Packages {
			if strings.EqualFold(p.ID, name) {
				listing.Name, listing.Versions = p.ID, append(listing.Versions, cmp.Or(p.Version, p.LatestVersion))
			}
		}
	}
	switch listing.Versions = dep.NonEmpty(listing.Versions...); {
	case len(listing.Versions) > 0:
		return listing, nil
	case len(problems) > 0:
		return listing, dep.Failure("dotnet", name, problems[0].Text, nil)
	}
	return listing, dep.NoPackage("dotnet", name)
}

func download(ctx context.Context, c *dep.Client, r dep.Release, dir string) (dep.Release, error) {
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
		if strings.Contains(said, "NU1101") {
			return dep.Release{}, dep.NoPackage("dotnet", r.Name)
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
