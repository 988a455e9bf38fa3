package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/codetool"
	"github.com/searchdocs/searchdocs/internal/invalid"
	"github.com/searchdocs/searchdocs/internal/limit"
	"github.com/searchdocs/searchdocs/internal/text"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/tools"
)

func (a *app) toolCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tool [NAME [JSON|-]]",
		Short: "Call one tool, and print its result as JSON",
		Long: "Call one tool on a package, a repository or a folder; by default on the project.\n" +
			"With - for JSON, read one request a line and print one result or error a line.\n" +
			"With no NAME, list the tools and their arguments.",
		Example:     `  search-docs tool grep_search '{"pattern": "waitFor"}' --package xstate --version 4`,
		Args:        cobra.MaximumNArgs(2),
		Annotations: map[string]string{alwaysJSON: "true"},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				names = toolNames(codetool.All(nil))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
	request := sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := a.machine(func(o *research.Options) { o.ProjectDir = request.ProjectDir })
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return a.listTools(slices.Concat(m.SourceTools(), m.DiscoveryTools()))
		}
		tool, err := a.openTool(cmd.Context(), m, args[0], *request)
		if err != nil {
			return err
		}
		if len(args) == 2 && args[1] == "-" {
			return a.streamTool(cmd.Context(), tool)
		}
		ctx, stop := a.showProgress(cmd.Context())
		result, err := tool.Invoke(ctx, json.RawMessage(strings.Join(args[1:], "")))
		stop()
		if err != nil {
			return err
		}
		return a.printLine(result)
	}
	return cmd
}

// openTool finds a tool by name, and fetches the source only if the tool reads one.
func (a *app) openTool(ctx context.Context, m *research.Machine, name string, r research.Request) (tools.Tool, error) {
	i := slices.Index(toolNames(m.SourceTools()), name)
	if i < 0 {
		others := m.DiscoveryTools()
		if i = slices.Index(toolNames(others), name); i >= 0 {
			return others[i], nil
		}
		near := text.Nearest(name, toolNames(slices.Concat(m.SourceTools(), others)), 5)
		return tools.Tool{}, invalid.Input("there is no tool %q", name).WithHint("See `%s tool` for the list.", program).
			WithDetails(searchdocs.Details{Available: near})
	}
	if r.Package == "" && r.URL == "" && r.Dir == "" {
		r.Dir = r.ProjectDir
	}
	source, err := a.fetch(ctx, m, r)
	if err != nil {
		return tools.Tool{}, err
	}
	if source.Metadata.Origin != searchdocs.OriginDir {
		a.notef("%s (%s)\n", source.Metadata.Label(), describeSource(source.Metadata))
	}
	return m.SourceTools(source)[i], nil
}

func toolNames(all []tools.Tool) []string {
	names := make([]string, len(all))
	for i, tool := range all {
		names[i] = tool.Name()
	}
	return names
}

func (a *app) listTools(all []tools.Tool) error {
	type listed struct {
		Name        string         `json:"name"`
		Description string         `json:"description"`
		InputSchema json.Marshaler `json:"inputSchema"`
	}
	list := make([]listed, len(all))
	for i, tool := range all {
		list[i] = listed{tool.Name(), tool.Description(), tool.InputSchema()}
	}
	return a.print(list, nil)
}

// streamTool answers each line before it reads the next, so that another
// program can hold a conversation. A failed request does not end the stream.
func (a *app) streamTool(ctx context.Context, tool tools.Tool) error {
	lines := bufio.NewScanner(interruptible(ctx, a.stdin))
	lines.Buffer(nil, limit.RequestBytes)
	for lines.Scan() {
		request := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(request) == 0 {
			continue
		}
		result, err := tool.Invoke(ctx, request)
		if err != nil {
			result = tools.ErrorJSON(err)
		}
		if err := a.printLine(result); err != nil {
			return err
		}
	}
	err := lines.Err()
	if err == nil {
		return nil
	} else if errors.Is(err, bufio.ErrTooLong) {
		err = limit.Exceeded(searchdocs.TypeInput, "a request", limit.RequestBytes, "bytes", "Send one JSON object a line.")
	}
	return errors.Join(errReported, a.printLine(tools.ErrorJSON(err)))
}

// interruptible returns a reader that fails once ctx ends, even while r blocks.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func (a *app) printLine(value json.RawMessage) error {
	_, err := inertJSON{a.stdout}.Write(append(value, '\n'))
	return err
}
