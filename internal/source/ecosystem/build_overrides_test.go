package ecosystem_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

// overrideCase is a project whose one dependency, "kit", a rule may override.
type overrideCase struct {
	name  string
	files testkit.Files
	env   []string
	// in is the project's folder, if not the top one.
	in string
	// want is "version", "version in folder", "package@version", or "? words" for no
	// version and a warning with those words. A last "!" expects a warning anyway.
	want string
}

func (c overrideCase) run(t *testing.T, name string) {
	t.Run(c.name, func(t *testing.T) {
		root := isolate(t)
		t.Setenv("PATH", "")
		t.Setenv("JAVA_HOME", "")
		t.Setenv("GOFLAGS", "")
		for _, pair := range c.env {
			key, value, _ := strings.Cut(pair, "=")
			t.Setenv(key, strings.ReplaceAll(value, "$ROOT", root))
		}
		writeAll(t, root, c.files)
		project := open(t, filepath.Join(root, c.in))
		found, warnings := project.Find("", name), strings.Join(project.Warnings, "\n")
		if len(found) != 1 {
			t.Fatalf("found %+v\n%s", found, warnings)
		}
		d := found[0]
		got := cmp.Or(d.Version, "?")
		if d.Package != d.Name {
			got = d.Package + "@" + got
		}
		if where := cmp.Or(d.Dir, d.Git.URL); where != "" {
			got += " in " + relative(root, where)
		}
		if reason, ok := strings.CutPrefix(c.want, "? "); ok && got == "?" && strings.Contains(warnings, reason) {
			return
		}
		if warnings != "" {
			got += "!"
		}
		if got != c.want {
			t.Errorf("got %q, want %q\n%s", got, c.want, warnings)
		}
	})
}

func pomOf(parts ...string) string {
	return "<project><modelVersion>4.0.0</modelVersion><groupId>org.acme</groupId><artifactId>app</artifactId><version>1</version>" + strings.Join(parts, "") + "</project>"
}

func pomUses(artifact, v, more string) string {
	if v != "" {
		more += "<version>" + v + "</version>"
	}
	return "<dependency><groupId>org.acme</groupId><artifactId>" + artifact + "</artifactId>" + more + "</dependency>"
}

func pomDependencies(entries ...string) string {
	return "<dependencies>" + strings.Join(entries, "") + "</dependencies>"
}

func pomManages(entries ...string) string {
	return "<dependencyManagement>" + pomDependencies(entries...) + "</dependencyManagement>"
}

func pomProfile(id, activation, body string) string {
	return "<profile><id>" + id + "</id><activation>" + activation + "</activation>" + body + "</profile>"
}

func pomSets(v string) string { return "<properties><v>" + v + "</v></properties>" }

func publishedPOM(artifact, v string) string {
	return fmt.Sprintf("home/.m2/repository/org/acme/%s/%s/%[1]s-%[2]s.pom", artifact, v)
}

