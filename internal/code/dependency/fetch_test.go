package dependency

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// registry serves the folders "published/NAME@VERSION", whatever version is asked for.
type registry struct {
	dir    string
	asked  []string
	held   int
	stalls bool
}

func (r *registry) Fetch(ctx context.Context, request Request) (Fetched, error) {
	r.asked = append(r.asked, request.Package+"@"+request.Version+request.TypesOf)
	if r.stalls {
		<-ctx.Done()
		return Fetched{}, ctx.Err()
	}
	found := disk.Match(filepath.Join(r.dir, "published"), filepath.Base(request.Package)+"@*")
	if len(found) == 0 {
		return Fetched{}, searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeRepoNotFound, "the registry lacks it")
	}
	r.held++
	_, version, _ := strings.Cut(filepath.Base(found[0]), "@")
	return Fetched{Dir: found[0], Metadata: searchdocs.Metadata{Package: request.Package, Version: version}, Closer: r}, nil
}

func (r *registry) Close() error {
	r.held--
	return nil
}

// fetching is a project whose dependencies may be fetched, in a long-lived process.
type fetching struct {
	world
	*registry
	keeper *Keeper
}

func (w world) fetching() fetching {
	keeper := NewKeeper(func(paths []string, read func(string) []byte) *model.Source {
		return &model.Source{Paths: paths, Read: read}
	})
	w.Cleanup(func() { testkit.OK(w, keeper.Close()) })
	return fetching{w, &registry{dir: w.dir}, keeper}
}

// query is one user's look at the project.
func (f fetching) query(look func(app *model.Source)) {
	lease := f.keeper.Lease(Setting{Origin: OwnFolder, Fetcher: f.registry})
	defer lease.Release()
	app := &model.Source{Dir: filepath.Join(f.world.dir, "app")}
	app.Dependencies = lease.Opener().For(app)
	look(app)
}

func (f fetching) wantAsked(want string) {
	f.Helper()
	if got := strings.Join(f.asked, " "); got != want {
		f.Errorf("fetched %s; want %s", got, want)
	}
}

func TestFetchedPackagesGetTheProjectsVersionsIfAdmitted(t *testing.T) {
	f := newWorld(t, searchdocs.NPM, testkit.Files{
		"app/package.json":                   `{"dependencies": {"kit": "1.2.0", "tiny": "1.5.0", "glue": "1.0.0", "moved": "1.0.0"}}`,
		"app/node_modules/tiny/package.json": npmPackage("tiny", "1.5.0", ""),
		"published/kit@1.2.0/package.json": npmPackage("kit", "1.2.0",
			`, "dependencies": {"tiny": "^1", "glue": "^2", "secret": "file:$ROOT/secret", "far": "git+https://git.example/far.git"}`),
		"published/glue@2.1.0/package.json":     npmPackage("glue", "2.1.0", ""),
		"published/moved@3.0.0/package.json":    npmPackage("moved", "3.0.0", ""),
		"published/node_modules/x/package.json": npmPackage("x", "1.0.0", ""),
		"secret/package.json":                   npmPackage("secret", "1.0.0", ""),
	}).fetching()
	f.query(func(app *model.Source) {
		if _, err := app.Open(t.Context(), model.Wanted{Ecosystem: searchdocs.NPM, Import: "kit", InstalledOnly: true}); err == nil {
			t.Error("a download was forbidden")
		}
		kit := f.want(app, "a.ts", "kit", "kit@1.2.0 :")
		f.want(app, "b/c.ts", "kit/more", "kit@1.2.0 :more")
		f.want(kit, "index.js", "tiny", "tiny@1.5.0 :")
		f.want(kit, "index.js", "glue", "glue@2.1.0 :")
		f.want(kit, "index.js", "secret", "its version is not known")
		f.want(kit, "index.js", "far", "not followed")
		f.want(kit, "index.js", "x", "no dependency of kit")
		f.want(app, "a.ts", "moved", "moved@3.0.0 was found instead")
		f.want(app, "a.ts", "@types/stranger", "no dependency")
		f.want(app, "a.ts", "@types/tiny", "the registry lacks it")
	})
	f.wantAsked("kit@1.2.0 glue@^2 moved@1.0.0 @types/tiny@1.5.0")
}

