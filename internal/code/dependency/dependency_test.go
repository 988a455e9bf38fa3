package dependency

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// world is a machine with made-up packages, and a project in its folder "app".
type world struct {
	*testing.T
	dir       string
	ecosystem searchdocs.Ecosystem
}

// newWorld writes files, in which $ROOT stands for their folder. A content that
// starts with "-> " makes a link.
func newWorld(t *testing.T, ecosystem searchdocs.Ecosystem, files testkit.Files) world {
	w := world{t, realPath(t.TempDir()), ecosystem}
	for variable, folder := range map[string]string{
		"HOME": "home", "GOMODCACHE": "modcache", "GOROOT": "goroot", "CARGO_HOME": "cargo", "RUSTUP_HOME": "rustup",
		"GRADLE_USER_HOME": "gradle", "NUGET_PACKAGES": "nuget",
	} {
		t.Setenv(variable, filepath.Join(w.dir, folder))
	}
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX", "GOWORK", "GOTOOLCHAIN", "RUST_SRC_PATH", "RUSTUP_TOOLCHAIN", "MAVEN_OPTS", "MAVEN_ARGS"} {
		t.Setenv(variable, "")
	}
	w.write(files)
	return w
}

func (w world) write(files testkit.Files) {
	for name, content := range files {
		content = strings.ReplaceAll(content, "$ROOT", filepath.ToSlash(w.dir))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			testkit.OK(w, os.MkdirAll(filepath.Dir(filepath.Join(w.dir, name)), 0o755))
			testkit.OK(w, os.Symlink(filepath.Join(w.dir, target), filepath.Join(w.dir, name)))
		} else {
			testkit.Write(w, w.dir, testkit.Files{name: content})
		}
	}
}

func (w world) project() *model.Source {
	source, closer, err := OpenFolder(w.Context(), filepath.Join(w.dir, "app"), nil)
	testkit.OK(w, err)
	w.Cleanup(func() { testkit.OK(w, closer.Close()) })
	return source
}

// want checks what an import leads to: "package root:subpath" for each provider,
// or else a part of the reason. It returns the first provider's source.
func (w world) want(from *model.Source, file, imported, want string) *model.Source {
	w.Helper()
	providers, err := from.Open(w.Context(), model.Wanted{Ecosystem: w.ecosystem, Import: imported, File: file})
	if err != nil {
		if !strings.Contains(err.Error(), want) {
			w.Fatalf("%s in %s: %v; want %s", imported, file, err, want)
		}
		return nil
	}
	var got []string
	for _, p := range providers {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s:%s", p.Package, p.Root, p.Subpath)))
	}
	if strings.Join(got, ", ") != want {
		w.Fatalf("%s in %s is %q; want %s", imported, file, got, want)
	}
	return providers[0].Source
}

func (w world) wantPaths(source *model.Source, want string) {
	w.Helper()
	if got := strings.Join(source.Paths, " "); got != want {
		w.Errorf("%s holds %s; want %s", source.Package, got, want)
	}
}

func npmPackage(name, version, rest string) string {
	return fmt.Sprintf(`{"name": %q, "version": %q %s}`, name, version, rest)
}

