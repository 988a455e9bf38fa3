package gitwire_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Setenv("NETRC", os.DevNull)
	os.Exit(m.Run())
}

func open(t testing.TB, client *gitwire.Client, address string) *gitwire.Remote {
	t.Helper()
	remote, err := client.Open(address, gitwire.Trusted)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { remote.Close(); client.Close() })
	return remote
}

// export returns the files of a commit that start with prefix, as they were written.
func export(t testing.TB, remote *gitwire.Remote, commit, prefix string) (files testkit.Files, leftOut []string, err error) {
	t.Helper()
	tree, err := remote.Tree(t.Context(), commit)
	if err != nil {
		return nil, nil, err
	}
	outer := t.TempDir()
	dir := filepath.Join(outer, "snapshot")
	if leftOut, err = tree.Export(t.Context(), dir, func(path string) bool { return strings.HasPrefix(path, prefix) }); err != nil {
		return nil, nil, err
	}
	files = testkit.Files{}
	return files, leftOut, fs.WalkDir(os.DirFS(outer), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		} else if !entry.Type().IsRegular() || !strings.HasPrefix(name, "snapshot/") {
			t.Errorf("%s is not a plain file inside the snapshot", name)
		}
		content, err := os.ReadFile(filepath.Join(outer, name))
		files[strings.TrimPrefix(name, "snapshot/")] = string(content)
		return err
	})
}

func noise(seed byte, n int) string {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

// refusing answers the requests that hold a word, or that lack it, with an error.
func refusing(word string, present bool) func(http.Handler) http.Handler {
	return func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if bytes.Contains(body, []byte("want ")) && bytes.Contains(body, []byte(word)) == present {
				fmt.Fprint(w, "0017ERR not allowed now")
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			git.ServeHTTP(w, r)
		})
	}
}

func TestEveryKindOfServerGivesTheSameFiles(t *testing.T) {
	const ballast = 300_000
	similar := noise(1, 4000) // so that the pack holds deltas
	want := testkit.Files{"core/a.txt": similar + "a", "core/b.txt": similar + "b", "core/deep/same.txt": similar + "a", "core/empty": ""}
	for name, test := range map[string]struct {
		options testkit.GitOptions
		partial bool
	}{
		"modern":             {partial: true},
		"old protocol":       {testkit.GitOptions{NoV2: true}, true},
		"no filter":          {options: testkit.GitOptions{NoFilter: true}},
		"neither":            {options: testkit.GitOptions{NoFilter: true, NoV2: true}},
		"refuses the filter": {options: testkit.GitOptions{Wrap: refusing("blob:none", true)}},
		"refuses blobs":      {options: testkit.GitOptions{Wrap: refusing("deepen", false)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testkit.NewGitServer(t, test.options).Repo("acme/sprocket")
			repo.Commit(testkit.Files{"history.bin": noise(2, 2*ballast)})
			files := maps.Clone(want)
			files["core-extra/big.bin"] = noise(3, ballast)
			commit := repo.Commit(files)
			tagObject := repo.AnnotatedTag("v2.3.0")
			repo.SetRef("refs/pull/1/head", commit)

			remote, received := open(t, &gitwire.Client{}, repo.URL), int64(0)
			remote.Progress = func(bytes int64) { received = bytes }
			refs, err := remote.Refs(t.Context(), "")
			if err != nil || !maps.Equal(refs.Tags, map[string]string{"v2.3.0": commit}) || len(refs.Branches) != 1 || refs.Default != "main" || refs.Head != commit {
				t.Fatalf("refs = %+v, %v; want the tag peeled to %s and not %s", refs, err, commit, tagObject)
			}
			got, _, err := export(t, remote, commit, "core/")
			if err != nil || !maps.Equal(got, want) {
				t.Fatalf("got %v, %v", slices.Sorted(maps.Keys(got)), err)
			}
			if received == 0 || test.partial != (received < ballast) || received > 2*ballast {
				t.Errorf("received %d bytes; the other folder has %d, and the history twice that", received, ballast)
			}
		})
	}
}