func TestMavenOverrides(t *testing.T) {
	const byDefault, isImport = "<activeByDefault>true</activeByDefault>", "<type>pom</type><scope>import</scope>"
	with := func(profiles string, more ...string) testkit.Files {
		files := testkit.Files{
			"pom.xml":      pomOf(pomSets("1.0"), pomDependencies(pomUses("kit", "${v}", "")), "<profiles>"+profiles+"</profiles>"),
			"jdk/release":  "JAVA_VERSION=\"17.0.15\"\n",
			"jdk8/release": "JAVA_VERSION=\"1.8.0_452\"\n",
		}
		for i := 0; i < len(more); i += 2 {
			files[more[i]] = more[i+1]
		}
		return files
	}
	when := func(activation string) string { return pomProfile("p", activation, pomSets("2.0")) }
	jdk17, modern := []string{"JAVA_HOME=$ROOT/jdk"}, when("<jdk>[11,)</jdk>")
	boms := func(body ...string) testkit.Files {
		return testkit.Files{
			"pom.xml":                pomOf(append(body, pomDependencies(pomUses("kit", "", "")))...),
			publishedPOM("a", "1"):   pomOf(pomManages(pomUses("kit", "1.0", ""))),
			publishedPOM("a", "2"):   pomOf(pomManages(pomUses("other", "1.0", ""))),
			publishedPOM("b", "1"):   pomOf(pomManages(pomUses("kit", "2.0", ""))),
			publishedPOM("top", "1"): pomOf(pomManages(pomUses("a", "1", isImport), pomUses("b", "1", isImport))),
		}
	}
	const top = "<parent><groupId>org.acme</groupId><artifactId>top</artifactId><version>1</version></parent>"
	for _, c := range []overrideCase{
		{name: "a JDK in the range", files: with(modern), env: jdk17, want: "2.0"},
		{name: "a JDK below the range", files: with(modern), env: []string{"JAVA_HOME=$ROOT/jdk8"}, want: "1.0"},
		{name: "no JDK", files: with(modern), want: `? the profile "p"`},
		{name: "a JDK that .mavenrc chooses", files: with(modern, "home/.mavenrc", "JAVA_HOME=/other"), env: jdk17, want: `? the profile "p"`},
		{name: "a negated JDK", files: with(when("<jdk>!1.8</jdk>")), env: jdk17, want: "2.0"},
		{name: "a closed range ends at 17.0.0", files: with(when("<jdk>[11,17]</jdk>")), env: jdk17, want: "1.0"},
		{name: "a doubt that changes nothing", files: with(pomProfile("p", "<jdk>9</jdk>", pomSets("1.0"))), want: "1.0"},
		{name: "another system", files: with(when("<os><family>os/2</family></os>")), want: "1.0"},
		{name: "any other system", files: with(when("<os><family>!os/2</family></os>")), want: "2.0"},
		{name: "a system's version", files: with(when("<os><version>6.1</version></os>")), want: `? the profile "p"`},
		{name: "an absent property", files: with(when("<property><name>!old</name></property>")), want: "2.0"},
		{name: "a property nobody sets", files: with(when("<property><name>new</name></property>")), want: "1.0"},
		{name: "a variable", files: with(when("<property><name>env.STAGE</name><value>x</value></property>")), env: []string{"STAGE=x"}, want: "2.0"},
		{name: "a property from jvm.config", files: with(when("<property><name>new</name></property>"), ".mvn/jvm.config", "-Dnew"), want: "2.0"},
		{name: "a file", files: with(when("<file><exists>${basedir}/marker</exists></file>"), "marker", ""), want: "2.0"},
		{name: "a missing file", files: with(when("<file><missing>marker</missing></file>"), "marker", ""), want: "1.0"},
		{name: "all conditions must hold", files: with(when("<jdk>17</jdk><property><name>new</name></property>")), env: jdk17, want: "1.0"},
		{name: "an expression", files: with(when("<condition>true</condition>")), want: `? the profile "p"`},
		{name: "the last profile wins", files: with(when(byDefault) + pomProfile("q", byDefault, pomSets("3.0"))), want: "3.0"},
		{name: "a default profile steps aside", files: with(when(byDefault) + pomProfile("q", "<jdk>17</jdk>", "")), env: jdk17, want: "1.0"},
		{name: "-P", files: with(when(""), ".mvn/maven.config", "# -Dv=9\n-P\n?p"), want: "2.0"},
		{name: "-P !", files: with(when(byDefault), ".mvn/maven.config", "-P!p"), want: "1.0"},
		{name: "--define", files: with(when(byDefault), ".mvn/maven.config", "--define\nv=3.0"), want: "3.0"},
		{name: "MAVEN_ARGS", files: with("", ".mvn/maven.config", "-Dv=3.0"), env: []string{"MAVEN_ARGS=-Dv=4.0"}, want: "4.0"},
		{name: "activeProfiles", files: with(when(""), "home/.m2/settings.xml", "<settings><activeProfiles><activeProfile>p</activeProfile></activeProfiles></settings>"), want: "2.0"},
		{name: "a profile in the project's settings", want: "3.0", files: with(when(byDefault),
			".mvn/maven.config", "-s ci.xml", "ci.xml", "<settings><profiles>"+pomProfile("s", byDefault, pomSets("3.0"))+"</profiles></settings>")},
		{name: "a profile's dependency", files: with(pomProfile("p", byDefault, pomDependencies(pomUses("kit", "2.0", "")))), want: "2.0"},
		{name: "an inactive profile's dependency", files: with(pomProfile("p", "", pomDependencies(pomUses("kit", "2.0", "")))), want: "1.0"},
		{name: "a dependency of one profile alone", want: "2.0", files: testkit.Files{
			"pom.xml": pomOf("<profiles>", pomProfile("p", "", pomSets("2.0")+pomDependencies(pomUses("kit", "${v}", ""))), "</profiles>")}},
		{name: "the last of two declarations", files: testkit.Files{"pom.xml": pomOf(pomDependencies(pomUses("kit", "1.0", ""), pomUses("kit", "2.0", "")))}, want: "2.0"},
		{name: "the first BOM", files: boms(pomManages(pomUses("b", "1", isImport), pomUses("a", "1", isImport))), want: "2.0"},
		{name: "an entry beats a BOM", files: boms(pomManages(pomUses("a", "1", isImport), pomUses("kit", "3.0", ""))), want: "3.0"},
		{name: "a child's release of its parent's BOM", files: boms(top, pomManages(pomUses("a", "2", isImport))), want: "2.0"},
		{name: "an entry for another classifier", files: boms(pomManages(pomUses("kit", "9.0", "<classifier>tests</classifier>"), pomUses("kit", "3.0", ""))), want: "3.0"},
		{name: "a profile's BOM", files: boms(top, "<profiles>", pomProfile("p", "<jdk>9</jdk>", pomManages(pomUses("b", "1", isImport))), "</profiles>"), want: `? the profile "p"`},
		{name: "a relocation", want: "org.moved:kit@1.1", files: with("", publishedPOM("kit", "1.0"),
			pomOf("<distributionManagement><relocation><groupId>org.moved</groupId><version>1.1</version></relocation></distributionManagement>"))},
	} {
		c.run(t, "org.acme:kit")
	}
}