func TestNodeModules(t *testing.T) {
	w := newWorld(t, searchdocs.NPM, testkit.Files{
		"app/package.json": `{"workspaces": ["packages/*"], "dependencies": {"kit": "^1", "old": "npm:@acme/glue@^1", "drift": "^1", "absent": "^3"}}`,
		"app/package-lock.json": `{"lockfileVersion": 3, "packages": {"": {}, "node_modules/kit": {"version": "1.2.0"},
			"node_modules/kit/node_modules/tiny": {"version": "1.0.0"}, "node_modules/tiny": {"version": "2.0.0"},
			"node_modules/old": {"name": "@acme/glue", "version": "1.1.0"}, "node_modules/drift": {"version": "1.5.0"},
			"node_modules/absent": {"version": "3.1.0"}}}`,
		"app/packages/ui/package.json":                        npmPackage("ui", "0.1.0", ""),
		"app/node_modules/ui":                                 "-> app/packages/ui",
		"app/node_modules/kit/package.json":                   npmPackage("kit", "1.2.0", `, "dependencies": {"tiny": "^1"}`),
		"app/node_modules/kit/lib/index.js":                   "export const kit = 1",
		"app/node_modules/kit/secret.js":                      "-> app/package.json",
		"app/node_modules/kit/node_modules/tiny/package.json": npmPackage("tiny", "1.0.0", ""),
		"app/node_modules/tiny/package.json":                  npmPackage("tiny", "2.0.0", ""),
		"app/node_modules/old/package.json":                   npmPackage("@acme/glue", "1.1.0", ""),
		"app/node_modules/drift/package.json":                 npmPackage("drift", "1.4.0", ""),
	})
	app := w.project()
	kit := w.want(app, "src/a.ts", "kit/v4/core", "kit@1.2.0 :v4/core")
	if w.want(app, "packages/ui/b.ts", "kit", "kit@1.2.0 :") != kit {
		t.Error("one package is two sources")
	}
	w.wantPaths(kit, "lib/index.js package.json")
	if string(kit.Read("lib/index.js")) != "export const kit = 1" || kit.Read("secret.js") != nil || kit.Read("../tiny/package.json") != nil {
		t.Error("a package's own files, and no others, can be read")
	}
	w.want(kit, "lib/index.js", "tiny", "tiny@1.0.0 :")
	w.want(app, "a.ts", "tiny", "tiny@2.0.0 :")
	w.want(app, "a.ts", "old/x", "@acme/glue@1.1.0 :x")
	if w.want(app, "a.ts", "ui/button", "packages/ui:button") != app {
		t.Error("a member of the workspace is not in the project's source")
	}
	w.want(app, "a.ts", "drift", "drift@1.5.0 is not installed: node_modules has version 1.4.0 instead")
	w.want(app, "a.ts", "absent", "absent@3.1.0 is not installed")
	w.want(app, "a.ts", "stranger", "no dependency of the project provides stranger")
	w.want(app, "a.ts", "../../etc", "does not name a package")
}

func TestLinkedStore(t *testing.T) {
	const store = "app/node_modules/.pnpm/"
	w := newWorld(t, searchdocs.NPM, testkit.Files{
		"app/package.json":                                  `{"dependencies": {"kit": "^1"}}`,
		"app/node_modules/kit":                              "-> " + store + "kit@1.2.0/node_modules/kit",
		store + "kit@1.2.0/node_modules/kit/package.json":   npmPackage("kit", "1.2.0", ""),
		store + "kit@1.2.0/node_modules/tiny":               "-> " + store + "tiny@1.0.0/node_modules/tiny",
		store + "tiny@1.0.0/node_modules/tiny/package.json": npmPackage("tiny", "1.0.0", ""),
	})
	app := w.project()
	w.want(w.want(app, "a.ts", "kit", "kit@1.2.0 :"), "index.js", "tiny", "tiny@1.0.0 :")
	w.want(app, "a.ts", "tiny", "no dependency")
}

// wheel returns the files of an installed distribution.
func wheel(files testkit.Files, name, version string, modules ...string) {
	const site = "app/.venv/lib/python3.12/site-packages/"
	info := strings.ReplaceAll(name, "-", "_") + "-" + version + ".dist-info/"
	files["app/.venv/pyvenv.cfg"], files["app/.venv/.gitignore"] = "", "*"
	files[site+info+"METADATA"] = "Name: " + name + "\nVersion: " + version + "\n"
	for _, module := range append(modules, info+"METADATA") {
		files[site+info+"RECORD"] += module + ",,\n"
		files[site+module] += ""
	}
}

func TestVirtualEnvironment(t *testing.T) {
	const site = "app/.venv/lib/python3.12/site-packages/"
	files := testkit.Files{
		"app/requirements.txt":                        "PyMarkup==6.0\ndrift==2.0\nabsent-kit==1.0\n",
		site + "shared.pth":                           "$ROOT/shared/src\n",
		site + "shared-0.1.dist-info/direct_url.json": `{"url": "file://$ROOT/shared", "dir_info": {"editable": true}}`,
		"shared/src/common/__init__.py":               "",
	}
	wheel(files, "PyMarkup", "6.0", "marks/__init__.py", "marks/load.py", "marks/__pycache__/load.pyc", "_marks.cpython-312.so")
	wheel(files, "types-PyMarkup", "6.0.1", "marks-stubs/__init__.pyi")
	wheel(files, "acme-store", "1.0", "acme/cloud/store/__init__.py")
	wheel(files, "acme-queue", "2.0", "acme/cloud/queue.py")
	wheel(files, "drift", "1.0", "drift.py")
	wheel(files, "shared", "0.1", "shared.pth")
	w := newWorld(t, searchdocs.PyPI, files)
	app := w.project()
	w.want(app, "a.py", "marks.load", "types-PyMarkup@6.0.1 :, PyMarkup@6.0 :")
	marks := w.want(app, "a.py", "_marks", "PyMarkup@6.0 :")
	w.wantPaths(marks, "PyMarkup-6.0.dist-info/METADATA _marks.cpython-312.so marks/__init__.py marks/load.py")
	w.want(marks, "marks/load.py", "acme.cloud.store.blob", "acme-store@1.0 :")
	w.want(app, "a.py", "acme.cloud", "acme-queue@2.0 :, acme-store@1.0 :")
	w.want(app, "a.py", "acme.cloud.other", "no dependency")
	w.want(app, "a.py", "pymarkup", "no dependency")
	w.want(app, "a.py", "common", "shared@0.1 src:")
	w.want(app, "a.py", "drift", "drift@2.0 is not installed: the virtual environment has version 1.0 instead")
	w.want(app, "a.py", "absent", "absent-kit@1.0 is not installed")
	w.want(app, "a.py", "os.path", "standard library")
}

