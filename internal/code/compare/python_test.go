//go:build integration

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/dependency"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestIntegrationPyrightSeesTheProjectsEnvironment(t *testing.T) {
	t.Setenv("PATH", os.Getenv("PATH")) // so that it is put back
	dir := testkit.Folder(t, testkit.Files{
		".gitignore": ".venv",
		"app.py":     "from kit import Lamp\n\ndef light(room):\n    lamp = Lamp()  # Lamp\n    return lamp.dim(level=len(room))\n\nlight('é')\n",
	})
	testkit.OK(t, exec.CommandContext(t.Context(), "python3", "-m", "venv", "--without-pip", filepath.Join(dir, ".venv")).Run())
	site := testkit.Must(filepath.Glob(filepath.Join(dir, ".venv", "lib", "*", "site-packages")))(t)[0]
	testkit.Write(t, site, testkit.Files{"kit.py": "class Lamp:\n    def dim(self, é=0, level=1): ...\n"})
	project, closer, err := dependency.OpenFolder(t.Context(), dir, lang.Parse)
	testkit.OK(t, err)
	defer closer.Close()

	var got []string
	for _, r := range testkit.Must(pyright().References(t.Context(), project, []string{"app.py"}))(t) {
		d := r.Declarations[0]
		if d.File = filepath.Base(d.File); r.Standard {
			d = place{}
		}
		got = append(got, strings.TrimSpace(fmt.Sprintln(r.At, r.Name, groupOf(project, r), d, r.Kind)))
	}
	const want = `app.py:1:6 kit dependencies kit.py:0:0 modules in imports
app.py:1:17 Lamp dependencies kit.py:1:7
app.py:4:12 Lamp dependencies kit.py:1:7
app.py:5:17 dim dependencies kit.py:2:9
app.py:5:21 level dependencies kit.py:2:25 keyword arguments
app.py:5:27 len standard library :0:0
app.py:7:1 light project app.py:3:5`
	if strings.Join(got, "\n") != want {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), want)
	}
}
