//go:build linux && integration

package endtoend

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
)

const host = `package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"` + module + `"
	"` + module + `/research"
)

func main() {
	m, err := research.NewMachine(research.Options{Source: searchdocs.SourceRegistry})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	result, err := m.Run(context.Background(), research.Request{Query: "How do guards work in xstate v4?"})
	if err != nil {
		log.Fatal(err)
	}
	json.NewEncoder(os.Stdout).Encode(result)
}
`

// The checkout is released to a git repository in a folder, which git is told to
// use for the module's address. git may use no protocol but files.
func TestIntegrationInstallingFromAGitURL(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	testkit.OK(t, err)
	forge, bin, version := t.TempDir(), t.TempDir(), "v0.0.1-test"+strings.ToLower(rand.Text())
	owner := filepath.Dir(module)
	testkit.Write(t, forge, testkit.Files{"config": fmt.Sprintf(
		"[user]\nname = Fixture\nemail = fixture@example.com\n[url \"file://%s/\"]\ninsteadOf = https://%s/\n", forge, owner)})
	run := func(dir, name string, args ...string) string {
		t.Helper()
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+filepath.Join(forge, "config"), "GIT_ALLOW_PROTOCOL=file",
			"GOPRIVATE="+owner, "GONOPROXY="+owner, "GOWORK=off", "GOBIN="+bin,
			"SEARCH_DOCS_CACHE_DIR="+filepath.Join(forge, "cache"), "SEARCH_DOCS_CONFIG_DIR="+forge, "SEARCH_DOCS_MODEL=none")
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
		}
		return string(out)
	}
	repo := filepath.Join(forge, "searchdocs")
	run(forge, "git", "init", "--bare", repo)
	for _, args := range [][]string{{"add", "--all"}, {"commit", "-m", "A release"}, {"tag", version}} {
		run(checkout, "git", append([]string{"--git-dir", repo, "--work-tree", checkout}, args...)...)
	}
	modules := strings.TrimSpace(run(forge, "go", "env", "GOMODCACHE"))
	t.Cleanup(func() { forget(modules, version) })

	run(t.TempDir(), "go", "install", module+"/cmd/search-docs@"+version)
	command := filepath.Join(bin, "search-docs")
	contains(t, run(bin, command, "version"), version)
	contains(t, run(bin, command, "ask", question, "--dir", testkit.Folder(t, tidewatch("1.0.0", 0))), "src/wait.ts:1")

	dir := testkit.Folder(t, testkit.Files{"main.go": host})
	run(dir, "go", "mod", "init", "host.example/host")
	run(dir, "go", "get", module+"/research@"+version)
	got := decode[research.Result](t, run(dir, "go", "run", "."))
	if !strings.HasPrefix(got.Metadata.Label(), "xstate@4.") || len(got.Evidence) == 0 || !strings.Contains(strings.ToLower(got.Findings), "guard") {
		t.Errorf("got %+v", got)
	}
}

// forget takes the release out of the module cache, which is the user's own so
// that the dependencies need no second build.
func forget(modules, version string) {
	paths, _ := filepath.Glob(filepath.Join(modules, "cache", "download", module, "@v", version+".*"))
	clones, _ := filepath.Glob(filepath.Join(modules, "cache", "vcs", "*.info"))
	for _, info := range clones {
		if remote, _ := os.ReadFile(info); bytes.HasSuffix(remote, []byte(module)) {
			paths = append(paths, info, strings.TrimSuffix(info, ".info"))
		}
	}
	for _, path := range append(paths, filepath.Join(modules, module+"@"+version)) {
		_ = filepath.WalkDir(path, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o700) })
		_ = os.RemoveAll(path)
	}
}
