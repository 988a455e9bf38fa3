package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
	versions "github.com/searchdocs/searchdocs/internal/source/ecosystem/version"
	"github.com/searchdocs/searchdocs/research"
)

// diffTokens is room for all of any real diff, as a person asked for the whole.
const diffTokens = 100_000

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff NAME [[OLD] NEW]",
		Short: "Show how a package's public API changed between two versions",
		Long: "Show how a package's public API changed between two versions.\n" +
			"OLD is by default the version that this project uses, and NEW the latest release.",
		Example: "  search-docs diff xstate\n  search-docs diff xstate 4 5\n  search-docs diff github.com/spf13/cobra 1.8.0 latest --json",
		Args:    takes(1, 3),
	}
	flags := sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := a.machine()
		if err != nil {
			return err
		}
		request := withSpec(*flags, args)
		if !cmd.Flags().Changed("answer-tokens") {
			request.Budget.AnswerTokens = diffTokens
		}
		board := a.board()
		request.OnEvent = promptLine(board, 0, args[0])
		diff, err := compare(cmd.Context(), m, request, args[1:])
		board.Clear()
		if err != nil {
			return err
		}
		return a.print(diff, func() {
			if diff.Old.Version != "" && diff.Old.Version == diff.New.Version && diff.Old.Commit == diff.New.Commit {
				diff.Findings = "Both versions are " + text.OneLine(diff.New.Label()) + ", so there is nothing to compare."
			}
			a.markdown(diff.Findings)
			a.warn(diff.Warnings...)
		})
	}
	return cmd
}

// compare fills in the versions that given leaves out. The request's own, as in NAME@4, is the old one.
func compare(ctx context.Context, m *research.Machine, request research.Request, given []string) (_ research.Diff, err error) {
	older, newer := request.Version, "latest"
	var warnings []string
	if len(given) > 0 {
		newer = given[len(given)-1]
	}
	switch {
	case request.Ref != "":
		err = limit.InvalidInput("diff takes no --ref").WithHint("Give the two versions as OLD and NEW.")
	case len(given) == 2 && older != "":
		err = limit.InvalidInput("three versions are named").WithHint("Give just OLD and NEW.")
	case len(given) == 2:
		older = given[0]
	case older == "":
		older, warnings, err = projectVersion(ctx, m, request)
	}
	if err != nil {
		return research.Diff{}, err
	}
	diff, err := m.Diff(ctx, request, older, newer)
	diff.Warnings = text.AppendDistinct(diff.Warnings, warnings...)
	return diff, err
}

// projectVersion returns the request for exactly the version that the project uses,
// with any doubts that it does.
func projectVersion(ctx context.Context, m *research.Machine, request research.Request) (exact string, warnings []string, _ error) {
	pin, err := m.Resolve(ctx, request)
	if err != nil {
		return "", nil, err
	}
	if used := pin.Metadata; used.VersionFrom == searchdocs.FromProject && used.Version != "" {
		return versions.For(used.Ecosystem).Pin(used.Version), pin.Warnings, nil
	}
	return "", nil, limit.InvalidInput("this project uses no known version of %s", cmp.Or(request.Package, request.URL)).
		WithHint("Give both versions: `%s diff NAME OLD NEW`.", program)
}
