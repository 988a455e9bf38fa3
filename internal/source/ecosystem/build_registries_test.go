package ecosystem_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// feedCase is a project in the folder "app", and where it looks for a package
// that no registry has.
type feedCase struct {
	name  string
	files testkit.Files
	env   []string
	// want has the registries of each run of the manager, or the error that prevents any.
	want string
}

// run passes each run's record to asked, which names the registries in it.
func (c feedCase) run(t *testing.T, kind searchdocs.Ecosystem, name, manager string, absent reply, asked func(record string) []string) {
	t.Run(c.name, func(t *testing.T) {
		root := isolate(t)
		writeAll(t, root, c.files)
		calls := standIn(t, manager, absent)
		_, err := ecosystem.Registry{ProjectDir: filepath.Join(root, "app"), Env: c.env}.Versions(t.Context(), kind, name)
		var runs []string
		for _, record := range strings.Split(calls(), "$ ")[1:] {
			runs = append(runs, strings.Join(asked(record), " "))
		}
		if !searchdocs.HasCode(err, searchdocs.CodeRepoNotFound) {
			runs = append(runs, outcome(ecosystem.Release{}, err))
		}
		if got := strings.Join(runs, ", "); got != c.want {
			t.Errorf("got %q (%v), want %q\n%s", got, err, c.want, calls())
		}
	})
}

func captured(pattern, s string) []string {
	var all []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(s, -1) {
		all = append(all, match[1])
	}
	return all
}

const mvnLacksIt = "[ERROR] Failed to execute goal: Couldn't download artifact: Could not find artifact\n"

func pomRepository(id, url string) string {
	return "<repositories><repository><id>" + id + "</id><url>" + url + "</url></repository></repositories>"
}

func TestMavenAndGradleRepositories(t *testing.T) {
	const at = "https://registry.example/"
	const parent = "<parent><groupId>org.acme</groupId><artifactId>top</artifactId><version>1</version></parent>"
	const own = "maven { url = uri('" + at + "own') }\n"
	gradle := func(repositories string) testkit.Files {
		return testkit.Files{"app/build.gradle": "repositories {\n" + repositories + "\n}"}
	}
	inSettings := func(mode string) testkit.Files {
		files := gradle("mavenCentral()")
		files["settings.gradle"] = "dependencyResolutionManagement {\n" + mode + "\nrepositories { " + own + " } }"
		return files
	}
	for _, c := range []feedCase{
		{name: "the POM's, then central", files: testkit.Files{"app/pom.xml": pomOf(pomRepository("a", at+"own"))}, want: "own, central"},
		{name: "central redefined", files: testkit.Files{"app/pom.xml": pomOf(pomRepository("central", at+"own"))}, want: "own"},
		{name: "a downloaded parent's", files: testkit.Files{"app/pom.xml": pomOf(parent), publishedPOM("top", "1"): pomOf(pomRepository("central", at+"own"))}, want: "own"},
		{name: "a parent that cannot be had", files: testkit.Files{"app/pom.xml": pomOf(parent)}, want: "central, INVALID_INPUT"},
		{name: "a profile's", want: "own", files: testkit.Files{
			"app/pom.xml": pomOf("<profiles>", pomProfile("p", "", pomRepository("central", at+"own")), "</profiles>"), "app/.mvn/maven.config": "-Pp"}},
		{name: "an address from the environment", files: testkit.Files{"app/pom.xml": pomOf(pomRepository("central", "${env.REPO}"))}, env: []string{"REPO=" + at + "own"}, want: "own"},
		{name: "an address that is not set", files: testkit.Files{"app/pom.xml": pomOf(pomRepository("a", "${repo}"))}, want: "INVALID_INPUT"},
		{name: "a protocol that takes an extension", files: testkit.Files{"app/pom.xml": pomOf(pomRepository("a", "s3://bucket"))}, want: "INVALID_INPUT"},
		{name: "a damaged POM", files: testkit.Files{"app/pom.xml": "<project>"}, want: "INVALID_INPUT"},
		{name: "a mirror in the project's settings", want: "mirror login", files: testkit.Files{
			"app/pom.xml": pomOf(pomRepository("a", at+"own")), "app/.mvn/maven.config": "--settings=.mvn/s.xml",
			"app/.mvn/s.xml": "<settings><servers><server><id>m</id><password>login</password></server></servers>" +
				"<mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>" + at + "mirror</url></mirror></mirrors></settings>"}},

		{name: "Gradle's own alone", files: gradle(own), want: "own"},
		{name: "Gradle's in order", files: gradle(own + `maven("` + at + `next")` + "\nmavenCentral()"), want: "own, next, central"},
		{name: "exclusive content", files: gradle("mavenCentral()\nexclusiveContent {\nforRepository { " + own + " }\nfilter { includeGroupByRegex 'org\\\\.acme.*' } }"), want: "own"},
		{name: "content for another group", files: gradle("maven { url '" + at + "own'\ncontent { includeGroup 'org.other' } }\nmavenCentral()"), want: "central"},
		{name: "content that central excludes", files: gradle("mavenCentral { content { excludeGroupAndSubgroups('org') } }\n" + own), want: "own"},
		{name: "a login", files: gradle("maven {\nurl = repoUrl\ncredentials { password = findProperty('p') ?: System.getenv('P') } }"),
			env: []string{"P=login", "ORG_GRADLE_PROJECT_repoUrl=" + at + "own"}, want: "own login"},
		{name: "a computed address", files: gradle("maven { url = pick() }\nmavenCentral()"), want: "INVALID_INPUT"},
		{name: "the project's hide the settings'", files: inSettings(""), want: "central"},
		{name: "the settings' are preferred", files: inSettings("repositoriesMode.set(RepositoriesMode.PREFER_SETTINGS)"), want: "own"},
		{name: "an init script's", files: testkit.Files{"app/build.gradle": "", "home/.gradle/init.gradle": "allprojects { repositories { " + own + " } }"}, want: "own"},
		{name: "not those to publish to", files: testkit.Files{"app/build.gradle": "publishing { repositories { " + own + " } }"}, want: "central"},
	} {
		c.run(t, searchdocs.Maven, "org.acme:kit", "mvn", reply{Stdout: mvnLacksIt, Exit: 1}, func(record string) []string {
			asked := captured(`(?:registry.example/|<password>)(\w+)`, record)
			if !strings.Contains(record, "<id>central</id>") {
				asked = append(asked, "central")
			}
			if strings.Contains(record, "<mirror>") {
				asked = append(asked, "mvn would take its plugin from the project's mirror")
			}
			return asked
		})
	}
}