func TestMaven4Inference(t *testing.T) {
	model := func(parts ...string) string {
		return `<project xmlns="http://schema.example/POM/4.1.0">` + strings.Join(parts, "") + "</project>"
	}
	const top = "<groupId>org.acme</groupId><artifactId>top</artifactId><version>7.0</version><packaging>pom</packaging>"
	const app = "<artifactId>app</artifactId>"
	manages, uses := model(top, pomManages(pomUses("kit", "2.0", ""))), pomDependencies(pomUses("kit", "", ""))
	for _, c := range []overrideCase{
		{name: "an empty parent", in: "app", want: "2.0", files: testkit.Files{"pom.xml": manages, "app/pom.xml": model("<parent/>", app, uses)}},
		{name: "a parent by its path", in: "app", want: "2.0", files: testkit.Files{"base/pom.xml": manages, "app/pom.xml": model("<parent><relativePath>../base</relativePath></parent>", app, uses)}},
		{name: "no parent there", in: "app", want: "? its parent is not at", files: testkit.Files{"app/pom.xml": model("<parent/>", app, uses)}},
		{name: "a grandparent's version", in: "mid/app", want: "7.0", files: testkit.Files{
			"pom.xml": model(top), "mid/pom.xml": model("<parent/><artifactId>mid</artifactId>"),
			"mid/app/pom.xml": model("<parent/>", app, pomDependencies(pomUses("kit", "${project.parent.version}", "")))}},
		{name: "a listed subproject", in: "app", want: "7.0 in libs/kit", files: testkit.Files{
			"pom.xml":          model(top, "<subprojects><subproject>app</subproject><subproject>libs/kit</subproject></subprojects>"),
			"libs/kit/pom.xml": model("<parent><relativePath>../..</relativePath></parent><artifactId>kit</artifactId>"), "app/pom.xml": model("<parent/>", app, uses)}},
		{name: "a discovered subproject, without its group", in: "app", want: "7.0 in kit", files: testkit.Files{
			"pom.xml": model(top), "kit/pom.xml": model("<parent/><artifactId>kit</artifactId>"),
			"app/pom.xml": model("<parent/>", app, pomDependencies("<dependency><artifactId>kit</artifactId></dependency>"))}},
		{name: "the project's properties override the user's", want: "3.0", files: testkit.Files{
			"pom.xml": model(top, pomSets("1.0"), pomDependencies(pomUses("kit", "${v}", ""))), ".mvn/maven.properties": "v=3.0", "home/.m2/maven-user.properties": "v=2.0"}},
		{name: "user properties", want: "2.0", files: testkit.Files{
			"pom.xml": model(top, pomSets("1.0"), pomDependencies(pomUses("kit", "${v}", ""))), ".mvn/maven-user.properties": "v = 2.0"}},
	} {
		c.run(t, "org.acme:kit")
	}
}

