package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/searchdocs/searchdocs/internal/cli/setup"
	"github.com/searchdocs/searchdocs/internal/cli/terminal"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
	"github.com/searchdocs/searchdocs/internal/code/dependency"
)

// To Claude Code, exit code 2 means "block this action". A hook of ours must
// never say so by accident, so under this annotation any failure exits 1, and
// only errBlocked exits 2.
const isHook = "hook"

var errBlocked = errors.New("blocked")

func (a *app) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook NAME",
		Short: "Answer one of Claude Code's hooks, which `init --hooks` sets up",
		Long: `Answer one of Claude Code's hooks, reading its event from standard input.

  post-tool-use    index the files that changed
  subagent-start   give a short map of the project
  session-start    after compaction, give the map; otherwise note what is already dead
  task-completed   report the code that has become dead`,
		Args:        cobra.MatchAll(takes(1, 1), cobra.OnlyValidArgs),
		ValidArgs:   setup.HookNames(),
		Annotations: map[string]string{isHook: "true"},
	}
	project := cmd.Flags().String("project", "", "the project's `folder`; by default $CLAUDE_PROJECT_DIR, else the event's cwd")
	block := cmd.Flags().Bool("block", false, "have task-completed keep the task open, once, and tell the model instead of the user")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reply, err := a.runHook(cmd.Context(), args[0], *project)
		switch {
		case err != nil || reply == setup.Reply{}:
			return err
		case *block && reply.Message != "":
			a.notef("%s\n", reply.Message)
			return errBlocked
		}
		return json.NewEncoder(a.stdout).Encode(reply)
	}
	return cmd
}

func (a *app) runHook(ctx context.Context, name, project string) (_ setup.Reply, err error) {
	var event setup.Event
	if !terminal.Is(a.stdin) {
		if event, err = setup.ReadEvent(interruptible(ctx, a.stdin)); err != nil {
			return setup.Reply{}, err
		}
	}
	a.settings.dropModels()
	m, err := a.machine()
	if err != nil {
		return setup.Reply{}, err
	}
	options := m.Options()
	pool := codebase.NewPool(codebase.Config{CacheDir: options.CacheDir, Logger: options.Logger, Embedder: options.Embedder})
	defer pool.Close()
	code, err := pool.Open(ctx, codebase.Spec{
		Dir: cmp.Or(project, os.Getenv("CLAUDE_PROJECT_DIR"), event.Cwd, "."), Working: true,
		Dependencies: dependency.Setting{Origin: dependency.OwnFolder},
	})
	if err != nil {
		return setup.Reply{}, err
	}
	defer code.Close()
	return setup.Hooks{Project: code, CacheDir: options.CacheDir}.Run(ctx, name, event)
}

func (a *app) exitHook(err error) int {
	const exitBlock = 2
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errBlocked):
		return exitBlock
	}
	a.exit(err)
	return exitFailed
}
