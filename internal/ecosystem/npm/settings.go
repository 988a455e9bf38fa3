package npm

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/ecosystem/dep"
)

// registrySettings returns an .npmrc with the project's registries, credentials
// and proxies. Everything else stays behind, since settings such as git,
// script-shell and node-options name programs to run.
func registrySettings(f *dep.Folder) string {
	var lines []string
	for dir := range dep.Upwards(f.Dir) {
		if dir == f.Dir || dep.Exists(filepath.Join(dir, manifestName)) {
			// Later lines win, so nearer folders go last.
			lines = slices.Concat(fromYarnrc(f, dir), fromNpmrc(f, dir), lines)
		}
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.ContainsAny(line, "\r\n") }), "\n") + "\n"
}

func fromNpmrc(f *dep.Folder, dir string) []string {
	data, _ := f.Read(filepath.Join(dir, ".npmrc"))
	var kept []string
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if strings.ContainsAny(key, ";# \t") {
			continue
		}
		setting := key
		if strings.HasPrefix(key, "@") || strings.HasPrefix(key, "//") {
			setting = key[strings.LastIndexByte(key, ':')+1:]
		}
		switch setting {
		case "cafile", "certfile", "keyfile":
			if !strings.ContainsAny(value, `$~"`) {
				value = filepath.ToSlash(dep.Join(dir, value))
			}
			kept = append(kept, key+"="+value)
		case "registry", "_authToken", "_auth", "username", "_password", "proxy", "https-proxy", "noproxy", "ca", "ca[]", "strict-ssl":
			kept = append(kept, key+"="+value)
		}
	}
	return kept
}

func fromYarnrc(f *dep.Folder, dir string) []string {
	type server struct {
		URL   string `yaml:"npmRegistryServer"`
		Token string `yaml:"npmAuthToken"`
	}
	type yarnrc struct {
		server `yaml:",inline"`
		Scopes map[string]server `yaml:"npmScopes"`
	}
	var lines []string
	add := func(key string, s server) {
		if _, address, ok := strings.Cut(s.URL, "://"); ok && !strings.ContainsAny(key+address, "=;# ") {
			lines = append(lines, key+"="+s.URL)
			if s.Token != "" {
				lines = append(lines, "//"+strings.TrimSuffix(address, "/")+"/:_authToken="+s.Token)
			}
		}
	}
	settings, _ := dep.Load(f, filepath.Join(dir, ".yarnrc.yml"), parseYAML[yarnrc])
	add("registry", settings.server)
	for _, scope := range slices.Sorted(maps.Keys(settings.Scopes)) {
		add("@"+scope+":registry", settings.Scopes[scope])
	}
	return lines
}

func registries(c *dep.Client, name string) []string {
	scope, _, _ := strings.Cut(name, "/")
	chosen := slices.DeleteFunc(strings.Split(registrySettings(c.Project), "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "registry=") && !strings.HasPrefix(line, scope+":registry=")
	})
	return append(chosen, c.Getenv("npm_config_registry"), c.Getenv("NPM_CONFIG_REGISTRY"))
}