func TestGradleOverrides(t *testing.T) {
	const uses = "dependencies {\n  implementation(\"org.acme:kit:1.0\")\n}\n"
	build := func(script string, more ...string) testkit.Files {
		files := testkit.Files{"settings.gradle": "include 'app'", "app/build.gradle": script}
		for i := 0; i < len(more); i += 2 {
			files[more[i]] = more[i+1]
		}
		return files
	}
	resolving := func(rule string) string {
		return "configurations.all {\n  resolutionStrategy {\n" + rule + "\n  }\n}\n"
	}
	each := func(rule string) testkit.Files { return build(uses + resolving("eachDependency { d ->\n"+rule+"\n}")) }
	force := resolving("force 'org.acme:other:3', 'org.acme:kit:0.5'")
	bom := func(v string) []string {
		return []string{publishedPOM("bom", "1"), pomOf(pomManages(pomUses("kit", v, "")))}
	}
	const catalog = "[versions]\nkit = '1.0'\n[libraries]\nkit = { module = 'org.acme:kit', version.ref = 'kit' }"
	for _, c := range []overrideCase{
		{name: "force", files: build(uses + force), want: "0.5"},
		{name: "force on one line", files: build(uses + `configurations.configureEach { resolutionStrategy.force("org.acme:kit:0.5") }`), want: "0.5"},
		{name: "forcedModules", files: build(uses + resolving("forcedModules = [\n'org.acme:kit:0.5'\n]")), want: "0.5"},
		{name: "force from the root", files: build(uses, "build.gradle", "subprojects {\n"+force+"}"), want: "0.5"},
		{name: "force for the root alone", files: build(uses, "build.gradle", force), want: "1.0"},
		{name: "force for another project", files: build(uses, "build.gradle", "project(':web') {\n"+force+"}"), want: "1.0"},
		{name: "force for plugins", files: build("buildscript {\n" + force + "}\n" + uses), want: "1.0"},
		{name: "force under a condition", files: build(uses + "if (old) {\n" + force + "}"), want: "? force in build.gradle"},
		{name: "force for one configuration", files: build(uses + "configurations.lint { resolutionStrategy.force 'org.acme:kit:0.5' }"), want: "? force in"},
		{name: "force in an applied script", files: build(uses+`apply from: "$rootDir/pins.gradle"`, "pins.gradle", force), want: "0.5"},
		{name: "force in an init script", files: build(uses, "home/.gradle/init.d/a.gradle", "allprojects {\n"+force+"}"), want: "0.5"},
		{name: "force in a convention plugin", files: build("plugins { id 'acme.pins' }\n"+uses, "buildSrc/src/main/groovy/acme.pins.gradle", force), want: "0.5"},
		{name: "a convention plugin that is not applied", files: build(uses, "buildSrc/src/main/groovy/acme.pins.gradle", force), want: "1.0"},
		{name: "useVersion", files: each("if (d.requested.group == 'org.acme' && d.requested.name.startsWith('k')) d.useVersion '2.0'"), want: "2.0"},
		{name: "useVersion for another group", files: each("if (d.requested.group == 'org.other') {\nd.useVersion '2.0'\n}"), want: "1.0"},
		{name: "useVersion in an else", files: each("if (d.requested.name == 'other') {\nd.useVersion '2.0'\n} else {\nd.useVersion '3.0'\n}"), want: "3.0"},
		{name: "useVersion by a function", files: each("if (isOld(d)) { d.useVersion '2.0' }"), want: "? a resolve rule"},
		{name: "useTarget", files: each("if (d.requested.name == 'kit') { d.useTarget 'org.fork:kit:2.0' }"), want: "org.fork:kit@2.0"},
		{name: "substitute", files: build(uses + resolving("dependencySubstitution {\nsubstitute module('org.acme:kit') using module('org.fork:kit:2.0')\n}")), want: "org.fork:kit@2.0"},
		{name: "substitute a project", files: build(uses + resolving("dependencySubstitution {\nsubstitute(module(\"org.acme:kit\"))\n.using(project(\":kit\"))\n}")), want: "? in kit"},
		{name: "substitute another version", files: build(uses + resolving("dependencySubstitution {\nsubstitute module('org.acme:kit:0.9') using module('org.acme:kit:2.0')\n}")), want: "1.0"},
		{name: "an included build", want: "? in lib", files: build(uses,
			"settings.gradle", "includeBuild 'lib'", "lib/settings.gradle", "rootProject.name = 'kit'", "lib/build.gradle", "group = 'org.acme'")},
		{name: "strictly", files: build("dependencies {\n  implementation('org.acme:kit:1.0') {\n    version { strictly '0.5' }\n  }\n}"), want: "0.5"},
		{name: "a strict range with a preference", files: build("dependencies { implementation 'org.acme:kit:[1,2[!!1.5' }"), want: "1.5"},
		{name: "a higher constraint", files: build(uses + "dependencies { constraints { implementation 'org.acme:kit:2.0' } }"), want: "2.0"},
		{name: "a lower constraint", files: build(uses + "dependencies { constraints { implementation 'org.acme:kit:0.5' } }"), want: "1.0"},
		{name: "a constraint for tests", files: build(uses + "dependencies { constraints { testImplementation 'org.acme:kit:2.0' } }"), want: "1.0"},
		{name: "a platform raises", files: build(uses+"dependencies { implementation platform('org.acme:bom:1') }", bom("2.0")...), want: "2.0"},
		{name: "a platform does not lower", files: build(uses+"dependencies { implementation platform('org.acme:bom:1') }", bom("0.5")...), want: "1.0"},
		{name: "an enforced platform does", files: build(uses+"dependencies { implementation enforcedPlatform('org.acme:bom:1') }", bom("0.5")...), want: "0.5"},
		{name: "an enforced platform that is not here", files: build(uses + "dependencies { implementation enforcedPlatform('org.other:bom:1') }"), want: "? org.other:bom"},
		{name: "an absent platform of its own group", files: build(uses + "dependencies { api platform('org.acme:bom:1') }"), want: "? org.acme:bom"},
		{name: "an absent platform of another group", files: build(uses + "dependencies { api platform('org:bom:1') }"), want: "1.0"},
		{name: "a platform project", want: "2.0", files: build("dependencies {\n  api platform(project(':bom'))\n  api 'org.acme:kit'\n}",
			"bom/build.gradle", "dependencies { constraints { api 'org.acme:kit:2.0' } }")},
		{name: "a catalog's version in the settings", want: "2.0", files: build("dependencies { api libs.kit }", "gradle/libs.versions.toml", catalog,
			"settings.gradle", "dependencyResolutionManagement { versionCatalogs { libs { version('kit', '2.0') } } }")},
		{name: "a catalog from another file", want: "1.0", files: build("dependencies { api deps.kit }", "deps.toml", catalog,
			"settings.gradle", `dependencyResolutionManagement { versionCatalogs { create("deps") { from(files("deps.toml")) } } }`)},
		{name: "the user's gradle.properties", want: "2.0", files: build(`dependencies { api "org.acme:kit:$kitVersion" }`,
			"gradle.properties", "kitVersion=1.0", "home/.gradle/gradle.properties", "kitVersion: 2.0")},
		{name: "a variable set under a condition", want: "? a script computes it", files: build("if (old) { kitVersion = '0.5' }\n"+`dependencies { api "org.acme:kit:$kitVersion" }`,
			"gradle.properties", "kitVersion=1.0")},
		{name: "the lockfile settles a doubt", files: build(uses+"if (old) {\n"+force+"}", "app/gradle.lockfile", "org.acme:kit:0.5=runtimeClasspath"), want: "0.5"},
		{name: "a lockfile behind the script", files: build(uses, "app/gradle.lockfile", "org.acme:kit:0.5=runtimeClasspath"), want: "0.5!"},
	} {
		c.in = "app"
		c.run(t, "org.acme:kit")
	}
}