func TestModulesAreFoundInTheLikeliestDistributions(t *testing.T) {
	f := newWorld(t, searchdocs.PyPI, testkit.Files{
		"app/requirements.txt":                                  "marks-cli==1.0.0\nPyMarks-Parser==6.0.0\nunrelated==2.0.0\nlantern-sight==1.0.0\n",
		"published/marks-cli@1.0.0/mcli.py":                     "",
		"published/PyMarks-Parser@6.0.0/src/marks/__init__.py":  "",
		"published/PyMarks-Parser@6.0.0/a-6.dist-info/METADATA": "Name: PyMarks-Parser\nVersion: 6.0.0\nRequires-Dist: glue>=2\n",
		"published/glue@2.1.0/glue.py":                          "",
		"published/lantern-sight@1.0.0/ls4.py":                  "",
	}).fetching()
	f.query(func(app *model.Source) {
		f.want(f.want(app, "a.py", "marks.load", "PyMarks-Parser@6.0.0 src:"), "src/marks/__init__.py", "glue", "glue@2.1.0 :")
		f.want(app, "a.py", "ls4", "lantern-sight@1.0.0 :")
		f.want(app, "a.py", "zzz", "no dependency")
	})
	f.wantAsked("marks-cli@1.0.0 PyMarks-Parser@6.0.0 glue@>=2 lantern-sight@1.0.0")
}

func TestFailuresAreBoundedAndForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var declared []string
		for i := range limit.DependencyFetches + 1 {
			declared = append(declared, fmt.Sprintf(`"p%d": "1.0.0"`, i))
		}
		f := newWorld(t, searchdocs.NPM, testkit.Files{"app/package.json": `{"dependencies": {` + strings.Join(declared, ",") + `}}`}).fetching()
		f.query(func(app *model.Source) {
			for i := range limit.DependencyFetches {
				f.want(app, "a.ts", fmt.Sprint("p", i), "could not be fetched: the registry lacks it")
			}
			f.want(app, "a.ts", fmt.Sprint("p", limit.DependencyFetches), "limit")
		})
		f.write(testkit.Files{"published/p0@1.0.0/index.js": ""})
		f.query(func(app *model.Source) { f.want(app, "a.ts", "p0", "the registry lacks it") })
		time.Sleep(retryAfter + time.Second)
		f.query(func(app *model.Source) {
			f.want(app, "a.ts", "p0", "p0@1.0.0 :")
			f.asked, f.stalls = nil, true
			f.want(app, "a.ts", "p1", "took over 1m0s")
			f.want(app, "a.ts", "p2", "took over 1m0s")
			f.wantAsked("p1@1.0.0")
			if time.Sleep(2 * idleTime); f.held != 1 {
				t.Error("a package was let go while in use")
			}
		})
		time.Sleep(idleTime + time.Second)
		if synctest.Wait(); f.held != 0 {
			t.Error("an unused package is still held")
		}
	})
}

func TestAnInstallAndANewLockfileAreNoticed(t *testing.T) {
	f := newWorld(t, searchdocs.NPM, testkit.Files{
		"app/package.json": `{"dependencies": {"kit": "^1"}}`, "published/kit@1.9.0/package.json": npmPackage("kit", "1.9.0", ""),
	}).fetching()
	var first *model.Source
	f.query(func(app *model.Source) { first = f.want(app, "a.ts", "kit", "kit@1.9.0 :") })
	f.query(func(app *model.Source) {
		if f.want(app, "a.ts", "kit", "kit@1.9.0 :") != first {
			t.Error("nothing changed, yet the package was opened again")
		}
	})
	f.write(testkit.Files{"app/node_modules/kit/package.json": npmPackage("kit", "1.2.0", "")})
	f.query(func(app *model.Source) { f.want(app, "a.ts", "kit", "kit@1.2.0 :") })
	if f.held != 0 {
		t.Error("the fetched copy is still held")
	}
	f.write(testkit.Files{"app/package-lock.json": `{"lockfileVersion": 3, "packages": {"": {}, "node_modules/kit": {"version": "1.9.0"}}}`})
	f.query(func(app *model.Source) { f.want(app, "a.ts", "kit", "kit@1.9.0 :") })
}
