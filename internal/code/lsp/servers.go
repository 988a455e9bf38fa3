package lsp

import (
	"context"
	"encoding/csv"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/proc"
)

// Server describes the language server of one language.
type Server struct {
	// Language is its name in settings, as in --server-go.
	Language string
	// Commands are alternatives, best first.
	Commands []string
	// VersionArg makes it print its version.
	VersionArg string
	// IDs gives the protocol's name for each extension of code.
	IDs map[string]string
	// Manifests are the names, as globs, of the other files that a copy holds.
	Manifests []string
	// Harmless is a program that neither runs nor writes a project's files, and so
	// may read a working folder in place, installed dependencies included.
	Harmless string
	// ReportsStatus says that it gives partial answers until it reports being quiescent.
	ReportsStatus bool
	// Configure fills in the settings and the environment, or refuses to start.
	Configure func(context.Context, *Launch) error
}

// Launch is how one server is started.
type Launch struct {
	// Trusted says that the server may run the folder's code.
	Trusted bool
	// Scratch is an empty folder, and Root the one with the code.
	Scratch, Root string
	Files         Files
	// Options is the JSON sent at the start, and Sections that for each part of
	// the configuration that the server may ask for.
	Options  string
	Sections map[string]string
	Env      []string
}

// Quote writes a path as a JSON string, for a server's settings.
func Quote(name string) string { return strconv.Quote(filepath.ToSlash(name)) }

// Probe returns the program that would serve a language, and its version if it tells one.
func Probe(ctx context.Context, s Server, config Config) (string, error) {
	words, err := s.command(config)
	if err != nil || s.VersionArg == "" {
		return strings.Join(words, " "), err
	}
	// It is run, since version managers leave shims that do not work.
	out, err := proc.Run(ctx, proc.Command{Name: words[0], Args: []string{s.VersionArg}, Dir: os.TempDir(), Env: []string{"RUSTUP_AUTO_INSTALL=0"}})
	if err == nil && out.ExitCode != 0 {
		err = Failure("%s does not run: %s", words[0], Complaint(out.Stderr))
	}
	if err == nil {
		err = s.Configure(ctx, &Launch{Trusted: true, Scratch: os.TempDir(), Root: os.TempDir()})
	}
	version, _, _ := strings.Cut(string(out.Stdout), "\n")
	return words[0] + ": " + strings.TrimSpace(version), err
}

// command returns the first command line whose program is installed, with its full path.
func (s Server) command(config Config) ([]string, error) {
	lines := s.Commands
	if line := strings.TrimSpace(config.Commands[s.Language]); line != "" {
		lines = []string{line}
	}
	var names []string
	for _, line := range lines {
		reader := csv.NewReader(strings.NewReader(line)) // for double quotes around a path with spaces
		reader.Comma, reader.TrimLeadingSpace, reader.LazyQuotes = ' ', true, true
		words, err := reader.Read()
		if err != nil {
			return nil, Failure("cannot read the command %q: %w", line, err)
		}
		names = append(names, words[0])
		if program, err := exec.LookPath(words[0]); err == nil {
			words[0], err = filepath.Abs(program)
			return words, err
		}
	}
	return nil, Missing("%s is not installed", strings.Join(names, " or ")).WithHint("Install it, or give its command with --server-%s.", s.Language)
}

func (s Server) languageID(file string) string { return s.IDs[strings.ToLower(path.Ext(file))] }

// wanted returns the files that the server has a use for.
func (s Server) wanted(all Files) Files {
	files := maps.Clone(all)
	maps.DeleteFunc(files, func(file, _ string) bool {
		isManifest := slices.ContainsFunc(s.Manifests, func(glob string) bool {
			ok, _ := path.Match(glob, path.Base(file))
			return ok
		})
		return !isManifest && s.languageID(file) == "" || strings.Contains("/"+strings.ToLower(file), "/node_modules/")
	})
	return files
}
