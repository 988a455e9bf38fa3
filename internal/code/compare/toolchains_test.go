//go:build integration

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/dependency"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func wantReferences(t *testing.T, o oracle, files testkit.Files, want string) {
	project, closer, err := dependency.OpenFolder(t.Context(), filepath.Join(testkit.Folder(t, files), "app"), nil)
	testkit.OK(t, err)
	defer closer.Close()
	var got []string
	for _, r := range testkit.Must(o.References(t.Context(), project, project.Paths))(t) {
		d := r.Declarations[0]
		d.File = filepath.Base(d.File)
		got = append(got, fmt.Sprint(r.At, " ", groupOf(project, r), " ", d))
	}
	if strings.Join(got, "\n") != want {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), want)
	}
}

func TestIntegrationGoToolchainFollowsAReplacement(t *testing.T) {
	wantReferences(t, goToolchain{}, testkit.Files{
		"app/go.mod":  "module example.com/app\ngo 1.22\nrequire example.com/kit v1.0.0\nreplace example.com/kit => ../kit\n",
		"app/main.go": "package main\nimport \"example.com/kit\"\nfunc main() { n := kit.Size; _ = n }\n",
		"kit/go.mod":  "module example.com/kit\n",
		"kit/kit.go":  "package kit\nconst Size = 1\n",
	}, "main.go:3:24 dependencies kit.go:2:7")
}

func TestIntegrationJavaCompilerChoosesAnOverload(t *testing.T) {
	t.Setenv("CLASSPATH", ".")
	wantReferences(t, javaCompiler{}, testkit.Files{
		"app/A.java": "class A {\n  void f(long n) {}\n  void f(int n) {}\n  void g(int n) { f(n); }\n}\n",
	}, "A.java:4:19 project A.java:3:8")
}
