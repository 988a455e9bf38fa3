package gitwire_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

// BenchmarkFetchOneFolder fetches one of 40 packages, beside git itself.
func BenchmarkFetchOneFolder(b *testing.B) {
	const folder, tag = "packages/p7", "p7@1.0.0"
	files := testkit.Files{}
	for i := range 4000 {
		files[fmt.Sprintf("packages/p%d/src/f%d.ts", i%40, i)] = fmt.Sprintf("%x", noise(byte(i), 2000)+fmt.Sprint(i))
	}
	repo := testkit.NewGitServer(b, testkit.GitOptions{}).Repo("acme/mono")
	repo.Commit(files, tag)
	git := func(b *testing.B, args ...string) {
		if output, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			b.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	git(b, "--git-dir", repo.Dir, "repack", "-adq")

	b.Run("gitwire", func(b *testing.B) {
		for b.Loop() {
			remote := open(b, &gitwire.Client{}, repo.URL)
			refs, err := remote.Refs(b.Context(), tag)
			if err != nil {
				b.Fatal(err)
			}
			tree, err := remote.Tree(b.Context(), refs.Tags[tag])
			if err == nil {
				_, err = tree.Export(b.Context(), b.TempDir(), func(path string) bool { return strings.HasPrefix(path, folder+"/") })
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("git-sparse", func(b *testing.B) {
		for b.Loop() {
			dir := b.TempDir()
			git(b, "clone", "--depth=1", "--branch", tag, "--filter=blob:none", "--sparse", repo.URL, dir)
			git(b, "-C", dir, "sparse-checkout", "set", folder)
		}
	})
	b.Run("git-shallow", func(b *testing.B) {
		for b.Loop() {
			git(b, "clone", "--depth=1", "--branch", tag, repo.URL, b.TempDir())
		}
	})
}