func TestNuGetFeeds(t *testing.T) {
	const at = "https://registry.example/"
	config := func(sections ...string) string {
		return "<configuration>" + strings.Join(sections, "") + "</configuration>"
	}
	sources := func(first string, keys ...string) string {
		for _, key := range keys {
			first += `<add key="` + key + `" value="` + at + key + `"/>`
		}
		return "<packageSources>" + first + "</packageSources>"
	}
	mapping := func(own string) string {
		return `<packageSourceMapping><packageSource key="public"><package pattern="*"/></packageSource>` +
			`<packageSource key="own"><package pattern="` + own + `"/></packageSource></packageSourceMapping>`
	}
	project := func(properties string) string {
		return "<Project><PropertyGroup>" + properties + "</PropertyGroup></Project>"
	}
	const user = "home/.nuget/NuGet/NuGet.Config"
	for _, c := range []feedCase{
		{name: "its own before the user's", files: testkit.Files{"app/nuget.config": config(sources("", "own"))}, want: "own, own user"},
		{name: "an inner clear", files: testkit.Files{"nuget.config": config(sources("", "outer")), "app/nuget.config": config(sources("<clear/>", "own"))}, want: "own"},
		{name: "mapped", files: testkit.Files{"app/nuget.config": config(sources("", "public", "own"), mapping("acme.*"))}, want: "own"},
		{name: "mapped elsewhere", files: testkit.Files{"app/nuget.config": config(sources("", "public", "own"), mapping("Other.*"))}, want: "public"},
		{name: "mapped by the user", files: testkit.Files{user: config(sources("", "public", "own"), mapping("Acme.Kit")), "app/App.csproj": "<Project/>"}, want: "own"},
		{name: "mapped to no feed", files: testkit.Files{"app/nuget.config": config(sources("", "public"), mapping("Acme.*"))}, want: "INVALID_INPUT"},
		{name: "RestoreSources", files: testkit.Files{"nuget.config": config(sources("", "public")), "app/App.csproj": project("<RestoreSources>$(RestoreSources);" + at + "own</RestoreSources>")}, want: "own"},
		{name: "additional sources", want: "own, own user", files: testkit.Files{
			"Directory.Build.props": project("<RestoreAdditionalProjectSources>" + at + "own</RestoreAdditionalProjectSources>"), "app/App.csproj": "<Project/>"}},
		{name: "RestoreConfigFile", want: "own", files: testkit.Files{
			"app/nuget.config": config(sources("", "public")), "ci.config": config(sources("", "own")), "app/App.csproj": project("<RestoreConfigFile>../ci.config</RestoreConfigFile>")}},
		{name: "sources that the build computes", files: testkit.Files{"app/App.csproj": project("<RestoreSources>$(Feed)</RestoreSources>")}, want: "INVALID_INPUT"},
		{name: "a damaged file", files: testkit.Files{"app/nuget.config": "<configuration>"}, want: "INVALID_INPUT"},
	} {
		c.run(t, searchdocs.NuGet, "Acme.Kit", "dotnet", reply{Stdout: `{"searchResult": [{"packages": []}]}`}, func(record string) []string {
			asked := captured(`registry.example/(\w+)`, record)
			if !strings.Contains(record, "<packageSources><clear>") {
				asked = append(asked, "user")
			}
			return asked
		})
	}
}

