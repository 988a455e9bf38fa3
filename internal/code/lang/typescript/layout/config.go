package layout

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// maxConfigs bounds how many tsconfig files one may extend or refer to, cycles included.
const maxConfigs = 64

// Config is a tsconfig.json, laid over those that it extends.
type Config struct {
	// Path is the file's own.
	Path string
	// Types names the packages whose globals the program sees. If it is nil, it sees all of @types.
	Types []string
	// JSXImportSource is the package whose runtime JSX is compiled for, if it is named.
	JSXImportSource string

	baseURL, pathsDir        string // paths start in pathsDir when there is no baseURL
	paths                    fields
	module, moduleResolution string
	customConditions         []string
	files, include, exclude  []string
	references               []string
	extended                 int
}

// The values of moduleResolution that differ for us.
const (
	unconfigured = ""
	node10       = "node10"
	node16       = "node16"
	bundler      = "bundler"
)

func (c *Config) resolution() string {
	switch setting := strings.ToLower(cmp.Or(c.moduleResolution, c.module)); {
	case setting == "":
		return unconfigured
	case setting == "node" || setting == node10 || setting == "commonjs":
		return node10
	case strings.HasPrefix(setting, "node"):
		return node16
	}
	return bundler
}

// places returns where paths and baseUrl send a specifier.
func (c *Config) places(specifier string) []string {
	if c == nil {
		return nil
	}
	places := joinAll(cmp.Or(c.baseURL, c.pathsDir), c.paths.everyTarget(specifier))
	if c.baseURL != "" {
		places = append(places, path.Join(c.baseURL, specifier))
	}
	return places
}

// Config returns the tsconfig that governs file, or nil: the nearest one or, if
// that does not include the file, the one among its references that does.
func (l *Layout) Config(file string) *Config {
	config, known := l.configOf[file]
	if known {
		return config
	}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		nearest := cmp.Or(l.configAt(path.Join(dir, "tsconfig.json")), l.configAt(path.Join(dir, "jsconfig.json")))
		if including := l.including(nearest, file); including != nil {
			config = including
			break
		}
		if config = cmp.Or(config, nearest); dir == path.Dir(dir) {
			break
		}
	}
	l.configOf[file] = config
	return config
}

// including returns the first of a config and its references, at any depth, that includes file.
func (l *Layout) including(config *Config, file string) *Config {
	all := []*Config{config}
	for i := 0; i < min(len(all), maxConfigs); i++ {
		if all[i] == nil {
			continue
		}
		if all[i].includes(file) {
			return all[i]
		}
		for _, reference := range all[i].references {
			if next := cmp.Or(l.configAt(path.Join(reference, "tsconfig.json")), l.configAt(reference)); !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return nil
}

func (c *Config) includes(file string) bool {
	covers := func(pattern string) bool {
		return pattern == "." || doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	}
	include := c.include
	if include == nil && c.files == nil {
		include = []string{path.Dir(c.Path)}
	}
	return slices.Contains(c.files, file) || slices.ContainsFunc(include, covers) && !slices.ContainsFunc(c.exclude, covers)
}

// configAt reads a file as a tsconfig, and returns nil if there is none.
func (l *Layout) configAt(file string) *Config {
	config, known := l.configs[file]
	if !known && l.source.Has(file) {
		config = &Config{Path: file}
		l.apply(config, l.source, file)
		l.configs[file] = config
	}
	return config
}

// apply lays a tsconfig over those that it extends. One that cannot be read is passed over.
func (l *Layout) apply(c *Config, source *model.Source, file string) {
	v := parseJSON(source.Read(file))
	for _, parent := range v.get("extends").leaves() {
		if holder, name := l.extended(source, file, parent); name != "" && c.extended < maxConfigs {
			c.extended++
			l.apply(c, holder, name)
		}
	}
	options := v.get("compilerOptions")
	c.module, c.moduleResolution = cmp.Or(options.get("module").text, c.module), cmp.Or(options.get("moduleResolution").text, c.moduleResolution)
	c.JSXImportSource = cmp.Or(options.get("jsxImportSource").text, c.JSXImportSource)
	override(&c.Types, options.get("types"), nil)
	override(&c.customConditions, options.get("customConditions"), nil)
	if source == l.source { // a path in another package leads to none of these files
		c.applyPaths(v, file)
	}
}

func (c *Config) applyPaths(v value, file string) {
	const ownFolder = "${configDir}"
	locate := func(name string) string {
		if rest, is := strings.CutPrefix(name, ownFolder); is {
			return path.Join(path.Dir(c.Path), rest)
		}
		return path.Join(path.Dir(file), strings.ReplaceAll(name, `\`, "/"))
	}
	options := v.get("compilerOptions")
	if baseURL := options.get("baseUrl").text; baseURL != "" {
		c.baseURL = locate(baseURL)
	}
	if paths := options.get("paths").fields; paths != nil {
		c.paths, c.pathsDir = paths, path.Dir(file)
		for _, f := range paths {
			for i, target := range f.value.list {
				if rest, is := strings.CutPrefix(target.text, ownFolder); is {
					f.value.list[i].text, c.pathsDir = "."+rest, path.Dir(c.Path)
				}
			}
		}
	}
	override(&c.files, v.get("files"), locate)
	override(&c.include, v.get("include"), locate)
	override(&c.exclude, v.get("exclude"), locate)
	if file == c.Path { // references are not inherited
		override(&c.references, v.get("references"), locate)
	}
}

// override replaces a setting if the list is given, even as an empty one.
func override(setting *[]string, given value, locate func(string) string) {
	if given.list == nil {
		return
	}
	*setting = []string{}
	for _, item := range given.leaves() {
		if locate != nil {
			item = locate(item)
		}
		*setting = append(*setting, item)
	}
}

// extended finds the tsconfig that one in a source extends: by its path, or in a
// package of the workspace, or in an installed one.
func (l *Layout) extended(source *model.Source, file, parent string) (*model.Source, string) {
	find := func(source *model.Source, place string) (*model.Source, string) {
		return source, search{Layout: &Layout{source: source}}.existing(place, "", ".json", "/tsconfig.json")
	}
	holder, name := find(source, path.Join(path.Dir(file), parent))
	if name != "" || IsRelative(parent) || source != l.source {
		return holder, name
	}
	subpath := cmp.Or(strings.TrimPrefix(parent[len(PackageOf(parent)):], "/"), "tsconfig.json")
	for _, m := range l.Packages() {
		if m.Name == PackageOf(parent) {
			return find(source, path.Join(m.Dir, subpath))
		}
	}
	if l.installed != nil {
		if provider, is := l.installed(file, parent); is {
			return find(provider.Source, subpath)
		}
	}
	return nil, ""
}
