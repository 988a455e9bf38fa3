package lsp

import (
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/proc"
)

// server describes the language server of one language.
type server struct {
	language string
	// commands are alternatives, best first.
	commands []string
	// version is the argument that makes it print its version.
	version string
	// ids gives the protocol's name for each extension of code.
	ids map[string]string
	// manifests are the names, as globs, of the other files that a copy holds.
	manifests []string
	// harmless is a program that neither runs nor writes a project's files, and so
	// may read a working folder in place, installed dependencies included.
	harmless string
	// reportsStatus says that it gives partial answers until it reports being quiescent.
	reportsStatus bool
	// configure fills in the settings and the environment, or refuses to start.
	configure func(context.Context, *launch) error
}

// launch is how one server is started.
type launch struct {
	trusted bool
	// scratch is an empty folder, and root the one with the code.
	scratch, root string
	files         Files
	// options is the JSON sent at the start, and sections that for each part of
	// the configuration that the server may ask for.
	options  string
	sections map[string]string
	env      []string
}

func servers() []server {
	return []server{{
		language: "typescript", commands: []string{"tsgo --lsp --stdio", "typescript-language-server --stdio"}, version: "--version",
		ids: map[string]string{
			".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
			".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
		},
		manifests: []string{"package.json", "tsconfig*.json", "jsconfig*.json"}, harmless: "tsgo", configure: configureTypeScript,
	}, {
		language: "go", commands: []string{"gopls"}, version: "version", ids: map[string]string{".go": "go"},
		manifests: []string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}, configure: configureGo,
	}, {
		language: "python", commands: []string{"pyright-langserver --stdio"}, ids: map[string]string{".py": "python", ".pyi": "python"},
		manifests: []string{"py.typed"}, configure: configurePython,
	}, {
		language: "rust", commands: []string{"rust-analyzer"}, version: "--version", ids: map[string]string{".rs": "rust"},
		manifests: []string{"Cargo.toml", "Cargo.lock"}, reportsStatus: true, configure: configureRust,
	}, {
		language: "csharp", commands: []string{"csharp-ls"}, version: "--version", ids: map[string]string{".cs": "csharp"},
		manifests: []string{"*.csproj", "*.sln", "*.slnx", "*.props", "*.targets"}, configure: configureCSharp,
	}}
}

// configureTypeScript stops both servers from installing @types packages. The
// workspace's own TypeScript and plugins are in node_modules, which no copy has.
func configureTypeScript(_ context.Context, l *launch) error {
	const noTypes = `{"disableAutomaticTypeAcquisition": true, "tsserver": {"automaticTypeAcquisition": {"enabled": false}}}`
	l.options = `{"disableAutomaticTypingAcquisition": true, "tsserver": {"useSyntaxServer": "never"}, "userPreferences": ` + noTypes + `}`
	l.sections = map[string]string{"js/ts": noTypes, "typescript": noTypes, "javascript": noTypes}
	l.env = []string{"npm_config_offline=true", "npm_config_ignore_scripts=true"}
	return nil
}

func configureGo(_ context.Context, l *launch) error {
	l.options = `{"diagnosticsTrigger": "Save", "diagnosticsDelay": "1h", "staticcheck": false, "expandWorkspaceToModule": false}`
	l.sections = map[string]string{"gopls": l.options}
	if l.trusted {
		return nil
	}
	// An empty value would leave the one from "go env -w" in force.
	l.env = []string{
		"GOTOOLCHAIN=local", "GOPROXY=off", "GONOPROXY=none", "GOSUMDB=off", "GOVCS=*:off",
		"CGO_ENABLED=0", "GOPACKAGESDRIVER=off", "GOFLAGS=-buildvcs=false", "GOWORK=off",
	}
	if work := filepath.Join(l.root, "go.work"); disk.Exists(work) {
		l.env = append(l.env, "GOWORK="+work)
	}
	return nil
}

