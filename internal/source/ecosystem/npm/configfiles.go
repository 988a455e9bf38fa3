package npm

import (
	"cmp"
	"encoding/base64"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// settingName drops the scope or the address that a key starts with.
func settingName(key string) string {
	if strings.HasPrefix(key, "@") || strings.HasPrefix(key, "//") {
		return key[strings.LastIndexByte(key, ':')+1:]
	}
	return key
}

func namesFile(key string) bool {
	return slices.Contains([]string{"cafile", "certfile", "keyfile"}, settingName(key))
}

func isPassedOn(key string) bool {
	return namesFile(key) || slices.Contains([]string{
		"registry", "scope", "replace-registry-host", "_authToken", "_auth", "username", "_password",
		"proxy", "https-proxy", "noproxy", "ca", "ca[]", "strict-ssl",
	}, settingName(key))
}

func parseNpmrc(data []byte, dir string) (settings []setting, _ error) {
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.Trim(key, " \t\"'"), strings.TrimSpace(value)
		if strings.ContainsAny(key, ";# \t") || !isPassedOn(key) {
			continue
		}
		if settingName(key) == "registry" {
			value = strings.Trim(value[:strings.IndexAny(value+"#", ";#")], " \t\"'")
		} else if namesFile(key) && !strings.ContainsAny(value, `$~"`) {
			value = filepath.ToSlash(disk.Join(dir, value))
		}
		settings = append(settings, setting{key, value})
	}
	return settings, nil
}

// server is a registry, as another manager's settings give it.
type server struct {
	URL   string `yaml:"npmRegistryServer"`
	Token string `yaml:"npmAuthToken"`
	// Login is "user:password", which may already be in base64.
	Login string `yaml:"npmAuthIdent"`
}

// settings makes s the registry of a scope, or with none, of all packages.
func (s server) settings(scope string) []setting {
	if scope = strings.TrimPrefix(scope, "@"); scope != "" {
		scope = "@" + scope + ":"
	}
	switch {
	case s.URL != "":
		return append(s.credentials(), setting{scope + "registry", s.URL})
	case s.Token != "" && scope != "":
		return []setting{{scope + "_authToken", s.Token}}
	}
	return nil
}

func (s server) credentials() (settings []setting) {
	if strings.Contains(s.Login, ":") {
		s.Login = base64.StdEncoding.EncodeToString([]byte(s.Login))
	}
	if s.Login != "" {
		settings = append(settings, setting{loginKey(s.URL, "_auth"), s.Login})
	}
	if s.Token != "" {
		settings = append(settings, setting{loginKey(s.URL, "_authToken"), s.Token})
	}
	return settings
}

// parseYarnrc reads Yarn berry's .yarnrc.yml. Its variables may have fallbacks,
// which npm does not know, so they are filled in here.
func (s config) parseYarnrc(data []byte, _ string) ([]setting, error) {
	type yarnrc struct {
		server     `yaml:",inline"`
		Scopes     map[string]server `yaml:"npmScopes"`
		Registries map[string]server `yaml:"npmRegistries"`
	}
	expanded := func(given server) server {
		for _, field := range []*string{&given.URL, &given.Token, &given.Login} {
			if value, err := s.ExpandEnv(*field); err == nil {
				*field = value
			}
		}
		return given
	}
	file, err := parseYAML[yarnrc](data)
	settings := expanded(file.server).settings("")
	for _, address := range slices.Sorted(maps.Keys(file.Registries)) {
		login := file.Registries[address]
		login.URL = address
		settings = append(settings, expanded(login).credentials()...)
	}
	for _, scope := range slices.Sorted(maps.Keys(file.Scopes)) {
		settings = append(settings, expanded(file.Scopes[scope]).settings(scope)...)
	}
	return settings, err
}

// parseClassicYarnrc reads lines such as `"@scope:registry" "URL"` and `--install.registry URL`.
func parseClassicYarnrc(data []byte, _ string) (settings []setting, _ error) {
	for line := range strings.Lines(strings.NewReplacer(`"`, "", "'", "").Replace(string(data))) {
		words := append(strings.Fields(line), "", "")
		scope, ok := strings.CutSuffix(strings.TrimSuffix(words[0], ":"), "registry")
		if slices.Contains([]string{"--", "--install.", "--*."}, scope) {
			scope = ""
		}
		if ok && (scope == "" || scope[0] == '@') {
			settings = append(settings, server{URL: words[1]}.settings(strings.TrimSuffix(scope, ":"))...)
		}
	}
	return settings, nil
}

var bareVariable = text.Pattern(`^\$(\w+)$`)

// parseBunfig reads registries that are each a URL, or a table with a URL and a login.
func parseBunfig(data []byte, _ string) ([]setting, error) {
	braced := func(value string) string { return bareVariable().ReplaceAllString(value, "$${$1}") }
	settingsOf := func(v dep.Value, scope string) []setting {
		s := server{URL: braced(cmp.Or(v.Text(), v.Text("url"))), Token: braced(v.Text("token"))}
		if user := v.Text("username"); user != "" {
			s.Login, _ = new(dep.Client).ExpandEnv(braced(user) + ":" + braced(v.Text("password")))
		}
		return s.settings(scope)
	}
	file, err := dep.ParseValue(data)
	settings := settingsOf(file.At("install", "registry"), "")
	for scope, v := range file.At("install", "scopes").Entries() {
		settings = append(settings, settingsOf(v, scope)...)
	}
	return settings, err
}

// parsePnpmSettings reads pnpm-workspace.yaml or the user's config.yaml. There
// "registries" maps either scopes to addresses, or addresses to their scopes and
// prefixes. A prefix is kept as the setting "PREFIX:registry".
func parsePnpmSettings(data []byte, _ string) (settings []setting, _ error) {
	file, err := parseYAML[map[string]yaml.Node](data)
	add := func(key string, address string) {
		if strings.Contains(address, "${") { // pnpm fills in no variables here, lest they leak
			address = "unknown"
		}
		settings = append(settings, setting{strings.TrimPrefix(strings.TrimPrefix(key, "@:"), "default:"), address})
	}
	for _, key := range slices.Sorted(maps.Keys(file)) {
		if settingName(key) == "registry" {
			add(key, file[key].Value)
		}
	}
	for _, section := range []string{"namedRegistries", "registries"} {
		var entries map[string]yaml.Node
		if node, ok := file[section]; ok {
			err = cmp.Or(err, node.Decode(&entries))
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			var address string
			var routes struct{ Scopes, Prefix stringList }
			if node := entries[key]; node.Decode(&address) == nil {
				add(key+":registry", address)
			} else {
				err = cmp.Or(err, node.Decode(&routes))
			}
			for _, name := range slices.Concat(routes.Scopes, routes.Prefix) {
				add(name+":registry", key)
			}
		}
	}
	return settings, err
}

// stringList is a YAML list of strings, or one string.
type stringList []string

func (l *stringList) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = stringList{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}
