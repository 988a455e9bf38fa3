package gitwire_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestFilesAreHandedOverDuringTheTransfer(t *testing.T) {
	const fileBytes, heldBytes = 100_000, 1000
	first := make(chan struct{})
	// The server keeps back the end of the large reply until a file has been handed over.
	server := testkit.NewGitServer(t, testkit.GitOptions{Wrap: func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply := httptest.NewRecorder()
			git.ServeHTTP(reply, r)
			maps.Copy(w.Header(), reply.Header())
			if reply.Body.Len() > fileBytes {
				_, _ = w.Write(reply.Body.Next(reply.Body.Len() - heldBytes))
				w.(http.Flusher).Flush()
				select {
				case <-first:
				case <-r.Context().Done():
				}
			}
			_, _ = w.Write(reply.Body.Bytes())
		})
	}})
	wanted := testkit.Files{}
	for i := range 5 {
		wanted[fmt.Sprintf("lib/%d.bin", i)] = noise(byte(i), fileBytes)
	}
	all := maps.Clone(wanted)
	all["other/a.txt"] = "not wanted"
	repo := server.Repo("acme/lib")
	commit := repo.Commit(all)

	got, release := testkit.Files{}, sync.OnceFunc(func() { close(first) })
	ctx := gitwire.WithArrivals(t.Context(), func(path string, content []byte) {
		got[path] = string(content)
		release()
	})
	tree, err := open(t, &gitwire.Client{}, repo.URL).Tree(ctx, commit)
	if err == nil {
		_, err = tree.Export(ctx, t.TempDir(), func(path string) bool { return strings.HasPrefix(path, "lib/") })
	}
	if err != nil || !maps.Equal(got, wanted) {
		t.Errorf("%d of %d files were handed over: %v", len(got), len(wanted), err)
	}
}