func TestCargoRegistries(t *testing.T) {
	const index = "sparse+https://registry.example/own/"
	const acme, declares = "[registries.acme]\nindex = '" + index + "'\n", "[package]\n[dependencies]\nkit = { version = '1', registry = 'acme' }\n"
	const locks, public = "[[package]]\nname = 'kit'\nversion = '1.0.0'\nsource = '" + index + "'", "[package]\n[dependencies]\nkit = '1'\n"
	const user = "home/.cargo/config.toml"
	for _, c := range []feedCase{
		{name: "a member's, from the root", want: "acme own", files: testkit.Files{"app/Cargo.toml": "[workspace]\nmembers = ['a']", "app/a/Cargo.toml": declares, ".cargo/config.toml": acme}},
		{name: "defined in the environment", files: testkit.Files{"app/Cargo.toml": declares}, env: []string{"CARGO_REGISTRIES_ACME_INDEX=" + index}, want: "acme"},
		{name: "defined nowhere", files: testkit.Files{"app/Cargo.toml": declares}, want: "INVALID_INPUT"},
		{name: "locked, and named by the user", files: testkit.Files{"app/Cargo.toml": "[package]", "app/Cargo.lock": locks, user: acme}, want: "acme"},
		{name: "locked, and named by nobody", files: testkit.Files{"app/Cargo.toml": "[package]", "app/Cargo.lock": locks}, want: "search-docs-unnamed own"},
		{name: "patched", files: testkit.Files{"app/Cargo.toml": public + "[patch.crates-io]\nkit = { version = '1', registry = 'acme' }", user: acme}, want: "acme"},
		{name: "the default, for a crate not in use", files: testkit.Files{"app/Cargo.toml": "[package]", user: acme + "[registry]\ndefault = 'acme'"}, want: "acme"},
		{name: "not the default, for a dependency", files: testkit.Files{"app/Cargo.toml": public, user: acme + "[registry]\ndefault = 'acme'"}, want: "crates-io"},
		{name: "replaced by a registry of the user's", want: "crates-io acme", files: testkit.Files{
			"app/Cargo.toml": public, "app/.cargo/config.toml": "[source.crates-io]\nreplace-with = 'acme'", user: acme}},
		{name: "a damaged configuration", files: testkit.Files{"app/Cargo.toml": public, ".cargo/config.toml": "[source"}, want: "INVALID_INPUT"},
	} {
		c.run(t, searchdocs.Crates, "kit", "cargo", reply{Stderr: "error: could not find `kit` in registry", Exit: 101}, func(record string) []string {
			return captured(`(?:--registry=|registry.example/|replace-with = ')([\w-]+)`, record)
		})
	}
}

func TestAnInstalledCrateIsFromTheProjectsRegistry(t *testing.T) {
	const declares = "[package]\n[dependencies]\nkit = { version = '1', registry = 'acme' }"
	for name, project := range map[string]testkit.Files{
		"by its host": {"app/Cargo.toml": declares, ".cargo/config.toml": "[registries.acme]\nindex = 'sparse+https://registry.example/'"},
		"by its checksum": {"app/Cargo.toml": "[package]",
			"app/Cargo.lock": fmt.Sprintf("[[package]]\nname = 'kit'\nversion = '1.0.0'\nsource = 'sparse+https://moved.example/'\nchecksum = '%x'", sha256.Sum256([]byte("registry.example-2")))},
	} {
		root := isolate(t)
		writeAll(t, root, project)
		for _, folder := range []string{"public.example-1", "registry.example-2"} {
			writeAll(t, filepath.Join(root, "home/.cargo/registry"), testkit.Files{
				"cache/" + folder + "/kit-1.0.0.crate": folder, "src/" + folder + "/kit-1.0.0/.cargo-ok": "",
				"src/" + folder + "/kit-1.0.0/Cargo.toml": "[package]\nname = 'kit'\nversion = '1.0.0'",
			})
		}
		if found, _ := open(t, filepath.Join(root, "app")).Installed(searchdocs.Crates, "kit", "1.0.0"); !strings.Contains(found.Dir, "registry.example-2") {
			t.Errorf("%s: got %q", name, found.Dir)
		}
	}
}