func TestMSBuildOverrides(t *testing.T) {
	project := func(body string, more ...string) testkit.Files {
		files := testkit.Files{"App.csproj": "<Project>" + body + "</Project>"}
		for i := 0; i < len(more); i += 2 {
			if files[more[i]] = more[i+1]; strings.HasPrefix(more[i+1], "<") {
				files[more[i]] = "<Project>" + more[i+1] + "</Project>"
			}
		}
		return files
	}
	items := func(s string) string { return "<ItemGroup>" + s + "</ItemGroup>" }
	const base = `<PropertyGroup><V>1.0.0</V><Mode>new</Mode></PropertyGroup><ItemGroup><PackageReference Include="Kit" Version="$(V)"/></ItemGroup>`
	const raise, depends = `<PropertyGroup><V>2.0.0</V></PropertyGroup>`, "? depends on the target framework or the build"
	when := func(condition string) testkit.Files {
		return project(base + `<PropertyGroup Condition="` + condition + `"><V>2.0.0</V></PropertyGroup>`)
	}
	central := items(`<PackageVersion Include="Kit" Version="1.0.0"/>`)
	for _, c := range []overrideCase{
		{name: "brackets and negation", files: when(`!('$(Mode)' == 'old' Or false) And Exists('App.csproj')`), want: "2.0.0"},
		{name: "a false condition", files: when(`'$(Mode)|x'=='old|x'`), want: "1.0.0"},
		{name: "a condition of the build", files: when(`'$(Configuration)' == 'Release'`), want: depends},
		{name: "a function", files: when(`$([MSBuild]::IsOSPlatform('Windows'))`), want: depends},
		{name: "the first branch alone", want: "2.0.0", files: project(base + `<Choose><When Condition="'$(Mode)'=='new'">` + raise +
			`</When><When Condition="true"><PropertyGroup><V>3.0.0</V></PropertyGroup></When></Choose>`)},
		{name: "otherwise", files: project(base + `<Choose><When Condition="'$(Mode)'=='old'"/><Otherwise>` + raise + `</Otherwise></Choose>`), want: "2.0.0"},
		{name: "an import that may not happen", files: project(base+`<Import Project="ci.props" Condition="'$(Agent)'=='true'"/>`, "ci.props", raise), want: depends},
		{name: "imports by a wildcard", files: project(base+`<Import Project="pins/*.props"/>`, "pins/a.props", raise), want: "2.0.0"},
		{name: "a property in the targets", files: project(base, "Directory.Build.targets", raise), want: "2.0.0"},
		{name: "targets that are off", want: "1.0.0", files: project(base+"<PropertyGroup><ImportDirectoryBuildTargets>false</ImportDirectoryBuildTargets></PropertyGroup>", "Directory.Build.targets", raise)},
		{name: "a response file", files: project(base, "Directory.Build.rsp", "# -p:V=9\n-nologo -p:V=3.0.0"), want: "3.0.0"},
		{name: "the environment beats a default", env: []string{"KitVersion=4.0.0"}, want: "4.0.0",
			files: project(`<PropertyGroup><KitVersion Condition="'$(KitVersion)'==''">1.0.0</KitVersion></PropertyGroup>` + items(`<PackageReference Include="Kit" Version="$(KitVersion)"/>`))},
		{name: "Update by a wildcard", files: project(base, "Directory.Build.targets", items(`<PackageReference Update="K*" Version="2.0.0"/>`)), want: "2.0.0"},
		{name: "Update before Include", files: project(base, "Directory.Build.props", items(`<PackageReference Update="Kit" Version="2.0.0"/>`)), want: "1.0.0"},
		{name: "Update in a target", want: depends, files: project(base + `<Target Name="T" BeforeTargets="CollectPackageReferences">` + items(`<PackageReference Update="Kit" Version="2.0.0"/>`) + `</Target>`)},
		{name: "conditional metadata", want: "2.0.0", files: project(items(`<PackageReference Include="Kit" Version="1.0.0"><Version Condition="true">2.0.0</Version><Version Condition="false">3.0.0</Version></PackageReference>`))},
		{name: "VersionOverride by Update", want: "2.0.0", files: project(items(`<PackageReference Include="Kit"/><PackageReference Update="Kit" VersionOverride="2.0.0"/>`), "Directory.Packages.props", central)},
		{name: "another central file", want: "2.0.0", files: project(items(`<PackageReference Include="Kit"/>`), "Directory.Packages.props", central,
			"Directory.Build.props", "<PropertyGroup><DirectoryPackagesPropsPath>$(MSBuildThisFileDirectory)eng/v.props</DirectoryPackagesPropsPath></PropertyGroup>",
			"eng/v.props", items(`<PackageVersion Include="Kit" Version="2.0.0"/>`))},
		{name: "transitive pinning", want: "1.0.0", files: project("<PropertyGroup><CentralPackageTransitivePinningEnabled>true</CentralPackageTransitivePinningEnabled></PropertyGroup>", "Directory.Packages.props", central)},
		{name: "another lockfile", want: "1.4.0", files: project("<PropertyGroup><NuGetLockFilePath>locks/a.json</NuGetLockFilePath></PropertyGroup>"+items(`<PackageReference Include="Kit" Version="1.*"/>`),
			"locks/a.json", `{"dependencies": {"net8.0": {"Kit": {"type": "Direct", "resolved": "1.4.0"}}}}`)},
	} {
		c.run(t, "Kit")
	}
}

