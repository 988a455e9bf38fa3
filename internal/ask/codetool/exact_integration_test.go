//go:build integration && unix

package codetool

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
)

// Each file of testdata/exact is a project with traps: anything of it that is run
// leaves a file in $MARKS. Its comment holds lines of "query = answer", and of
// "append FILE TEXT" for a working folder.
func TestIntegrationLanguageServers(t *testing.T) {
	for _, c := range []struct {
		language, command string
		// optional servers are those that no package of ours provides.
		optional, trusted bool
	}{
		{language: "typescript", command: "tsgo --lsp --stdio"},
		{language: "typescript", command: "typescript-language-server --stdio"},
		{language: "go", command: "gopls"},
		{language: "python", command: "pyright-langserver --stdio"},
		{language: "rust", command: "rust-analyzer", optional: true},
		{language: "csharp", command: "csharp-ls", optional: true, trusted: true},
	} {
		t.Run(strings.Fields(c.command)[0], func(t *testing.T) {
			config := lsp.Config{Commands: map[string]string{c.language: c.command}, Trust: true}
			at := slices.IndexFunc(lang.Servers(), func(s lsp.Server) bool { return s.Language == c.language })
			if _, err := lsp.Probe(t.Context(), lang.Servers()[at], config); err != nil && c.optional {
				t.Skip(err)
			}
			t.Run("fetched", func(t *testing.T) {
				p := newTrapped(t, c.language)
				f := exactFixture(t, codebase.Spec{Dir: p.dir}, config) // where trust must count for nothing
				if !c.trusted {
					p.check(f, p.script[:1])
				} else if got := f.ask("get_callers Square.Area"); !strings.Contains(got, "only on a trusted working folder") {
					t.Errorf("got %s", got)
				}
				p.mustBeUntouched()
			})
			t.Run("working", func(t *testing.T) {
				p := newTrapped(t, c.language)
				config.Trust = c.trusted
				p.check(exactFixture(t, codebase.Spec{Dir: p.dir, Working: true}, config), p.script)
				if !c.trusted {
					p.mustBeUntouched()
				}
			})
			if c.language != "typescript" { // whose servers install nothing even then
				t.Run("trusted", func(t *testing.T) {
					p := newTrapped(t, c.language)
					config.Trust = true
					t.Setenv("CARGO_NET_OFFLINE", "true")
					t.Setenv("GOPROXY", "off")
					exactFixture(t, codebase.Spec{Dir: p.dir, Working: true}, config).ask(strings.Split(p.script[0], " =")[0])
					if len(contents(t, p.marks)) == 0 {
						t.Error("no trap was sprung, so they prove nothing")
					}
				})
			}
		})
	}
}

type trapped struct {
	*testing.T
	dir, marks string
	script     []string
	files      map[string]string
}

func newTrapped(t *testing.T, language string) trapped {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "exact", language+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	p := trapped{T: t, dir: filepath.Join(t.TempDir(), "my pröject"), marks: t.TempDir(), files: map[string]string{}}
	p.script = strings.Split(strings.TrimSpace(string(archive.Comment)), "\n")
	for _, file := range archive.Files {
		p.append(file.Name, strings.NewReplacer("$MARKS", p.marks, "$DIR", p.dir).Replace(string(file.Data)))
	}
	// A fixture's bin folder stands for programs that safe mode must not call.
	t.Setenv("PATH", filepath.Join(p.dir, "bin")+":"+os.Getenv("PATH"))
	t.Setenv("CARGO_HOME", t.TempDir()) // nothing may rest on what is cached
	return p
}

func (p trapped) append(file, text string) {
	name := filepath.Join(p.dir, file)
	p.files[file] += text
	if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(p.files[file]), 0o755)); err != nil {
		p.Fatal(err)
	}
}

func (p trapped) check(f fixture, script []string) {
	for _, line := range script {
		if words := strings.SplitN(line, " ", 3); words[0] == "append" {
			p.append(words[1], strings.ReplaceAll(words[2], `\n`, "\n")+"\n")
			continue
		}
		query, want, _ := strings.Cut(line, " =")
		if got := f.ask(query); got != strings.TrimSpace(want) {
			p.Errorf("%s:\n got  %s\nwant %s", query, got, want)
		}
	}
}

func (p trapped) mustBeUntouched() {
	if marks := contents(p.T, p.marks); len(marks) > 0 {
		p.Errorf("the project's code was run: %v", marks)
	}
	if now := contents(p.T, p.dir); !maps.Equal(now, p.files) {
		p.Errorf("the source was written to: %v", slices.Sorted(maps.Keys(now)))
	}
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
