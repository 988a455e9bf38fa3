package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/searchdocs/searchdocs/discovery"
	"github.com/searchdocs/searchdocs/internal/ask/codetool"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
	"github.com/searchdocs/searchdocs/internal/source/files/watch"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/tools"
)

func (a *app) indexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "index [FOLDER]",
		Short: "Index a folder or a package ahead of the first question",
		Long: "Index a folder, a package or a repository; by default the project.\n" +
			"Every query brings the index up to date by itself, so this only moves the wait.",
		Example: "  search-docs index --watch\n  search-docs index --package xstate --version 5",
		Args:    takes(0, 1),
	}
	request := sourceFlags(cmd)
	watching := cmd.Flags().Bool("watch", false, "keep a folder's index up to date until interrupted; with --json, print a line for each update")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := chooseFolder(request, args, *watching); err != nil {
			return err
		}
		m, err := a.machine(func(o *research.Options) { o.ProjectDir = request.ProjectDir })
		if err != nil {
			return err
		}
		source, err := a.fetch(cmd.Context(), m, *request)
		if err != nil {
			return err
		}
		tool := sourceTool(m, source, "index_files")
		if *watching {
			return a.watchFolder(cmd.Context(), source, tool)
		}
		result, summary, err := a.index(cmd.Context(), tool)
		if err != nil {
			return err
		}
		return a.print(result, func() { a.printf("%s\n", summary) })
	}
	return cmd
}

func chooseFolder(r *research.Request, args []string, watching bool) error {
	fetched := r.Package != "" || r.URL != ""
	switch {
	case len(args) > 0 && (fetched || r.Dir != ""):
		return limit.InvalidInput("two sources are named").WithHint("Give a FOLDER or flags, not both.")
	case watching && fetched:
		return limit.InvalidInput("a fetched source never changes").WithHint("Use --watch with a local folder.")
	case len(args) > 0:
		r.Dir = args[0]
	case !fetched && r.Dir == "":
		r.Dir = r.ProjectDir
	}
	return nil
}

// index runs the tool index_files under a progress bar.
func (a *app) index(ctx context.Context, tool tools.Tool) (result codetool.Indexed, summary string, err error) {
	start := time.Now()
	ctx, stop := a.showBar(ctx)
	encoded, err := tool.Invoke(ctx, json.RawMessage("{}"))
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	stop()
	a.warn(result.Warnings...)
	return result, describeIndexed(result, time.Since(start)), err
}

func describeIndexed(r codetool.Indexed, took time.Duration) string {
	work := "up to date"
	if r.Added+r.Changed+r.Removed > 0 {
		work = fmt.Sprintf("%d added, %d changed, %d removed; %d parsed in %s", r.Added, r.Changed, r.Removed, r.Parsed, took.Round(time.Millisecond))
	}
	return fmt.Sprintf("%d files (%d skipped, %d with syntax errors), %d symbols: %s", r.Files, r.Skipped, r.WithErrors, r.Symbols, work)
}

// watchFolder reports the first pass, and then each that finds a change.
func (a *app) watchFolder(ctx context.Context, source *discovery.Source, tool tools.Tool) error {
	folder, err := tree.Open(source.Dir, true)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, folder)
	reported := false
	return watch.Run(ctx, folder, func() error {
		result, summary, err := a.index(ctx, tool)
		if err != nil || reported && result.Added+result.Changed+result.Removed == 0 {
			return err
		}
		if reported = true; a.json {
			return json.NewEncoder(inertJSON{a.stdout}).Encode(result)
		}
		a.printf("%s\n", summary)
		return nil
	})
}
