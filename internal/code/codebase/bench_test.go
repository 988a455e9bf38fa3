package codebase_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// slowLink sends 10 Mbit a second.
type slowLink struct{ http.ResponseWriter }

func (l slowLink) Write(p []byte) (int, error) {
	defer l.ResponseWriter.(http.Flusher).Flush()
	time.Sleep(time.Duration(len(p)) * 800 * time.Nanosecond)
	return l.ResponseWriter.Write(p)
}

// BenchmarkFetchAndIndex reads 600 files over a slow link, with and without parsing ahead.
func BenchmarkFetchAndIndex(b *testing.B) {
	random, files := rand.New(rand.NewPCG(1, 2)), testkit.Files{}
	for i := range 600 {
		var code strings.Builder
		for range 60 {
			fmt.Fprintf(&code, "export function f%d(a: number, b: string[]) {\n  return b.map(x => g%d(x, a + %d)).filter(Boolean)\n}\n",
				random.IntN(3000), random.IntN(3000), random.IntN(1e9))
		}
		files[fmt.Sprintf("src/f%d.ts", i)] = code.String()
	}
	repo := testkit.NewGitServer(b, testkit.GitOptions{Wrap: func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { git.ServeHTTP(slowLink{w}, r) })
	}}).Repo("acme/lib")
	commit := repo.Commit(files)
	if output, err := exec.Command("git", "--git-dir", repo.Dir, "repack", "-adq").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}

	run := func(b *testing.B, ahead bool) {
		pool, dir := codebase.NewPool(codebase.Config{CacheDir: b.TempDir()}), b.TempDir()
		defer pool.Close()
		ctx, stop := b.Context(), func() {}
		if ahead {
			ctx, stop = pool.ParseAhead(ctx)
		}
		err := fetch(ctx, repo.URL, commit, dir)
		if stop(); err != nil {
			b.Fatal(err)
		}
		code, err := pool.Open(b.Context(), codebase.Spec{Dir: dir})
		if err != nil {
			b.Fatal(err)
		}
		defer code.Close()
		if _, _, err := code.Index(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	for _, ahead := range []bool{false, true} {
		b.Run(fmt.Sprint("ahead=", ahead), func(b *testing.B) {
			for b.Loop() {
				run(b, ahead)
			}
		})
	}
}

func fetch(ctx context.Context, url, commit, dir string) error {
	var client gitwire.Client
	defer client.Close()
	remote, err := client.Open(url, gitwire.Trusted)
	if err != nil {
		return err
	}
	defer remote.Close()
	tree, err := remote.Tree(ctx, commit)
	if err == nil {
		_, err = tree.Export(ctx, dir, func(string) bool { return true })
	}
	return err
}
