package setup

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/embed"
	"github.com/searchdocs/searchdocs/internal/database"
	"github.com/searchdocs/searchdocs/internal/lsp"
	"github.com/searchdocs/searchdocs/internal/proc"
	"github.com/searchdocs/searchdocs/internal/snapshot"
	"github.com/searchdocs/searchdocs/internal/text"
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

// Program is an optional outside program.
type Program struct {
	// Name is what it serves: an ecosystem.
	Name string
	// Commands print its version. They are alternatives, best first.
	Commands []string
}

// Doctor checks an installation. It sends no request of its own.
type Doctor struct {
	CacheDir string
	// Keys names the environment variables that may hold a key.
	Keys   []string
	Getenv func(string) string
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
		probes = append(probes, func() Check {
			return checkProgram(ctx, "package managers", manager, "Such packages then come only from installed copies and git.")
		})
	}
	for _, key := range d.Keys {
		probes = append(probes, func() Check { return d.checkKey(key) })
	}
	probes = append(probes, d.checkRuntime, func() Check { return d.checkEmbedding(ctx) })
	for _, language := range lsp.Languages() {
		probes = append(probes, func() Check { return d.checkServer(ctx, language.Name) })
	}
	checks := make([]Check, len(probes))
	var running sync.WaitGroup
	for i, probe := range probes {
		running.Go(func() { checks[i] = probe() })
	}
	running.Wait()
	return checks
}

// Failure turns an error into a failed check.
func Failure(group, name string, err error) Check {
	known := searchdocs.AsError(err, searchdocs.TypeInput)
	return Check{group, name, Failed, known.Message, known.Hint}
}

// checkCgo runs C code: built without cgo, the SQLite driver is a stub that
// fails on its first connection.
func checkCgo(ctx context.Context) Check {
	version, err := sqliteVersion(ctx)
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
		return Failure("cache", "folder", err)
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
	db := database.New(d.CacheDir, database.Options{Warn: func(message string) { warnings = append(warnings, message) }})
	defer db.Close()
	if err := db.Check(ctx); err != nil {
		return Failure("cache", "store", err)
	}
	return Check{"cache", "store", OK, db.Path(), strings.Join(warnings, " ")}
}

func (d Doctor) checkKey(name string) Check {
	if strings.TrimSpace(d.Getenv(name)) == "" {
		return Check{"keys", name, Absent, "not set", ""}
	}
	return Check{"keys", name, OK, "set (not tried)", ""}
}

func (d Doctor) checkServer(ctx context.Context, language string) Check {
	found, err := lsp.Probe(ctx, language, lsp.Config{Commands: d.ServerCommands})
	if err != nil {
		cause := searchdocs.AsError(err, searchdocs.TypeAST)
		return Check{"language servers", language, Absent, cause.Message, strings.TrimSpace("Only --exact needs it. " + cause.Hint)}
	}
	return Check{"language servers", language, OK, found, ""}
}

func packageManagers() []Program {
	return []Program{
		{string(searchdocs.NPM), []string{"npm --version"}},
		{string(searchdocs.Go), []string{"go version"}},
		{string(searchdocs.PyPI), []string{"pip --version", "pip3 --version", "python3 -m pip --version", "python -m pip --version"}},
		{string(searchdocs.Crates), []string{"cargo --version"}},
		{string(searchdocs.Maven), []string{"mvn --version"}},
		{string(searchdocs.NuGet), []string{"dotnet --version"}},
	}
}

// checkProgram runs the program, since version managers leave shims that do not work.
func checkProgram(ctx context.Context, group string, program Program, hint string) Check {
	var failures []string
	for _, command := range program.Commands {
		words := strings.Fields(command)
		// Outside the project, whose files could make it fetch another toolchain.
		out, err := proc.Run(ctx, proc.Command{Name: words[0], Args: words[1:], Dir: os.TempDir(), Timeout: 20 * time.Second})
		switch {
		case searchdocs.HasCode(err, searchdocs.CodeToolMissing):
			failures = append(failures, "no "+words[0])
		case err != nil:
			failures = append(failures, err.Error())
		case out.ExitCode != 0:
			failures = append(failures, words[0]+" does not run: "+firstLine(out.Stderr))
		default:
			return Check{group, program.Name, OK, firstLine(string(out.Stdout)), ""}
		}
	}
	return Check{group, program.Name, Absent, failures[0], hint}
}

func firstLine(output string) string {
	output = regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(output, "") // Maven colours even a pipe
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	return text.Clip(strings.TrimSpace(line), 100)
}

func sqliteVersion(ctx context.Context) (version string, err error) {
	db, err := sql.Open("sqlite3", ":memory:") // package store registers the driver
	if err != nil {
		return "", err
	}
	defer db.Close()
	err = db.QueryRowContext(ctx, "SELECT sqlite_version()").Scan(&version)
	return version, err
}