func TestNoPartOfAPrivateModulesPathGoesToTheProxy(t *testing.T) {
	isolate(t)
	calls := standIn(t, "go",
		reply{When: "env -json", Stdout: `{"GOPROXY": "https://registry.example", "GONOPROXY": "example.com/team/kit"}`},
		reply{Stdout: `{"Path": "example.com/team/kit", "Error": {"Err": "no matching versions"}}`})
	_, err := ecosystem.Registry{Env: []string{"GOPRIVATE=example.com/team/kit"}}.Versions(t.Context(), searchdocs.Go, "example.com/team/kit/sub")
	testkit.WantCode(t, err, searchdocs.CodeRepoNotFound)
	expectCalls(t, calls(), []string{"example.com/team/kit@"}, []string{"example.com/team@"})
}

func TestABuildToolsUnreadableReplyProvesNothing(t *testing.T) {
	goSays := func(stdout string) []reply {
		return []reply{{When: "env -json", Stdout: `{"GOPROXY": "https://registry.example"}`}, {Stdout: stdout}}
	}
	goFails := func(message string) []reply {
		return goSays(fmt.Sprintf(`{"Path": "example.com/kit", "Error": %q}`, message))
	}
	managers := map[string][2]string{"mvn": {"maven", "org.acme:kit"}, "cargo": {"crates", "kit"}, "dotnet": {"nuget", "Kit"}, "go": {"go", "example.com/kit"}}
	for _, c := range []struct {
		name, manager string
		replies       []reply
		files         testkit.Files
	}{
		{"success and no files", "mvn", []reply{{}}, nil},
		{"a list that is a web page", "mvn", []reply{{}}, testkit.Files{"home/.m2/repository/org/acme/kit/maven-metadata-central.xml": "<html/>"}},
		{"another project's list", "mvn", []reply{{}}, testkit.Files{
			"home/.m2/repository/org/acme/kit/maven-metadata-other.xml": "<metadata><versioning><versions><version>9</version></versions></versioning></metadata>"}},
		{"an odd status", "mvn", []reply{{Exit: 1, Stdout: "[ERROR] Couldn't download artifact: Failed to resolve version: Could not transfer metadata: 418"}}, nil},
		{"other words", "cargo", []reply{{Stdout: "kit is at 1.0.0"}}, nil},
		{"another index format", "cargo", []reply{{Stdout: "kit\nversion: 1.0.0"}}, testkit.Files{
			"home/.cargo/registry/cache/r/kit-1.0.0.crate": "", "home/.cargo/registry/index/r/.cache/3/k/kit": "\x09new"}},
		{"another missing thing", "cargo", []reply{{Exit: 101, Stderr: "error: could not find `Cargo.toml` in `/`"}}, nil},
		{"an empty object", "dotnet", []reply{{Stdout: "{}"}}, nil},
		{"renamed fields", "dotnet", []reply{{Stdout: `{"searchResult": [{"packages": [{"name": "Kit"}]}]}`}}, nil},
		{"one feed failed", "dotnet", []reply{{Stdout: `{"searchResult": [{"problems": [{"text": "odd"}]}, {"packages": [{"id": "Kit", "version": "9.0.0"}]}]}`}}, nil},
		{"nothing", "go", goSays(""), nil},
		{"an empty object", "go", goSays("{}"), nil},
		{"no settings", "go", []reply{{Stdout: "{}"}}, nil},
		{"a proxy's web page", "go", goFails("invalid version: invalid character '<' looking for beginning of value"), nil},
		{"no git", "go", goFails(`exec: "git": executable file not found in $PATH`), nil},
		{"no checksum", "go", goFails("verifying module: reading https://sums.example/lookup: 404 Not Found"), nil},
	} {
		t.Run(c.manager+"/"+c.name, func(t *testing.T) {
			writeAll(t, isolate(t), c.files)
			standIn(t, c.manager, c.replies...)
			kind, name := searchdocs.Ecosystem(managers[c.manager][0]), managers[c.manager][1]
			_, err := ecosystem.Registry{}.Resolve(t.Context(), kind, name, "")
			testkit.WantCode(t, err, searchdocs.CodeToolFailed)
			_, err = ecosystem.Registry{}.Download(t.Context(), ecosystem.Release{Ecosystem: kind, Name: name, Version: "1.0.0"}, t.TempDir())
			testkit.WantCode(t, err, searchdocs.CodeToolFailed)
		})
	}
}