func TestCargoOverrides(t *testing.T) {
	const source = "source = 'registry+https://git.example/rust-lang/crates.io-index'\n"
	const patch = "[patch.crates-io]\nkit = { path = 'fork' }\n"
	crate := func(requirement, rest string, more ...string) testkit.Files {
		files := testkit.Files{"Cargo.toml": "[package]\nname = 'app'\n[dependencies]\nkit = " + requirement + "\n" + rest, "fork/Cargo.toml": "[package]\nname = 'kit'\nversion = '1.2.0'"}
		for i := 0; i < len(more); i += 2 {
			files[more[i]] = more[i+1]
		}
		return files
	}
	lock := func(v, rest string) string {
		return "[[package]]\nname = 'app'\ndependencies = ['kit']\n[[package]]\nname = 'kit'\nversion = '" + v + "'\n" + rest
	}
	for _, c := range []overrideCase{
		{name: "a patch with no lockfile", files: crate("'1'", patch), want: "1.2.0 in fork"},
		{name: "a patch that does not fit", files: crate("'=1.0.0'", patch), want: "1.0.0"},
		{name: "a patch of another registry", files: crate("{ version = '=1.2.0', registry = 'acme' }", patch), want: "1.2.0"},
		{name: "a patch from git", files: crate("'=1.0.0'", "[patch.crates-io]\nkit = { git = 'https://git.example/kit' }"), want: "? in https://git.example/kit"},
		{name: "a patch in the configuration", files: crate("'1'", "", ".cargo/config.toml", patch, "Cargo.lock", lock("1.2.0", "")), want: "1.2.0 in fork"},
		{name: "a patch in an included file", files: crate("'1'", "", ".cargo/config.toml", "include = ['dev.toml']", ".cargo/dev.toml", patch), want: "1.2.0 in fork"},
		{name: "a new patch at the locked version", files: crate("'1'", patch, "Cargo.lock", lock("1.2.0", source)), want: "1.2.0 in fork"},
		{name: "a new patch at another version", files: crate("'1'", patch, "Cargo.lock", lock("1.5.0", source)), want: "1.5.0"},
		{name: "a patch that was removed", files: crate("'1'", "", "Cargo.lock", lock("1.2.0", "")), want: "? no longer names"},
		{name: "a move to git", files: crate("{ git = 'https://git.example/kit' }", "", "Cargo.lock", lock("1.5.0", source)), want: "? in https://git.example/kit!"},
		{name: "a member's patch", in: "app", want: "1.2.0", files: testkit.Files{
			"Cargo.toml": "[workspace]\nmembers = ['app']", "app/Cargo.toml": crate("'=1.2.0'", patch)["Cargo.toml"], "app/fork/Cargo.toml": crate("", "")["fork/Cargo.toml"]}},
		{name: "replace", want: "1.2.0 in fork", files: crate("'1'", "[replace]\n'kit:1.2.0' = { path = 'fork' }", "Cargo.lock",
			strings.Replace(lock("1.2.0", source+"replace = 'kit 1.2.0'\n[[package]]\nname = 'kit'\nversion = '1.2.0'\n"), "'kit']", "'kit 1.2.0 (registry+https://git.example/rust-lang/crates.io-index)']", 1))},
		{name: "paths", files: crate("'0.1'", "", ".cargo/config.toml", "paths = ['fork']", "Cargo.lock", lock("0.1.0", source)), want: "1.2.0 in fork"},
	} {
		c.run(t, "kit")
	}
}