func TestBuildList(t *testing.T) {
	w := newWorld(t, searchdocs.Go, testkit.Files{
		"app/go.work":       "go 1.22\nuse (\n.\n./tools\n)\n",
		"app/tools/go.mod":  "module example.com/tools\ngo 1.22\nrequire example.com/Kit v1.3.0\n",
		"app/tools/gen.go":  "package tools",
		"fork/go.mod":       "module example.com/forked",
		"fork/inner/one.go": "package inner",
		"app/go.mod": `module example.com/app
go 1.22
require (
	example.com/Kit v1.2.0
	example.com/Kit/extra v0.1.0
	example.com/old v1.0.0
	example.com/forked v1.0.0
	example.com/absent v1.0.0
)
replace example.com/old => example.com/new v1.1.0
replace example.com/forked => ../fork
`,
		"modcache/example.com/!kit@v1.3.0/kit.go":                "package kit",
		"modcache/example.com/!kit@v1.3.0/extra/left/left.go":    "package left",
		"modcache/example.com/!kit/extra@v0.1.0/more/more.go":    "package more",
		"modcache/example.com/new@v1.1.0/new.go":                 "package old",
		"modcache/cache/download/example.com/!kit/@v/v1.3.0.mod": "module example.com/Kit\nrequire example.com/deep v0.2.0\n",
		"modcache/example.com/deep@v0.2.0/deep.go":               "package deep",
		"goroot/VERSION":                               "go1.22.3\ntime 2024\n",
		"goroot/src/net/http/server.go":                "package http",
		"goroot/src/vendor/golang.org/x/net/idna/a.go": "package idna",
		"goroot/src/cmd/go/main.go":                    "package main",
	})
	app := w.project()
	kit := w.want(app, "main.go", "example.com/Kit", "example.com/Kit@v1.3.0 :")
	if w.want(app, "tools/gen.go", "example.com/Kit/extra/left", "example.com/Kit@v1.3.0 :extra/left") != kit {
		t.Error("the members of a workspace get different sources")
	}
	w.want(app, "main.go", "example.com/Kit/extra/more", "example.com/Kit/extra@v0.1.0 :more")
	w.want(kit, "kit.go", "example.com/old", "example.com/new@v1.1.0 :")
	w.want(kit, "kit.go", "example.com/deep", "example.com/deep@v0.2.0 :")
	w.want(app, "main.go", "example.com/forked/inner", "example.com/forked :inner")
	w.want(app, "main.go", "example.com/tools", ":tools")
	w.want(app, "main.go", "example.com/absent", "example.com/absent@v1.0.0 is not installed")
	std := w.want(app, "main.go", "net/http", "std@1.22.3 :net/http")
	w.wantPaths(std, "net/http/server.go vendor/golang.org/x/net/idna/a.go")
	w.want(std, "net/http/server.go", "golang.org/x/net/idna", "std@1.22.3 :vendor/golang.org/x/net/idna")
	w.want(app, "main.go", "net/nothing", "std@1.22.3 does not hold net/nothing")
}

func TestVendorFolder(t *testing.T) {
	w := newWorld(t, searchdocs.Go, testkit.Files{
		"app/go.mod":                            "module example.com/app\ngo 1.22\nrequire example.com/kit v1.2.0\n",
		"app/vendor/modules.txt":                "# example.com/kit v1.2.0\n## explicit\nexample.com/kit/sub\n",
		"app/vendor/example.com/kit/sub/sub.go": "package sub",
	})
	w.wantPaths(w.want(w.project(), "main.go", "example.com/kit/sub", "example.com/kit@v1.2.0 :sub"), "sub/sub.go")
}
