package setup

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/codebase"
)

// hook ties one of Claude Code's events to our answer.
type hook struct {
	name           string // on the command line
	event, matcher string
	run            func(Hooks, context.Context, Event) (Reply, error)
}

// The map after compaction rides on SessionStart, which fires then too and,
// unlike PreCompact, can add context.
func hooks() []hook {
	return []hook{
		{"post-tool-use", "PostToolUse", "Edit|MultiEdit|Write|NotebookEdit", Hooks.reindex},
		{"subagent-start", "SubagentStart", "", Hooks.subagentStart},
		{"session-start", "SessionStart", "startup|clear|compact", Hooks.sessionStart},
		{"task-completed", "TaskCompleted", "", Hooks.taskCompleted},
	}
}

// HookNames lists the hooks that [Hooks.Run] takes.
func HookNames() []string {
	var names []string
	for _, h := range hooks() {
		names = append(names, h.name)
	}
	return names
}

// Event is the part of a hook's standard input that matters here.
type Event struct {
	Cwd string `json:"cwd"`
	// Source says why a session started: startup, resume, clear or compact.
	Source string `json:"source"`
}

// ReadEvent reads a hook's standard input, which may be empty.
func ReadEvent(r io.Reader) (Event, error) {
	var event Event
	raw, err := io.ReadAll(io.LimitReader(r, limit.FileBytes))
	if content, _ := text.Decode(raw); err == nil && strings.TrimSpace(string(raw)) != "" {
		err = json.Unmarshal(content, &event)
	}
	if err != nil {
		return event, limit.InvalidInput("the hook's input is not a JSON object: %w", err).
			WithHint("Hooks are run by Claude Code; to try one by hand, pass {} on standard input.")
	}
	return event, nil
}

// Reply is a hook's standard output. The zero Reply says nothing.
type Reply struct {
	// Message is shown to the user.
	Message string `json:"systemMessage,omitempty"`
	// Context is given to the model.
	Context struct {
		Event string `json:"hookEventName"`
		Text  string `json:"additionalContext"`
	} `json:"hookSpecificOutput,omitzero"`
}

// Hooks answers Claude Code's hooks for one project.
type Hooks struct {
	Project *codebase.Codebase
	// CacheDir keeps the list of what was already dead.
	CacheDir string
}

// Run answers the hook of that name.
func (h Hooks) Run(ctx context.Context, name string, event Event) (Reply, error) {
	i := slices.Index(HookNames(), name)
	if i < 0 {
		return Reply{}, limit.InvalidInput("unknown hook %q", name).
			WithHint("Choose from %s.", strings.Join(HookNames(), ", "))
	}
	reply, err := hooks()[i].run(h, ctx, event)
	if reply.Context.Text != "" {
		reply.Context.Event = hooks()[i].event
	}
	return reply, err
}

// reindex checks every file's size and time, not just the one that the event
// names, and so also catches up with edits made through a shell.
func (h Hooks) reindex(ctx context.Context, _ Event) (Reply, error) {
	_, _, err := h.Project.Index(ctx)
	return Reply{}, err
}

func (h Hooks) subagentStart(ctx context.Context, _ Event) (reply Reply, err error) {
	reply.Context.Text, err = projectMap(ctx, h.Project)
	return reply, err
}

func (h Hooks) sessionStart(ctx context.Context, event Event) (Reply, error) {
	if event.Source == "compact" || event.Source == "" {
		return h.subagentStart(ctx, event)
	}
	_, err := h.newlyDead(ctx) // so that the first task is not blamed for the past
	return Reply{}, err
}

func (h Hooks) taskCompleted(ctx context.Context, _ Event) (Reply, error) {
	dead, err := h.newlyDead(ctx)
	return Reply{Message: describeDead(dead)}, err
}