func TestGoOverrides(t *testing.T) {
	const uses, work = "module example.com/app\nrequire example.com/kit v1.0.0\n", "use ./app\nuse ./lib\n"
	const lib = "module example.com/lib\n"
	for _, c := range []overrideCase{
		{name: "another member's exclusion", want: "? which is excluded", files: testkit.Files{"go.work": work, "app/go.mod": uses, "lib/go.mod": lib + "exclude example.com/kit v1.0.0"}},
		{name: "replacements that conflict", want: "? differently", files: testkit.Files{"go.work": work,
			"app/go.mod": uses + "replace example.com/kit => example.com/kit v1.1.0", "lib/go.mod": lib + "replace example.com/kit => example.com/kit v1.2.0"}},
		{name: "a conflict that go.work settles", want: "v1.3.0", files: testkit.Files{"go.work": work + "replace example.com/kit => example.com/kit v1.3.0",
			"app/go.mod": uses + "replace example.com/kit => example.com/kit v1.1.0", "lib/go.mod": lib + "replace example.com/kit => example.com/kit v1.2.0"}},
		{name: "another member's dependency", want: "v1.4.0", files: testkit.Files{"go.work": work, "app/go.mod": uses, "lib/go.mod": lib + "require example.com/other v1.0.0",
			"home/go/pkg/mod/cache/download/example.com/other/@v/v1.0.0.mod": "module example.com/other\nrequire example.com/kit v1.4.0"}},
		{name: "a replacement's requirement", want: "v1.4.0", files: testkit.Files{
			"app/go.mod": uses + "require example.com/lib v1.0.0\nreplace example.com/lib => ../lib", "lib/go.mod": lib + "require example.com/kit v1.4.0"}},
		{name: "a workspace that go env turned off", env: []string{"GOENV=$ROOT/env"}, want: "v1.0.0", files: testkit.Files{
			"env": "GOWORK=off", "go.work": work, "app/go.mod": uses, "lib/go.mod": lib + "require example.com/kit v1.4.0"}},
		{name: "-modfile", env: []string{"GOFLAGS=-modfile=next.mod"}, want: "v1.4.0", files: testkit.Files{"app/go.mod": uses, "app/next.mod": lib + "require example.com/kit v1.4.0"}},
	} {
		c.in = "app"
		c.run(t, "example.com/kit")
	}
}

