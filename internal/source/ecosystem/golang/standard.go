package golang

import (
	"cmp"
	"errors"
	goversion "go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// standardName is the package that stands for the standard library.
const standardName = "std"

func (e *imports) standardProvider(folder string) ([]dep.Provider, error) {
	if e.standard == nil {
		e.standard = standardLibrary(e.toolchain())
	}
	if !e.standard.OnDisk() {
		return nil, errors.New("the standard library cannot be read, since Go is not installed")
	}
	p := *e.standard
	p.Locate = locator(folder)
	return []dep.Provider{p}, nil
}

// toolchain returns the root of the toolchain that go would run: the installed
// one, or a newer one that the project asks for and that go has downloaded.
func (e *imports) toolchain() string {
	root := setting("GOROOT")
	if command, err := exec.LookPath("go"); root == "" && err == nil {
		if command, err = filepath.EvalSymlinks(command); err == nil {
			root = filepath.Dir(filepath.Dir(command))
		}
	}
	var wanted []string
	for _, m := range e.build.members {
		if m.Toolchain != nil {
			wanted = append(wanted, m.Toolchain.Name)
		}
		if m.Go != nil {
			wanted = append(wanted, "go"+m.Go.Version, "go"+m.Go.Version+".0")
		}
	}
	for _, name := range wanted {
		downloaded := filepath.Join(moduleCache(), "golang.org", "toolchain@v0.0.1-"+name+"."+runtime.GOOS+"-"+runtime.GOARCH)
		if setting("GOTOOLCHAIN") != "local" && goversion.IsValid(name) && goversion.Compare(versionOf(downloaded), versionOf(root)) > 0 {
			root = downloaded
		}
	}
	return root
}

// versionOf returns a toolchain's version, as in "go1.22.3", or nothing.
func versionOf(root string) string {
	if root == "" {
		return ""
	}
	data, _ := dep.ReadFile(filepath.Join(root, "VERSION"))
	return append(strings.Fields(string(data)), "")[0]
}

// standardLibrary is a toolchain's src folder, without the compiler and its tools.
func standardLibrary(root string) *dep.Provider {
	p := &dep.Provider{Standard: true}
	p.Package, p.Version = standardName, strings.TrimPrefix(versionOf(root), "go")
	dir, err := filepath.EvalSymlinks(filepath.Join(root, "src"))
	entries, listErr := os.ReadDir(dir)
	if root == "" || cmp.Or(err, listErr) != nil {
		return p
	}
	p.Copy.Dir = dir
	for _, entry := range entries {
		if entry.Name() != "cmd" {
			p.Copy.Paths = append(p.Copy.Paths, entry.Name())
		}
	}
	return p
}
