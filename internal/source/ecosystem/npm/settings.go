package npm

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// registrySettings returns an .npmrc with the project's registries, credentials
// and proxies. Everything else stays behind, since settings such as git,
// script-shell and node-options name programs to run.
func registrySettings(f *dep.Folder) string {
	var lines []string
	for dir := range disk.Upwards(f.Dir) {
		if dir == f.Dir || disk.Exists(filepath.Join(dir, manifestName)) {
			// Later lines win, so nearer folders go last.
			lines = slices.Concat(fromClassicYarnrc(f, dir), fromYarnrc(f, dir), fromBunfig(f, dir), fromNpmrc(f, dir), lines)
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
				value = filepath.ToSlash(disk.Join(dir, value))
			}
			kept = append(kept, key+"="+value)
		case "registry", "_authToken", "_auth", "username", "_password", "proxy", "https-proxy", "noproxy", "ca", "ca[]", "strict-ssl":
			kept = append(kept, key+"="+value)
		}
	}
	return kept
}

// server is a registry, as another manager's settings give it.
type server struct {
	URL   string `yaml:"npmRegistryServer"`
	Token string `yaml:"npmAuthToken"`
}

// lines returns the .npmrc that makes s the registry of a scope, or with none, of all.
func (s server) lines(scope string) []string {
	_, address, ok := strings.Cut(s.URL, "://")
	if !ok || strings.ContainsAny(scope+address, "=;# ") {
		return nil
	}
	lines := []string{"registry=" + s.URL}
	if scope != "" {
		lines[0] = "@" + strings.TrimPrefix(scope, "@") + ":" + lines[0]
	}
	if s.Token != "" {
		lines = append(lines, "//"+strings.TrimSuffix(address, "/")+"/:_authToken="+s.Token)
	}
	return lines
}

func fromYarnrc(f *dep.Folder, dir string) []string {
	type yarnrc struct {
		server `yaml:",inline"`
		Scopes map[string]server `yaml:"npmScopes"`
	}
	settings, _ := dep.Load(f, filepath.Join(dir, ".yarnrc.yml"), parseYAML[yarnrc])
	lines := settings.lines("")
	for _, scope := range slices.Sorted(maps.Keys(settings.Scopes)) {
		lines = append(lines, settings.Scopes[scope].lines(scope)...)
	}
	return lines
}

// fromClassicYarnrc reads lines such as `"@scope:registry" "URL"`.
func fromClassicYarnrc(f *dep.Folder, dir string) (lines []string) {
	data, _ := f.Read(filepath.Join(dir, ".yarnrc"))
	for line := range strings.Lines(strings.ReplaceAll(string(data), `"`, "")) {
		words := append(strings.Fields(line), "", "")
		if scope, ok := strings.CutSuffix(words[0], "registry"); ok && (scope == "" || scope[0] == '@') {
			lines = append(lines, server{URL: words[1]}.lines(strings.TrimSuffix(scope, ":"))...)
		}
	}
	return lines
}

// fromBunfig reads registries that are each a URL, or a table with a URL and a token.
func fromBunfig(f *dep.Folder, dir string) []string {
	serverOf := func(v dep.Value) server {
		token := v.Text("token")
		if variable, ok := strings.CutPrefix(token, "$"); ok && dep.IsWord(variable, "") {
			token = "${" + variable + "}"
		}
		return server{cmp.Or(v.Text(), v.Text("url")), token}
	}
	settings, _ := dep.Load(f, filepath.Join(dir, "bunfig.toml"), dep.ParseValue)
	lines := serverOf(settings.At("install", "registry")).lines("")
	for scope, v := range settings.At("install", "scopes").Entries() {
		lines = append(lines, serverOf(v).lines(scope)...)
	}
	return lines
}

func registries(c *dep.Client, name string) []string {
	scope, _, _ := strings.Cut(name, "/")
	all := slices.Concat(fromNpmrc(&dep.Folder{}, disk.Home("")), strings.Split(registrySettings(c.Project), "\n"))
	chosen := slices.DeleteFunc(all, func(line string) bool {
		return !strings.HasPrefix(line, "registry=") && !strings.HasPrefix(line, scope+":registry=")
	})
	return append(chosen, c.Getenv("npm_config_registry"), c.Getenv("NPM_CONFIG_REGISTRY"))
}
