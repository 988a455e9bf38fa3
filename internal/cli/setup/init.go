// Package setup connects searchdocs to a project's coding agents: it adds the
// MCP server and hooks to their settings, and answers those hooks.
package setup

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// serverName is the key of the MCP entry, and the command's own name.
const serverName = "search-docs"

// client is an agent that reads MCP servers from a file in the project.
type client struct {
	name, file, key string
	// folder is the client's variable for the project, if it may start a server elsewhere.
	folder string
}

func clients() []client {
	return []client{
		{name: "claude", file: ".mcp.json", key: "mcpServers"},
		{name: "cursor", file: ".cursor/mcp.json", key: "mcpServers", folder: "${workspaceFolder}"},
		{name: "vscode", file: ".vscode/mcp.json", key: "servers", folder: "${workspaceFolder}"},
	}
}

// Clients lists the names of the agents that can be set up.
func Clients() []string {
	var names []string
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

// Init says what to set up.
type Init struct {
	// Project is the folder whose agents are set up.
	Project string
	// Clients names some of [Clients].
	Clients []string
	// Command is how an agent starts this program.
	Command string
	// Hooks adds Claude Code's hooks.
	Hooks bool
	// ConfigFile is given the content Config, unless it exists.
	ConfigFile string
	Config     []byte
}

// Plan works out every change and writes nothing, so that one bad file stops
// the whole. Nothing that a file holds is altered, an entry of ours included.
func (in Init) Plan() ([]Change, error) {
	config, err := planFile(in.ConfigFile, func(old []byte) ([]byte, string, error) {
		if old != nil {
			return old, "", nil
		}
		return in.Config, string(in.Config), nil
	})
	if err != nil {
		return nil, err
	}
	changes := []Change{config}
	edits, err := in.edits()
	if err != nil {
		return nil, err
	}
	for _, e := range edits {
		change, err := planFile(filepath.Join(in.Project, filepath.FromSlash(e.file)), e.apply)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// edit is a change to one JSON file of the project.
type edit struct {
	file   string
	change func(*document) error
}

func (e edit) apply(old []byte) ([]byte, string, error) {
	doc, err := parseDocument(old)
	if err != nil {
		return nil, "", err
	}
	err = e.change(doc)
	return doc.bytes(), doc.added, err
}

func (in Init) edits() ([]edit, error) {
	wanted := func(c client) bool {
		return slices.ContainsFunc(in.Clients, func(name string) bool { return strings.EqualFold(name, c.name) })
	}
	for _, name := range in.Clients {
		if !slices.Contains(Clients(), strings.ToLower(name)) {
			return nil, limit.InvalidInput("unknown client %q", name).
				WithHint("Choose from %s.", strings.Join(Clients(), ", "))
		}
	}
	var edits []edit
	for _, c := range clients() {
		if wanted(c) {
			edits = append(edits, edit{c.file, func(doc *document) error { return in.addServer(doc, c) }})
		}
	}
	if in.Hooks {
		edits = append(edits, edit{".claude/settings.json", in.addHooks})
	}
	return edits, nil
}

func (in Init) addServer(doc *document, c client) error {
	if doc.get(c.key, serverName) != nil {
		return nil
	}
	entry := struct {
		Type    string   `json:"type"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{"stdio", in.Command, []string{"mcp"}}
	if c.folder != "" {
		entry.Args = append(entry.Args, "--project", c.folder)
	}
	return doc.set(entry, c.key, serverName)
}

// hookGroup and hookCommand are Claude Code's settings for one event.
type (
	hookGroup struct {
		Matcher string        `json:"matcher,omitempty"`
		Hooks   []hookCommand `json:"hooks"`
	}
	hookCommand struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout,omitempty"` // seconds
	}
)

func (in Init) addHooks(doc *document) error {
	const timeout = 60
	for _, h := range hooks() {
		var groups []hookGroup
		_ = json.Unmarshal(doc.get("hooks", h.event), &groups) // whatever does not fit is not ours
		ours := func(c hookCommand) bool {
			return strings.Contains(c.Command, " hook "+h.name) &&
				(strings.Contains(c.Command, serverName) || strings.HasPrefix(c.Command, shellQuote(in.Command)))
		}
		if slices.ContainsFunc(groups, func(g hookGroup) bool { return slices.ContainsFunc(g.Hooks, ours) }) {
			continue
		}
		command := hookCommand{"command", shellQuote(in.Command) + " hook " + h.name, timeout}
		if err := doc.push(hookGroup{h.matcher, []hookCommand{command}}, "hooks", h.event); err != nil {
			return err
		}
	}
	return nil
}

// shellQuote makes word one word to the POSIX shell that runs a hook.
func shellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"
	if strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
