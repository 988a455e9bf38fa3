// Package doctor checks an installation: the build, the cache, and each outside
// program, key and model that searchdocs can use.
package doctor

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/embed"
	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/source/cache/snapshot"
	"github.com/searchdocs/searchdocs/internal/sqlite"
)

// Status is the verdict of one [Check].
type Status string

// The verdicts. Only Failed means that something is broken.
const (
	OK     Status = "ok"
	Absent Status = "absent" // optional, and not there
	Failed Status = "failed"
)

// Check is one finding about the installation. It never holds a key's value.
type Check struct {
	Group  string `json:"group"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Hint   string `json:"hint,omitempty"`
}

// Doctor checks an installation. It sends no request of its own.
type Doctor struct {
	CacheDir string
	// Model is the language model's name, or empty for none. ModelError says
	// why it cannot be used.
	Model      string
	ModelError error
	// ServerCommands are the user's own commands of language servers, by language.
	ServerCommands map[string]string
	// Embedding has no Model if embeddings are off.
	Embedding embed.Config
}

// Run returns every check, in a fixed order.
func (d Doctor) Run(ctx context.Context) []Check {
	probes := []func() Check{
		func() Check { return checkCgo(ctx) },
		func() Check { return d.checkCache(ctx) },
		func() Check { return d.checkStore(ctx) },
	}
	for _, manager := range packageManagers() {
		probes = append(probes, func() Check { return manager.check(ctx) })
	}
	probes = append(probes, d.checkModel)
	for key := range strings.FieldsSeq(keyVariables) {
		probes = append(probes, func() Check { return checkKey(key) })
	}
	probes = append(probes, d.checkRuntime, func() Check { return d.checkEmbedding(ctx) })
	for _, server := range lang.Servers() {
		probes = append(probes, func() Check { return d.checkServer(ctx, server) })
	}
	checks := make([]Check, len(probes))
	var running sync.WaitGroup
	for i, probe := range probes {
		running.Go(func() { checks[i] = probe() })
	}
	running.Wait()
	return checks
}

func failure(group, name string, err error) Check {
	known := searchdocs.AsError(err, searchdocs.TypeInput)
	return Check{group, name, Failed, known.Message, known.Hint}
}

// checkCgo runs C code: built without cgo, the SQLite driver is a stub that
// fails on its first connection.
func checkCgo(ctx context.Context) Check {
	version, err := sqlite.Version(ctx)
	if err != nil {
		return Check{"build", "cgo", Failed, err.Error(), "Install a C compiler, and build again with CGO_ENABLED=1."}
	}
	return Check{"build", "cgo", OK, fmt.Sprintf("SQLite %s, %s %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH), ""}
}

func (d Doctor) checkCache(ctx context.Context) Check {
	if err := probeWrite(d.CacheDir); err != nil {
		return Check{"cache", "folder", Failed, err.Error(), "Fix its permissions, or set SEARCH_DOCS_CACHE_DIR to a folder that you may write."}
	}
	items, err := snapshot.NewCache(d.CacheDir, 0).List(ctx)
	if err != nil {
		return failure("cache", "folder", err)
	}
	var size int64
	for _, item := range items {
		size += item.Bytes
	}
	return Check{"cache", "folder", OK, fmt.Sprintf("%s: %d items, %.1f MiB", d.CacheDir, len(items), float64(size)/(1<<20)), ""}
}

func probeWrite(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, ".probe-*")
	if err != nil {
		return err
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	_, err = probe.WriteString("probe")
	return err
}

func (d Doctor) checkStore(ctx context.Context) Check {
	var warnings []string
	db := sqlite.New(d.CacheDir, sqlite.Options{Warn: func(message string) { warnings = append(warnings, message) }})
	defer db.Close()
	if err := db.Check(ctx); err != nil {
		return failure("cache", "store", err)
	}
	return Check{"cache", "store", OK, db.Path(), strings.Join(warnings, " ")}
}

func (d Doctor) checkModel() Check {
	switch {
	case d.ModelError != nil:
		return failure("model", "name", d.ModelError)
	case d.Model == "":
		return Check{"model", "name", Absent, "none", "An answer is then the evidence, arranged. Set SEARCH_DOCS_MODEL for a written one."}
	}
	return Check{"model", "name", OK, d.Model + " (not tried)", ""}
}

const keyVariables = "ZAI_API_KEY OPENAI_API_KEY ANTHROPIC_API_KEY GEMINI_API_KEY GOOGLE_API_KEY EXA_API_KEY GITHUB_TOKEN"

func checkKey(name string) Check {
	if strings.TrimSpace(os.Getenv(name)) == "" {
		return Check{"keys", name, Absent, "not set", ""}
	}
	return Check{"keys", name, OK, "set (not tried)", ""}
}

func (d Doctor) checkServer(ctx context.Context, server lsp.Server) Check {
	found, err := lsp.Probe(ctx, server, lsp.Config{Commands: d.ServerCommands})
	if err != nil {
		cause := searchdocs.AsError(err, searchdocs.TypeAST)
		return Check{"language servers", server.Language, Absent, cause.Message, strings.TrimSpace("Only --exact needs it. " + cause.Hint)}
	}
	return Check{"language servers", server.Language, OK, found, ""}
}