func TestConflictMarkersInBuildFilesGiveAWarning(t *testing.T) {
	const conflict = "<<<<<<< HEAD\n%s\n=======\n%[1]s\n>>>>>>> next\n"
	for _, c := range []struct{ manifest, content, file, entry string }{
		{"build.gradle", "", "gradle.lockfile", "org.acme:kit:1.0=runtimeClasspath"},
		{"settings.gradle", "", "build.gradle", "dependencies { api 'org.acme:kit:1.0' }"},
		{"build.gradle", "", "gradle.properties", "kitVersion=1.0"},
		{"Cargo.toml", "[package]", "Cargo.lock", "version = 4"},
		{"App.csproj", "<Project/>", "packages.lock.json", "{}"},
		{"go.work", "use .", "go.mod", "module example.com/app"},
	} {
		root := isolate(t)
		writeAll(t, root, testkit.Files{c.manifest: c.content, c.file: fmt.Sprintf(conflict, c.entry)})
		if warnings := strings.Join(open(t, root).Warnings, "\n"); !strings.Contains(warnings, c.file+" cannot be read") || !strings.Contains(warnings, "merge conflict") {
			t.Errorf("%s: %q", c.file, warnings)
		}
	}
}

// BenchmarkLockedDependencies shows that cost grows no faster than a project in
// which every locked package is also declared.
func BenchmarkLockedDependencies(b *testing.B) {
	type file struct{ name, head, entry, tail string }
	for _, files := range [][]file{
		{{"gradle.lockfile", "", "a:p%d:1.0=runtimeClasspath\n", ""}, {"build.gradle", "dependencies {\n", "api 'a:p%d:1.0'\n", "}"}},
		{{"packages.lock.json", `{"dependencies": {"net8.0": {`, `"p%d": {"type": "Direct", "resolved": "1.0.0"},`, `"": {}}}}`},
			{"App.csproj", "<Project><ItemGroup>", `<PackageReference Include="p%d" Version="1.0.0"/>`, "</ItemGroup></Project>"}},
		{{"Cargo.lock", "[[package]]\nname = 'app'\ndependencies = [", "'p%d',", "]\n"}, {"Cargo.lock", "", "[[package]]\nname = 'p%d'\nversion = '1.0.0'\nsource = 'r'\n", ""},
			{"Cargo.toml", "package.name = 'app'\n", "", ""}},
		{{"go.mod", "module example.com/app\n", "require example.com/p%d v1.0.0\nreplace example.com/p%[1]d => example.com/q v1.0.0\n", ""}},
		{{"pom.xml", "<project><dependencies>", pomUses("p%d", "", ""), "</dependencies>"},
			{"pom.xml", "<dependencyManagement><dependencies>", pomUses("p%d", "1.0", ""), "</dependencies></dependencyManagement></project>"}},
	} {
		for _, packages := range []int{2_000, 20_000} {
			b.Run(fmt.Sprint(files[0].name, "/", packages), func(b *testing.B) {
				root, contents := isolate(b), testkit.Files{}
				for _, f := range files {
					content := []byte(f.head)
					for i := 0; i < packages && f.entry != ""; i++ {
						content = fmt.Appendf(content, f.entry, i)
					}
					contents[f.name] += string(content) + f.tail
				}
				writeAll(b, root, contents)
				for b.Loop() {
					if project := open(b, root); len(project.Warnings) > 0 {
						b.Fatal(project.Warnings)
					}
				}
			})
		}
	}
}