// configurePython names an interpreter that is not there. pyright would run a
// real one to find packages, and with it their .pth files.
func configurePython(_ context.Context, l *launch) error {
	const analysis = `{"autoSearchPaths": true, "typeCheckingMode": "off", "diagnosticMode": "openFilesOnly"}`
	l.sections = map[string]string{"python.analysis": analysis, "python": `{"analysis": ` + analysis + `}`}
	if !l.trusted {
		l.sections["python"] = fmt.Sprintf(`{"analysis": %s, "pythonPath": %s}`, analysis, quote(filepath.Join(l.scratch, "none", "no-python")))
	}
	return nil
}

func configureCSharp(_ context.Context, l *launch) error {
	if !l.trusted {
		return failure("the C# server runs a project's MSBuild files, so it is started only on a trusted working folder").
			WithHint("For a folder of your own, add --exact-restore.")
	}
	l.env = []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "MSBUILDDISABLENODEREUSE=1"}
	return nil
}

// Language is a language that has a server.
type Language struct {
	Name string
	// Commands are the usual command lines, best first.
	Commands []string
}

// Languages lists the languages that have a server.
func Languages() []Language {
	var all []Language
	for _, s := range servers() {
		all = append(all, Language{s.language, s.commands})
	}
	return all
}

// Probe returns the program that would serve a language, and its version if it tells one.
func Probe(ctx context.Context, language string, config Config) (string, error) {
	all := servers()
	at := slices.IndexFunc(all, func(s server) bool { return s.language == language })
	if at < 0 {
		return "", missing("no language server is known for %s", language)
	}
	s := all[at]
	words, err := s.command(config)
	if err != nil || s.version == "" {
		return strings.Join(words, " "), err
	}
	// It is run, since version managers leave shims that do not work.
	out, err := proc.Run(ctx, proc.Command{Name: words[0], Args: []string{s.version}, Dir: os.TempDir(), Env: []string{"RUSTUP_AUTO_INSTALL=0"}})
	if err == nil && out.ExitCode != 0 {
		err = failure("%s does not run: %s", words[0], complaint(out.Stderr))
	}
	if err == nil {
		err = s.configure(ctx, &launch{trusted: true, scratch: os.TempDir(), root: os.TempDir()})
	}
	version, _, _ := strings.Cut(string(out.Stdout), "\n")
	return words[0] + ": " + strings.TrimSpace(version), err
}

// command returns the first command line whose program is installed, with its full path.
func (s server) command(config Config) ([]string, error) {
	lines := s.commands
	if line := strings.TrimSpace(config.Commands[s.language]); line != "" {
		lines = []string{line}
	}
	var names []string
	for _, line := range lines {
		reader := csv.NewReader(strings.NewReader(line)) // for double quotes around a path with spaces
		reader.Comma, reader.TrimLeadingSpace, reader.LazyQuotes = ' ', true, true
		words, err := reader.Read()
		if err != nil {
			return nil, failure("cannot read the command %q: %w", line, err)
		}
		names = append(names, words[0])
		if program, err := exec.LookPath(words[0]); err == nil {
			words[0], err = filepath.Abs(program)
			return words, err
		}
	}
	return nil, missing("%s is not installed", strings.Join(names, " or ")).WithHint("Install it, or give its command with --server-%s.", s.language)
}

func (s server) languageID(file string) string { return s.ids[strings.ToLower(path.Ext(file))] }

// wanted returns the files that the server has a use for.
func (s server) wanted(all Files) Files {
	files := maps.Clone(all)
	maps.DeleteFunc(files, func(file, _ string) bool {
		isManifest := slices.ContainsFunc(s.manifests, func(glob string) bool {
			ok, _ := path.Match(glob, path.Base(file))
			return ok
		})
		return !isManifest && s.languageID(file) == "" || strings.Contains("/"+strings.ToLower(file), "/node_modules/")
	})
	return files
}

func quote(name string) string { return strconv.Quote(filepath.ToSlash(name)) }
