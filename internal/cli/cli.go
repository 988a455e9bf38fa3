// Package cli is the command line: flags, configuration and rendering, over
// package research. Each command has a file, and a row in [app.root].
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/embed"
	"github.com/searchdocs/searchdocs/internal/invalid"
	"github.com/searchdocs/searchdocs/internal/terminal"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/websearch"
)

const program = "search-docs"

// app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	settings       settings
	json           bool
	logger         *slog.Logger // nil unless a log level is set

	prompter *terminal.Prompter // made by the first prompt
	closers  []io.Closer
	// parsed says that cobra accepted the arguments, so any error is the command's.
	parsed bool
}

// Main runs the program on the process's arguments, and returns its exit code.
// The first interrupt stops it cleanly, and a second kills it.
func Main() int {
	deferFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.run(ctx, os.Args[1:])
}

func (a *app) run(ctx context.Context, args []string) int {
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.parsed {
		a.json = slices.Contains(args, "--json") || cmd.Annotations[alwaysJSON] != ""
		err = invalid.Input("%v", err).WithHint("See `%s --help`.", cmd.CommandPath())
	}
	var closing error
	for _, c := range slices.Backward(a.closers) {
		closing = errors.Join(closing, c.Close())
	}
	if closing != nil {
		a.warn(closing.Error())
	}
	if cmd.Annotations[isHook] != "" {
		return a.exitHook(err)
	}
	return a.exit(err)
}

// alwaysJSON annotates a command that prints JSON with or without --json.
const alwaysJSON = "always-json"

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           program,
		Short:         "Answer a question about a library from its source, at the exact version",
		Example:       `  search-docs ask "How do guards work in xstate v4?"`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			a.parsed, a.json = true, a.json || cmd.Annotations[alwaysJSON] != ""
			return a.configure(cmd.Root().PersistentFlags())
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().AddFlagSet(a.settings.table())
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print exactly one JSON value, errors too")
	a.shortenHelp(root)
	root.AddCommand(
		a.askCommand(),
		a.researchCommand(),
		a.reportCommand(),
		a.diffCommand(),
		a.planCommand(),
		a.resolveCommand(),
		a.pathCommand(),
		a.depsCommand(),
		a.runsCommand(),
		a.resumeCommand(),
		a.toolCommand(),
		a.indexCommand(),
		a.mcpCommand(),
		a.evalCommand(),
		a.cacheCommand(),
		a.catalogCommand(),
		a.initCommand(),
		a.hookCommand(),
		a.doctorCommand(),
		a.graphCommand(),
		a.versionCommand(),
	)
	return root
}

// everyday are the settings that each command's help lists; the root's lists all.
var everyday = []string{"json", "model", "offline", "source"}

func (a *app) shortenHelp(root *cobra.Command) {
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		root.PersistentFlags().VisitAll(func(f *pflag.Flag) { f.Hidden = cmd != root && !slices.Contains(everyday, f.Name) })
		help(cmd, args)
		if cmd != root {
			fmt.Fprintf(a.stdout, "\nSee `%s --help` for the other global flags.\n", program)
		}
	})
}

// machine returns a machine under the settings, which is closed when the
// command ends. Each of adjust may change the options first.
func (a *app) machine(adjust ...func(*research.Options)) (*research.Machine, error) {
	s := &a.settings
	options := research.Options{
		CacheDir: s.cacheDir, CacheBytes: int64(s.cacheSize), ConfigDir: s.configDir,
		Offline: s.offline, Source: searchdocs.SourceMode(strings.ToLower(s.source)), AllowHosts: s.allowHosts,
		Budget: s.budget, SessionIdle: s.sessionIdle, Memory: s.memory, Exact: s.exactOptions(),
		Logger: a.logger, KeepBodies: s.logBodies,
	}
	if !s.guess {
		options.GuessHosts = []string{}
	}
	if searchers := a.searchers(); len(searchers) > 0 {
		options.WebSearch = new(websearch.Tool(searchers...))
	}
	if err := a.addModels(&options); err != nil {
		return nil, err
	}
	if config, ok := a.embedding(); ok {
		model := embed.New(config)
		options.Embedder, a.closers = model, append(a.closers, model)
	}
	for _, change := range adjust {
		change(&options)
	}
	m, err := research.NewMachine(options)
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, closer(func() error {
		a.warn(m.TakeWarnings()...)
		return m.Close()
	}))
	return m, nil
}

type closer func() error

func (c closer) Close() error { return c() }
