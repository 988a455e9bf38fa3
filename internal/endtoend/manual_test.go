//go:build linux

package endtoend

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

// The tests of the manual run its examples as they are written. Whatever an
// example names, a package or a file, belongs in testdata/manual.txtar.

// page is the README or a page of docs/.
type page struct {
	// name is relative to the repository's root.
	name    string
	blocks  []block
	links   []string
	anchors []string
}

// block is a fenced block of code.
type block struct{ language, text string }

func repositoryRoot(t *testing.T) string {
	root, err := filepath.Abs("../..")
	testkit.OK(t, err)
	return root
}

func manual(t *testing.T) (pages []page) {
	root := os.DirFS(repositoryRoot(t))
	names, err := fs.Glob(root, "docs/*.md")
	testkit.OK(t, err)
	for _, name := range append(names, "README.md") {
		source, err := fs.ReadFile(root, name)
		testkit.OK(t, err)
		pages = append(pages, parsePage(name, source))
	}
	return pages
}

func parsePage(name string, source []byte) page {
	p, notInAnchor := page{name: name}, regexp.MustCompile(`[^\pL\pN _-]`)
	_ = ast.Walk(goldmark.DefaultParser().Parse(mdtext.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.FencedCodeBlock:
			p.blocks = append(p.blocks, block{string(n.Language(source)), string(n.Lines().Value(source))})
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
		case *ast.Heading:
			title := notInAnchor.ReplaceAllString(strings.ToLower(string(n.Lines().Value(source))), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(title, " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return p
}

func TestManualLinks(t *testing.T) {
	pages, inReadme := manual(t), map[string]bool{"README.md": true}
	for _, p := range pages {
		for _, link := range p.links {
			to, err := url.Parse(link)
			testkit.OK(t, err)
			if to.Scheme != "" {
				continue
			}
			file := p.name
			if to.Path != "" {
				file = filepath.Join(filepath.Dir(p.name), to.Path)
			}
			inReadme[file] = inReadme[file] || p.name == "README.md"
			target := slices.IndexFunc(pages, func(p page) bool { return p.name == file })
			if _, err := os.Stat(filepath.Join(repositoryRoot(t), file)); err != nil ||
				to.Fragment != "" && target >= 0 && !slices.Contains(pages[target].anchors, to.Fragment) {
				t.Errorf("%s links to %s, which does not exist", p.name, link)
			}
		}
	}
	for _, p := range pages {
		if !inReadme[p.name] {
			t.Errorf("the README does not link to %s", p.name)
		}
	}
}

// reader is someone who tries the manual's examples, in a project of their own.
// The libraries and the web are on loopback, and no package manager is installed.
type reader struct {
	*testing.T
	home, project string
	env           []string
	// addresses replaces those that examples name with this reader's own.
	addresses *strings.Replacer
}

func newReader(t *testing.T) reader {
	project, libraries := manualFixture(t)
	server, aliases := testkit.NewGitServer(t, testkit.GitOptions{}), []string{}
	repos := map[string]*testkit.Repo{}
	for _, l := range libraries {
		if repos[l.name] == nil {
			repos[l.name] = server.Repo("acme/" + filepath.Base(l.name))
			aliases = append(aliases, `"`+l.name+`": "`+repos[l.name].URL+`"`)
		}
		repos[l.name].Commit(l.files, l.tag)
	}
	web := testkit.NewWeb(t, testkit.WebOptions{Hits: func(string) []string { return []string{"/docs/one", "/docs/two"} }})
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("an example reached for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(outside.Close)

	r := reader{T: t, project: testkit.Folder(t, project)}
	r.home = testkit.Folder(t, testkit.Files{".config/search-docs/import-map.json": `{"aliases": {` + strings.Join(aliases, ", ") + `}}`})
	r.addresses = strings.NewReplacer("https://docs.example/", web.URL+"/docs/", "http://localhost:8888", web.URL, "--http 8080", "--http 0")
	r.env = []string{
		"BE_THE_COMMAND=" + t.TempDir(), "GORACE=atexit_sleep_ms=0 halt_on_error=1", "HOME=" + r.home, "PATH=" + programFolder(t),
		"GIT_CONFIG_NOSYSTEM=1", "HTTP_PROXY=" + outside.URL, "HTTPS_PROXY=" + outside.URL, "OLLAMA_HOST=" + outside.URL,
		"SEARCH_DOCS_GUESS_URLS=false", "SEARCH_DOCS_ALLOW_HOSTS=127.0.0.1", "SEARCH_DOCS_SEARXNG_URL=" + web.URL,
	}
	return r
}

// localized returns an example with the reader's addresses, and refuses one that names another.
func (r reader) localized(example string) string {
	example = r.addresses.Replace(example)
	for _, address := range regexp.MustCompile(`https?://[^/\s"']+`).FindAllString(example, -1) {
		if !strings.HasSuffix(address, ".example") && !slices.ContainsFunc(r.env, func(v string) bool { return strings.HasSuffix(v, "="+address) }) {
			r.Fatalf("%s names %s, which the test does not serve", example, address)
		}
	}
	return example
}

// programFolder holds this binary as search-docs, and nothing else.
func programFolder(t *testing.T) string {
	self, err := os.Executable()
	testkit.OK(t, err)
	dir := t.TempDir()
	testkit.OK(t, os.Symlink(self, filepath.Join(dir, "search-docs")))
	return dir
}

// library is one release in the fixture.
type library struct {
	name, tag string
	files     testkit.Files
}

// manualFixture reads files named project/FILE, and NAME@TAG/FILE with the oldest tag first.
func manualFixture(t *testing.T) (project testkit.Files, libraries []library) {
	archive, err := txtar.ParseFile("testdata/manual.txtar")
	testkit.OK(t, err)
	project = testkit.Files{}
	for _, f := range archive.Files {
		if file, found := strings.CutPrefix(f.Name, "project/"); found {
			project[file] = string(f.Data)
			continue
		}
		name, rest, _ := strings.Cut(f.Name, "@")
		tag, file, _ := strings.Cut(rest, "/")
		if n := len(libraries); n == 0 || libraries[n-1].name != name || libraries[n-1].tag != tag {
			libraries = append(libraries, library{name, tag, testkit.Files{}})
		}
		libraries[len(libraries)-1].files[file] = string(f.Data)
	}
	return project, libraries
}

// command prepares a program in the reader's project.
func (r reader) command(name string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(r.Context(), name, args...), t: r.T}
	p.Dir, p.Env, p.Stdout, p.Stderr = r.project, r.env, &p.stdout, &p.stderr
	return p
}
