package maven

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// invocation is what a plain `mvn` in a project's folder is given besides the
// POMs: options, properties and settings files.
type invocation struct {
	getenv func(string) string
	// elsewhere is set for a POM that is not built on this machine.
	elsewhere bool
	// root is the folder that holds .mvn, if there is one.
	root string
	// user properties override a POM's; system properties only fill its gaps.
	user, system map[string]string
	// profiles are those switched on or off by name.
	profiles map[string]bool
	// settings are in order of precedence.
	settings []settingsFile
	// userSettings is the file that ~/.m2/settings.xml or an option stands for, and
	// ownSettings says that the project's options chose it.
	userSettings dep.Node
	ownSettings  bool
	// settingsProblem says why one of the files could not be read.
	settingsProblem error
}

type settingsFile struct {
	dep.Node
	file string
	// ofProject marks a file that mvn would not read outside the project.
	ofProject bool
}

func readInvocation(f *dep.Folder, getenv func(string) string) *invocation {
	in := &invocation{getenv: getenv, user: map[string]string{}, system: map[string]string{}, profiles: map[string]bool{}}
	options, jvm := words(getenv("MAVEN_ARGS")), words(getenv("MAVEN_OPTS"))
	var projectSettings, projectGlobal string
	maven4 := false
	if dir, ok := f.Above(".mvn"); ok {
		in.root = filepath.Dir(dir)
		read := func(name string) string {
			data, _ := f.Read(filepath.Join(dir, name))
			return string(data)
		}
		if maven4 = isMaven4(in.root); maven4 {
			in.addUserProperties(f, disk.Home("", ".m2"))
			in.addUserProperties(f, dir)
		}
		config := words(read("maven.config"))
		projectSettings, projectGlobal = in.lastPath(config, "-s", "--settings"), in.lastPath(config, "-gs", "--global-settings")
		options, jvm = append(config, options...), append(words(read("jvm.config")), jvm...)
	}
	define(in.user, options)
	define(in.system, jvm)

	userSettings := in.lastPath(options, "-s", "--settings")
	in.ownSettings = userSettings != "" && userSettings == projectSettings
	in.userSettings = in.addSettings(f, cmp.Or(userSettings, disk.Home("", ".m2", "settings.xml")), in.ownSettings)
	if userSettings != "" && !disk.Exists(userSettings) {
		in.settingsProblem = fmt.Errorf("the settings file %s does not exist", userSettings)
	}
	if maven4 {
		in.addSettings(f, filepath.Join(in.root, ".mvn", "settings.xml"), true)
	}
	global := in.lastPath(options, "-gs", "--global-settings")
	in.addSettings(f, cmp.Or(global, installationSettings()), global != "" && global == projectGlobal)

	for _, s := range in.settings {
		for _, id := range s.All("activeProfiles", "activeProfile") {
			in.profiles[id.Text()] = true
		}
	}
	for _, id := range strings.Split(strings.Join(values(options, "-P", "--activate-profiles"), ","), ",") {
		in.profiles[strings.Trim(id, "!-+? ")] = !strings.ContainsAny(id[:len(id)-len(strings.TrimLeft(id, "!-+? "))], "!-")
	}
	delete(in.profiles, "")
	return in
}

// addUserProperties reads Maven 4's file in a folder, under its present and its earlier name.
func (in *invocation) addUserProperties(f *dep.Folder, dir string) {
	for _, name := range []string{"maven-user.properties", "maven.properties"} {
		data, _ := f.Read(filepath.Join(dir, name))
		addProperties(in.user, string(data))
	}
}

func (in *invocation) addSettings(f *dep.Folder, file string, ofProject bool) dep.Node {
	if file == "" || slices.ContainsFunc(in.settings, func(s settingsFile) bool { return s.file == file }) {
		return dep.Node{}
	}
	root, ok := dep.Load(f, file, dep.XML[dep.Node])
	if ok {
		in.settings = append(in.settings, settingsFile{root, file, ofProject})
	} else if disk.Exists(file) {
		in.settingsProblem = fmt.Errorf("%s cannot be read", file)
	}
	return root
}