func TestRefs(t *testing.T) {
	repo := testkit.NewGitServer(t, testkit.GitOptions{}).Repo("acme/sprocket")
	tagged := repo.Commit(testkit.Files{"a": "1"}, "next", "other")
	repo.Branch("next")
	tip := repo.Commit(testkit.Files{"a": "2"})
	repo.SetDefault("next")
	refs, err := open(t, &gitwire.Client{}, repo.URL).Refs(t.Context(), "next")
	if err != nil || len(refs.Tags) != 1 || refs.Default != "next" {
		t.Fatalf("refs = %+v, %v", refs, err)
	}
	for name, want := range map[string]string{"next": tagged, "refs/tags/next": tagged, "refs/heads/next": tip, "HEAD": tip, "nex": ""} {
		if got, _ := refs.Find(name); got != want {
			t.Errorf("Find(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestCommitsThatNoRefNames(t *testing.T) {
	for _, options := range []testkit.GitOptions{{}, {NoV2: true, NoFilter: true}} {
		repo := testkit.NewGitServer(t, options).Repo("acme/sprocket")
		old := repo.Commit(testkit.Files{"a": "old"})
		tag := repo.AnnotatedTag("v1")
		middle := repo.Commit(testkit.Files{"a": "middle"})
		repo.Commit(testkit.Files{"a": "new"})
		remote := open(t, &gitwire.Client{}, repo.URL)
		if tree, err := remote.Tree(t.Context(), tag); err != nil || tree.Commit != old {
			t.Errorf("a tag object gave %+v, %v", tree, err)
		}
		if found, err := remote.Expand(t.Context(), strings.ToUpper(middle[:8])); err != nil || !slices.Equal(found, []string{middle}) {
			t.Errorf("Expand = %v, %v", found, err)
		}
		if got, _, err := export(t, remote, middle, ""); err != nil || got["a"] != "middle" {
			t.Errorf("got %v, %v", got, err)
		}
		if _, err := remote.Tree(t.Context(), strings.Repeat("ab", 20)); !searchdocs.HasCode(err, searchdocs.CodeBranchNotFound) {
			t.Errorf("an unknown commit gave %v", err)
		}
	}
}

func TestLocalClone(t *testing.T) {
	repo := testkit.NewGitServer(t, testkit.GitOptions{}).Repo("acme/sprocket")
	commit := repo.Commit(testkit.Files{"a": "1"})
	if got, _, err := export(t, open(t, &gitwire.Client{}, repo.Dir), commit, ""); err != nil || got["a"] != "1" {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := open(t, &gitwire.Client{}, t.TempDir()).Refs(t.Context(), ""); !searchdocs.HasCode(err, searchdocs.CodeRepoNotFound) {
		t.Errorf("a plain folder gave %v", err)
	}
	for _, address := range []string{repo.Dir, "file://" + repo.Dir} {
		if _, err := (&gitwire.Client{}).Open(address, gitwire.Untrusted); !searchdocs.HasCode(err, searchdocs.CodeInvalidURL) {
			t.Errorf("untrusted %s gave %v", address, err)
		}
	}
}

func TestHostileNamesAreLeftOut(t *testing.T) {
	repo := testkit.NewGitServer(t, testkit.GitOptions{}).Repo("acme/sprocket")
	blob, other := repo.Object("blob", "first"), repo.Object("blob", "second")
	folder := repo.Tree(testkit.TreeEntry{Mode: "100644", Name: "config", Hash: other})
	entries := []testkit.TreeEntry{
		{Mode: "100755", Name: "-rf", Hash: blob}, {Mode: "100644", Name: "twice", Hash: blob},
		{Mode: "120000", Name: "link", Hash: repo.Object("blob", "../outside")}, {Mode: "160000", Name: "submodule", Hash: strings.Repeat("ab", 20)},
	}
	hostile := []string{"..", ".", ".git", ".GIT", ".git.", "GIT~1", ".g\u200cit", ".git::$INDEX_ALLOCATION", `..\x`, "../x", "/x", "a\x1b[2J", "twice", strings.Repeat("n", 300)}
	for _, name := range hostile {
		entries = append(entries, testkit.TreeEntry{Mode: "40000", Name: name, Hash: folder})
	}
	got, leftOut, err := export(t, open(t, &gitwire.Client{}, repo.URL), repo.CommitTree(repo.Tree(entries...)), "")
	if want := (testkit.Files{"-rf": "first", "twice": "first"}); err != nil || !maps.Equal(got, want) || !slices.Equal(leftOut, hostile) {
		t.Errorf("got %q, left out %q, %v", got, leftOut, err)
	}
}

func TestBombsAreRefused(t *testing.T) {
	fanOut := func(repo *testkit.Repo, content string, width, depth int) string {
		mode, hash := "100644", repo.Object("blob", content)
		for range depth {
			entries := make([]testkit.TreeEntry, width)
			for i := range entries {
				entries[i] = testkit.TreeEntry{Mode: mode, Name: fmt.Sprint(i), Hash: hash}
			}
			mode, hash = "40000", repo.Tree(entries...)
		}
		return hash
	}
	for name, bomb := range map[string]struct {
		content      string
		width, depth int
	}{
		"ten billion files":        {"x", 10, 10},
		"deep nesting":             {"x", 1, limit.PathDepth + 2},
		"one megabyte, many times": {strings.Repeat("x", 1<<20), 10, 4},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testkit.NewGitServer(t, testkit.GitOptions{}).Repo("acme/bomb")
			commit := repo.CommitTree(fanOut(repo, bomb.content, bomb.width, bomb.depth))
			if _, _, err := export(t, open(t, &gitwire.Client{}, repo.URL), commit, ""); !searchdocs.HasCode(err, searchdocs.CodeLimitExceeded) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestACutTransferIsRetryable(t *testing.T) {
	var cut atomic.Bool
	server := testkit.NewGitServer(t, testkit.GitOptions{Wrap: func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if cut.Load() {
				w = &cutWriter{ResponseWriter: w, left: 20_000}
			}
			git.ServeHTTP(w, r)
		})
	}})
	repo := server.Repo("acme/sprocket")
	commit := repo.Commit(testkit.Files{"big.bin": noise(1, 200_000)})
	remote := open(t, &gitwire.Client{}, repo.URL)
	cut.Store(true)
	if _, _, err := export(t, remote, commit, ""); !searchdocs.HasCode(err, searchdocs.CodeNetwork) || !searchdocs.AsError(err, "").Retryable {
		t.Fatalf("got %v", err)
	}
	cut.Store(false)
	if got, _, err := export(t, remote, commit, ""); err != nil || got["big.bin"] != noise(1, 200_000) {
		t.Errorf("the second try gave %v", err)
	}
}

// cutWriter ends a reply early, as if it were whole.
type cutWriter struct {
	http.ResponseWriter
	left int
}

func (c *cutWriter) Write(p []byte) (int, error) {
	n, err := c.ResponseWriter.Write(p[:min(len(p), c.left)])
	c.left -= n
	return len(p), err
}
