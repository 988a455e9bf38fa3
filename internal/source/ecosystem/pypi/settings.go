package pypi

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// indexes are where a project gets its packages.
type indexes struct {
	main  string
	extra []string
}

// indexSettings returns pip's variables for the indexes that the project uses
// for name. They are not flags, which would show a password to every user.
func indexSettings(f *dep.Folder, name string) []string {
	if f.Dir == "" {
		return nil
	}
	found := readRequirements(f).indexes
	files := []string{filepath.Join(f.Dir, "pyproject.toml"), filepath.Join(f.Dir, "Pipfile")}
	if workspace, ok := f.Above("uv.lock"); ok {
		files = append(files, filepath.Join(filepath.Dir(workspace), "pyproject.toml"))
	}
	for _, file := range dep.NonEmpty(files...) {
		doc, _ := dep.Load(f, file, dep.ParseValue)
		found.add(doc, name)
	}
	var env []string
	if main := webURLs(found.main); main != "" {
		env = append(env, "PIP_INDEX_URL="+main)
	}
	if extra := webURLs(found.extra...); extra != "" {
		env = append(env, "PIP_EXTRA_INDEX_URL="+extra)
	}
	return env
}

func (x *indexes) add(doc dep.Value, name string) {
	tool := doc.At("tool")
	assigned := cmp.Or(sourceOf(doc, name).Text("index"), tool.Text("poetry", "dependencies", name, "source"), doc.Text("packages", name, "index"))
	x.main = cmp.Or(x.main, tool.Text("uv", "index-url"))
	x.extra = append(x.extra, tool.At("uv", "extra-index-url").Texts()...)
	for _, source := range slices.Concat(tool.At("uv", "index").List(), tool.At("poetry", "source").List(), tool.At("pdm", "source").List(), doc.At("source").List()) {
		url, priority := source.Text("url"), source.Text("priority")
		switch {
		case assigned != "" && source.Text("name") == assigned:
			*x = indexes{main: url}
			return
		case source.At("explicit").Is(true) || priority == "explicit":
		case x.main == "" && (source.At("default").Is(true) || priority == "default" || priority == "primary" || strings.EqualFold(source.Text("name"), "pypi")):
			x.main = url
		default:
			x.extra = append(x.extra, url)
		}
	}
}

// webURLs fills in ${VARIABLES}, as the project's own tools would.
func webURLs(urls ...string) string {
	var kept []string
	for _, url := range dep.NonEmpty(urls...) {
		if strings.Contains(url, "${") {
			url = os.ExpandEnv(url)
		}
		if (strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")) && !strings.ContainsAny(url, " \t\r\n\x00") {
			kept = append(kept, url)
		}
	}
	return strings.Join(kept, " ")
}

func registries(c *dep.Client, name string) []string {
	return append(indexSettings(c.Project, name), c.Getenv("PIP_INDEX_URL"), c.Getenv("PIP_EXTRA_INDEX_URL"))
}
