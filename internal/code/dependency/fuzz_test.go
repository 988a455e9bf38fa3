package dependency

import (
	"path/filepath"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// FuzzOpen gives any import, and any text as each file of installed metadata.
// Whatever is opened must lie among the test's own files.
func FuzzOpen(f *testing.F) {
	for _, imported := range []string{"kit", "@", "@types/a__", "kit/../..", ".", "a..b", "::", "Kit.É", "example.com/kit", "_"} {
		f.Add(imported, "kit/__init__.py,,\n../../x.py,,\nkit.pth,,\n/\n'kit': '/kit'\n"+`<member name="T:Kit.A"/><member name="T:."/>`)
	}
	f.Fuzz(func(t *testing.T, imported, metadata string) {
		const site = "app/.venv/lib/python3.12/site-packages/"
		w := newWorld(t, "", testkit.Files{
			"app/package.json": `{"dependencies": {"kit": "1.0.0"}}`, "app/go.mod": "module a\nrequire example.com/kit v1.0.0",
			"app/Cargo.toml": "[package]\nname = \"a\"\n[dependencies]\nkit = \"1\"", "app/build.gradle": "dependencies { implementation 'a.b:kit:1.0' }",
			"app/A.csproj":         `<Project><ItemGroup><PackageReference Include="Kit" Version="1.0.0"/></ItemGroup></Project>`,
			"app/.venv/pyvenv.cfg": "", "nuget/kit/1.0.0/.nupkg.metadata": "",
			site + "kit-1.dist-info/direct_url.json": `{"url": "file://$ROOT/app", "dir_info": {"editable": true}}`,
		})
		t.Setenv("JAVA_HOME", w.dir)
		t.Setenv("PATH", "")
		for _, file := range []string{site + "kit-1.dist-info/RECORD", site + "kit.pth", "nuget/kit/1.0.0/Kit.xml", "app/node_modules/kit/package.json", "app/vendor/modules.txt"} {
			testkit.Write(t, w.dir, testkit.Files{file: metadata})
		}
		app := w.project()
		for _, ecosystem := range searchdocs.Ecosystems() {
			providers, err := app.Open(t.Context(), model.Wanted{Ecosystem: ecosystem, Import: imported, File: "a"})
			if (err == nil) == (len(providers) == 0) {
				t.Errorf("%s gave %d providers and %v", ecosystem, len(providers), err)
			}
			for _, p := range providers {
				if !filepath.IsLocal(disk.Rel(w.dir, p.Dir)) {
					t.Errorf("%s opened %s", ecosystem, p.Dir)
				}
			}
		}
	})
}
