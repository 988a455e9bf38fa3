package tree_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
	"github.com/searchdocs/searchdocs/internal/source/files/tree/treetest"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/internal/testkit/property"
)

func paths(t testing.TB, source *tree.Tree, under string) []string {
	t.Helper()
	files, err := source.Walk(t.Context(), tree.WalkOptions{Under: under})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, f := range files {
		names = append(names, f.Path)
	}
	return names
}

func TestWalk(t *testing.T) {
	dir := testkit.Folder(t, map[string]string{
		".git/config": "", ".git/info/exclude": "scratch\n", "scratch": "",
		".gitignore": "\ufeffdist/\r\n*.log\r\n!keep.log\r\n/pkg/gen\r\n", "a.go": "", "a/b.go": "", "a0": "",
		"dist/out.js": "", "dist/out.log": "", "keep.log": "", "x.log": "", "node_modules/m/i.js": "", "vendor/v.go": "",
		"pkg/.gitignore": "!x.log\n/local", "pkg/x.log": "", "pkg/y.log": "", "pkg/local": "", "pkg/sub/local": "", "pkg/gen": "",
	})
	for _, tc := range []struct {
		name, open, under string
		working           bool
		want              string
	}{
		{"working folder", ".", "", true, ".gitignore a.go a/b.go a0 keep.log pkg/.gitignore pkg/sub/local pkg/x.log vendor/v.go"},
		{"package", ".", "", false, ".gitignore a.go a/b.go a0 dist/out.js dist/out.log keep.log node_modules/m/i.js " +
			"pkg/.gitignore pkg/gen pkg/local pkg/sub/local pkg/x.log pkg/y.log scratch vendor/v.go x.log"},
		{"a folder keeps the rules above it", ".", "pkg", true, "pkg/.gitignore pkg/sub/local pkg/x.log"},
		{"an ignored folder named outright", ".", `.\dist\`, true, "dist/out.js"},
		{"one file", ".", "x.log", true, "x.log"},
		{"part of a repository", "pkg", "", true, ".gitignore sub/local x.log"},
		{"an ignored part of a repository", "dist", "", true, "out.js out.log"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := paths(t, treetest.Open(t, filepath.Join(dir, tc.open), tc.working), tc.under)
			if !slices.Equal(got, strings.Fields(tc.want)) {
				t.Errorf("got  %v\nwant %v", got, tc.want)
			}
		})
	}
}

func TestWalkStatsAndStops(t *testing.T) {
	source := treetest.Open(t, testkit.Folder(t, map[string]string{"d/f": "four"}), true)
	info, _ := os.Stat(filepath.Join(source.Dir(), "d", "f"))
	files, err := source.Walk(t.Context(), tree.WalkOptions{Stat: true})
	if want := []tree.File{{Path: "d/f", Size: 4, ModTime: info.ModTime().UnixNano()}}; err != nil || !slices.Equal(files, want) {
		t.Errorf("got %v, %v, want %v", files, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := source.Walk(ctx, tree.WalkOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled walk: %v", err)
	}
	deep := treetest.Open(t, testkit.Folder(t, map[string]string{strings.Repeat("d/", limit.PathDepth+1) + "f": ""}), false)
	if _, err := deep.Walk(t.Context(), tree.WalkOptions{}); !searchdocs.HasCode(err, searchdocs.CodeLimitExceeded) {
		t.Errorf("deep walk: %v", err)
	}
}

func TestIgnoresWhatGitDoes(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	files := map[string]string{}
	for _, name := range strings.Fields("x a.c {a} a/x a/b.c a/b/x a/b/a.c a/b/a/x b/a b/x.c/x") {
		files[name] = ""
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	dir := testkit.Folder(t, files)
	git := func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "core.excludesFile=" + os.DevNull}, args...)...)
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git("init", "-q")
	git("add", "a/b/a.c", "x")
	source := treetest.Open(t, dir, true)
	segment := rapid.SampledFrom([]string{"a", "b", "x", "*", "**", "*.c", "?", "[ab]", "[!a]*", "{a}", "{a,b}*", `\x`})
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "!", "/", "!/", "#"}).Draw(t, "head") +
			strings.Join(rapid.SliceOfN(segment, 1, 3).Draw(t, "segments"), "/") +
			rapid.SampledFrom([]string{"", "", "/", " "}).Draw(t, "tail")
	})
	property.Check(t, func(rt *rapid.T) {
		testkit.Write(t, dir, map[string]string{
			".gitignore":   strings.Join(rapid.SliceOfN(line, 0, 4).Draw(rt, "root"), "\n"),
			"a/.gitignore": strings.Join(rapid.SliceOfN(line, 0, 2).Draw(rt, "a"), "\n"),
		})
		want := strings.Fields(git("ls-files", "--cached", "--others", "--exclude-standard"))
		slices.Sort(want)
		if got := paths(t, source, ""); !slices.Equal(got, want) {
			rt.Fatalf("got %v\ngit %v", got, want)
		}
		for name := range files {
			if source.Ignored(name, false) == slices.Contains(want, name) {
				rt.Fatalf("Ignored(%q) disagrees with git", name)
			}
		}
	})
}

func TestTrackedFilesAreNeverIgnored(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	long := "pkg/out/" + strings.Repeat("n", 200)
	dir := testkit.Folder(t, map[string]string{".gitignore": "*.json\nout/", "pkg/a.json": "", "pkg/b.json": "", long: "", "pkg/out/x": "", "pkg/out/y": ""})
	source := treetest.Open(t, filepath.Join(dir, "pkg"), true)
	for _, step := range []struct{ git, want string }{
		{"init -q", ""},
		{"add -f pkg/a.json " + long, "a.json " + long[4:]},
		{"add -f -N pkg/out/y", "a.json " + long[4:] + " out/y"}, // which needs version 3
		{"update-index --index-version 4", "a.json " + long[4:] + " out/y"},
		{"rm -q --cached pkg/a.json " + long, "out/y"},
	} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(step.git)...)...).CombinedOutput(); err != nil {
			t.Fatal(string(out), err)
		}
		if got := paths(t, source, ""); !slices.Equal(got, strings.Fields(step.want)) {
			t.Errorf("after git %.30s: got %v", step.git, got)
		}
	}
}

func TestNewContentDatedBackHasANewTime(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("no change time")
	}
	source := treetest.Open(t, testkit.Folder(t, map[string]string{"f": "new"}), true)
	packed := time.Date(1985, 10, 26, 0, 0, 0, 0, time.UTC)
	if err := os.Chtimes(filepath.Join(source.Dir(), "f"), packed, packed); err != nil {
		t.Fatal(err)
	}
	for _, under := range []string{"", "f"} {
		files, err := source.Walk(t.Context(), tree.WalkOptions{Under: under, Stat: true})
		if err != nil || len(files) != 1 || time.Since(time.Unix(0, files[0].ModTime)) > time.Hour {
			t.Errorf("under %q: got %v, %v", under, files, err)
		}
	}
}

func TestReadFile(t *testing.T) {
	dir := testkit.Folder(t, map[string]string{
		"secret": "no", "in/src/guards.ts": "ok", "in/.git/config": "no", "in/wide.txt": "\xff\xfeo\x00k\x00", "in/blob": "\x00", "in/huge": "",
	})
	in := filepath.Join(dir, "in")
	for link, target := range map[string]string{"leak": "../secret", "up": "..", "alias": "src/guards.ts", "gitlink": ".git"} {
		if err := os.Symlink(target, filepath.Join(in, link)); err != nil {
			t.Skip("cannot make symlinks:", err)
		}
	}
	if err := os.Truncate(filepath.Join(in, "huge"), limit.FileBytes+1); err != nil {
		t.Fatal(err)
	}
	source := treetest.Open(t, in, true)
	const invalid, missing = searchdocs.CodeInvalidInput, searchdocs.CodeFileNotFound
	for name, want := range map[string]searchdocs.Code{
		"src/guards.ts": "", `.\src\guards.ts`: "", filepath.Join(in, "src", "guards.ts"): "", "wide.txt": "", "alias": "",
		"../secret": invalid, "src/../../secret": invalid, filepath.Join(dir, "secret"): invalid, "leak": invalid, "up/secret": invalid,
		".git/config": invalid, "gitlink/config": invalid, "blob": invalid, "src": invalid, "": invalid, "a\x00b": invalid,
		"huge": searchdocs.CodeLimitExceeded, "nope": missing, "wide.txt/x": missing,
	} {
		got, err := source.ReadFile(name)
		if want == "" && string(got) != "ok" || want != "" && !searchdocs.HasCode(err, want) {
			t.Errorf("ReadFile(%q) = %q, %v; want code %q", name, got, err, want)
		}
	}
	if got := paths(t, source, ""); !slices.Equal(got, []string{"blob", "huge", "src/guards.ts", "wide.txt"}) {
		t.Errorf("the walk followed a symlink: %v", got)
	}
	for _, name := range []string{"leak", "up/secret"} {
		source.Scanner(1).MayHold(tree.File{Path: name}, func(chunk []byte) bool {
			t.Errorf("the scanner read %q through %s", chunk, name)
			return true
		})
	}
	for _, typo := range []string{"src/gaurds.ts", "lib/Guards.js", "guards"} {
		_, err := source.ReadFile(typo)
		if near := searchdocs.AsError(err, "").Details.Available; !errors.Is(err, fs.ErrNotExist) || !slices.Equal(near, []string{"src/guards.ts"}) {
			t.Errorf("ReadFile(%q): %v, near %v", typo, err, near)
		}
	}
}

func TestScannerSeesAcrossChunks(t *testing.T) {
	const word = "needle"
	source := treetest.Open(t, t.TempDir(), false)
	holds := func(content string) bool {
		testkit.Write(t, source.Dir(), map[string]string{"f": content})
		may, _ := source.Scanner(len(word)).MayHold(tree.File{Path: "f"}, func(chunk []byte) bool { return strings.Contains(string(chunk), word) })
		return may
	}
	for at := 64<<10 - len(word); at <= 64<<10+2*len(word); at++ {
		if filler := strings.Repeat(".", at); !holds(filler+word) || holds(filler+word[1:]) {
			t.Errorf("wrong with the word at %d", at)
		}
	}
	if holds("\x00"+word) || !holds("\xff\xfex\x00") {
		t.Error("a binary file must be passed over, and a UTF-16 one must not")
	}
}

func TestGlob(t *testing.T) {
	for _, tc := range []struct {
		glob, path    string
		match, covers bool
	}{
		{"*.ts", "src/a/b.ts", true, true},
		{"*.{js,ts}", "src/b.ts", true, true},
		{"*.js, *.ts", "src/b.ts", true, true},
		{"*.js", "src/chart.js/x.ts", false, true},
		{"src/*.ts", "src/a/b.ts", false, false},
		{"./src/**/*.ts", "src/b.ts", true, true},
		{"a/*.ts", "src/a/b.ts", true, true},
		{"a/", "src/x/a/b/c.ts", true, true},
		{"src", "src/b.ts", false, false}, // the folder searched is not itself excluded
		{"", "src/b.ts", false, false},
	} {
		glob, err := tree.ParseGlob(tc.glob)
		if err != nil || glob.Match(tc.path, "src") != tc.match || glob.Covers(tc.path, "src") != tc.covers {
			t.Errorf("%+v: got match %v, covers %v, %v", tc, glob.Match(tc.path, "src"), glob.Covers(tc.path, "src"), err)
		}
	}
	for _, bad := range []string{"[a", "{a,b", strings.Repeat("{a,b}", 40), strings.Repeat("a", limit.PatternBytes+1)} {
		if _, err := tree.ParseGlob(bad); err == nil {
			t.Errorf("ParseGlob(%.20q) passed", bad)
		}
	}
}

func FuzzIgnoreAndGlob(f *testing.F) {
	f.Add("a/**/[b-c]*\n!/x\\ \n", "a/b/c")
	source := treetest.Open(f, f.TempDir(), true)
	f.Fuzz(func(t *testing.T, patterns, name string) {
		rel, err := source.Clean(name)
		if err != nil {
			return
		}
		if !filepath.IsLocal(rel) {
			t.Fatalf("Clean(%q) = %q", name, rel)
		}
		testkit.Write(t, source.Dir(), map[string]string{".gitignore": patterns})
		if source.Ignored(rel, true) && !source.Ignored(rel+"/child", false) {
			t.Fatalf("%q is ignored, but not its child", rel)
		}
		if glob, err := tree.ParseGlob(patterns); err == nil && rel != "." && glob.Match(rel, ".") && !glob.Covers(rel, ".") {
			t.Fatalf("%q matches %q without covering it", patterns, rel)
		}
	})
}

func BenchmarkWalk(b *testing.B) {
	dir := treetest.GoSource(b)
	source := treetest.Open(b, dir, true)
	b.Run("stat", func(b *testing.B) {
		for b.Loop() {
			if _, err := source.Walk(b.Context(), tree.WalkOptions{Stat: true}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("ripgrep", func(b *testing.B) { treetest.Ripgrep(b, "IdleTimeout", dir) })
}
