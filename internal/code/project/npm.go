package project

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/searchdocs/searchdocs/internal/base/jsonc"
)

// maxExtends bounds how many tsconfig files one may pull in, cycles included.
const maxExtends = 32

func readPackageJSON(p *Project, content []byte, _ ReadFunc) error {
	var manifest struct {
		Name                                 string
		Source, Types, Typings, Module, Main json.RawMessage
		Bin, Exports, Workspaces             json.RawMessage
		Imports                              map[string]json.RawMessage
	}
	if err := unmarshalJSONC(content, &manifest); err != nil {
		return err
	}
	p.Name = manifest.Name
	p.Members = p.join(leaves(manifest.Workspaces, 0)...)
	subpaths := exportedSubpaths(manifest.Exports)
	for _, field := range []json.RawMessage{manifest.Source, manifest.Types, manifest.Typings, manifest.Module, manifest.Main} {
		subpaths["."] = append(subpaths["."], leaves(field, 0)...)
	}
	for _, subpath := range slices.Sorted(maps.Keys(subpaths)) {
		if targets := p.join(subpaths[subpath]...); len(targets) > 0 {
			p.Aliases = append(p.Aliases, Alias{p.Name + subpath[1:], targets})
			p.Entries = append(p.Entries, targets...)
		}
	}
	for pattern, targets := range manifest.Imports {
		p.Aliases = append(p.Aliases, Alias{pattern, p.join(leaves(targets, 0)...)})
	}
	p.Entries = slices.Compact(slices.Sorted(slices.Values(append(p.Entries, p.join(leaves(manifest.Bin, 0)...)...))))
	return nil
}

// exportedSubpaths reads an exports field: a map of subpaths, or the targets of ".".
func exportedSubpaths(exports json.RawMessage) map[string][]string {
	subpaths := map[string][]string{}
	var fields map[string]json.RawMessage
	if json.Unmarshal(exports, &fields) == nil {
		for key, value := range fields {
			if strings.HasPrefix(key, ".") {
				subpaths[key] = leaves(value, 0)
			}
		}
	}
	if len(subpaths) == 0 {
		subpaths["."] = leaves(exports, 0)
	}
	return subpaths
}

// leaves returns the strings of a JSON value. Of export conditions, those that
// lead to sources and declarations come first.
func leaves(raw json.RawMessage, depth int) []string {
	const maxDepth = 8
	var (
		one    string
		list   []json.RawMessage
		fields map[string]json.RawMessage
	)
	switch {
	case depth > maxDepth:
	case json.Unmarshal(raw, &one) == nil:
		return []string{one}
	case json.Unmarshal(raw, &fields) == nil:
		for _, key := range append([]string{"source", "types", "import"}, slices.Sorted(maps.Keys(fields))...) {
			if value, ok := fields[key]; ok {
				list = append(list, value)
				delete(fields, key)
			}
		}
	case json.Unmarshal(raw, &list) != nil:
		return nil
	}
	var all []string
	for _, value := range list {
		all = append(all, leaves(value, depth+1)...)
	}
	return all
}

func readPnpmWorkspace(p *Project, content []byte, _ ReadFunc) error {
	var workspace struct{ Packages []string }
	err := yaml.Unmarshal(content, &workspace)
	p.Members = p.join(workspace.Packages...)
	return err
}

// tsOptions are the options in force after a chain of extends.
type tsOptions struct {
	baseURL  string
	paths    map[string][]string
	pathsDir string // paths start here when there is no baseUrl
	files    int
}

func readTSConfig(p *Project, content []byte, read ReadFunc) error {
	var options tsOptions
	if err := options.apply(p.Dir, content, read); err != nil {
		return err
	}
	base := Project{Dir: options.pathsDir}
	if options.baseURL != "" {
		base.Dir, p.Roots = options.baseURL, []string{options.baseURL}
	}
	for pattern, targets := range options.paths {
		p.Aliases = append(p.Aliases, Alias{pattern, base.join(targets...)})
	}
	return nil
}

// apply lays a tsconfig over those it extends. One outside the source is passed over.
func (o *tsOptions) apply(dir string, content []byte, read ReadFunc) error {
	var config struct {
		Extends         json.RawMessage
		CompilerOptions struct {
			BaseURL string
			Paths   map[string][]string
		}
	}
	if err := unmarshalJSONC(content, &config); err != nil {
		return err
	}
	for _, parent := range leaves(config.Extends, 0) {
		name := path.Join(dir, strings.TrimSuffix(parent, ".json")+".json")
		if o.files++; o.files > maxExtends {
			break
		}
		if inherited, err := read(name); err == nil {
			if err := o.apply(path.Dir(name), inherited, read); err != nil {
				return err
			}
		}
	}
	if baseURL := config.CompilerOptions.BaseURL; baseURL != "" {
		o.baseURL = path.Join(dir, baseURL)
	}
	if paths := config.CompilerOptions.Paths; paths != nil {
		o.paths, o.pathsDir = paths, dir
	}
	return nil
}

// unmarshalJSONC reads JSON that may hold comments and trailing commas.
func unmarshalJSONC[T any](content []byte, into *T) error {
	if json.Valid(content) {
		return json.Unmarshal(content, into)
	}
	standard, err := jsonc.Standard(content)
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}