// installation returns the folder of the mvn in PATH, or "".
func installation() string {
	program, err := exec.LookPath("mvn")
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(filepath.Dir(program))
}

func installationSettings() string {
	if home := installation(); home != "" {
		return filepath.Join(home, "conf", "settings.xml")
	}
	return ""
}

// isMaven4 reports whether the project is built with Maven 4, which reads files
// in .mvn that Maven 3 ignores.
func isMaven4(root string) bool {
	if wrapper, err := dep.ReadFile(filepath.Join(root, ".mvn", "wrapper", "maven-wrapper.properties")); err == nil {
		return strings.Contains(string(wrapper), "apache-maven-4")
	}
	data, _ := dep.ReadFile(filepath.Join(root, manifestName))
	project, _ := dep.XML[dep.Node](data)
	return pom{Node: project}.infers() || installation() != "" && len(disk.Match(filepath.Join(installation(), "lib"), "maven-core-4*")) > 0
}

var word = text.Pattern(`(?m)^\s*#.*|(?:"[^"\n]*"|\S)+`)

// words splits a file or a variable of options, without its comments and quotes.
func words(s string) []string {
	var all []string
	for _, w := range word().FindAllString(s, -1) {
		if !strings.HasPrefix(strings.TrimSpace(w), "#") {
			all = append(all, strings.ReplaceAll(w, `"`, ""))
		}
	}
	return all
}

// values returns each value of an option: "-Pa", "-P a", "--long=a" or "--long a".
func values(options []string, short, long string) []string {
	var all []string
	for i, option := range options {
		if (option == short || option == long) && i+1 < len(options) {
			all = append(all, options[i+1])
		} else if value, ok := strings.CutPrefix(option, long+"="); ok {
			all = append(all, value)
		} else if value, ok := strings.CutPrefix(option, short); ok {
			all = append(all, strings.TrimPrefix(value, "="))
		}
	}
	return all
}

func define(properties map[string]string, options []string) {
	for _, definition := range values(options, "-D", "--define") {
		name, value, given := strings.Cut(definition, "=")
		if !given {
			value = "true"
		}
		properties[name] = value
	}
}

// addProperties reads the one-line entries of a Java properties file.
func addProperties(properties map[string]string, content string) {
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if at := strings.IndexAny(line, "=: \t"); at > 0 && line[0] != '#' && line[0] != '!' {
			properties[line[:at]] = strings.NewReplacer(`\:`, ":", `\=`, "=").Replace(strings.TrimLeft(line[at:], "=: \t"))
		}
	}
}

// lastPath returns the file that an option names.
func (in *invocation) lastPath(options []string, short, long string) string {
	if all := values(options, short, long); len(all) > 0 {
		return disk.Join(in.root, in.expand(all[len(all)-1]))
	}
	return ""
}

// expand fills in what options and settings may refer to; it is empty if that fails.
func (in *invocation) expand(s string) string {
	expanded, _ := dep.Expand(s, "${", "}", in.property)
	return expanded
}

func (in *invocation) property(name string) (string, bool) {
	value := cmp.Or(in.user[name], in.system[name])
	switch variable, fromEnvironment := strings.CutPrefix(name, "env."); {
	case value != "":
	case fromEnvironment:
		value = in.getenv(variable)
	case name == "user.home":
		value = disk.Home("")
	case slices.Contains([]string{"session.rootDirectory", "session.topDirectory", "project.rootDirectory", "maven.multiModuleProjectDirectory"}, name):
		value = in.root
	}
	return value, value != ""
}

// localRepository returns the folder where this build keeps its downloads.
func (in *invocation) localRepository() localRepository {
	dir := in.expand("${maven.repo.local}")
	for _, s := range in.settings {
		dir = cmp.Or(dir, in.expand(s.Text("localRepository")))
	}
	if dir == "" || in.root == "" && !filepath.IsAbs(dir) {
		return localRepository(disk.Home("", ".m2", "repository"))
	}
	return localRepository(disk.Join(in.root, dir))
}
