package cli

import (
	"github.com/spf13/cobra"
)

// diffTokens is room for all of any real diff, as a person asked for the whole.
const diffTokens = 100_000

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "diff NAME OLD NEW",
		Short:   "Show how a package's public API changed between two versions",
		Example: "  search-docs diff xstate 4 5\n  search-docs diff github.com/spf13/cobra 1.8.0 latest --json",
		Args:    cobra.ExactArgs(3),
	}
	request := sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := a.machine()
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("answer-tokens") {
			request.Budget.AnswerTokens = diffTokens
		}
		board := a.board()
		request.OnEvent = promptLine(board, 0, args[0])
		diff, err := m.Diff(cmd.Context(), withSpec(*request, args), args[1], args[2])
		board.Clear()
		if err != nil {
			return err
		}
		return a.print(diff, func() {
			a.markdown(diff.Findings)
			a.warn(diff.Warnings...)
		})
	}
	return cmd
}
