package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/searchdocs/searchdocs"
)

// The commands here run the machine part of the way, and store no run.

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "plan QUESTION", Short: "Show which package and version a question is read as"}
	request := sourceFlags(cmd)
	cmd.Flags().StringVar(&request.SessionID, "session", "", "read it as a follow-up in the session with this `id`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := a.machine()
		if err != nil {
			return err
		}
		if request.Query, err = a.question(cmd.Context(), args); err != nil {
			return err
		}
		plan, err := m.Plan(cmd.Context(), *request)
		if err != nil {
			return err
		}
		a.warn(plan.Warnings...)
		return a.print(struct {
			Package   *string               `json:"package"`
			Ecosystem *searchdocs.Ecosystem `json:"ecosystem"`
			Version   *string               `json:"version"`
			Question  string                `json:"question"`
			URL       string                `json:"url,omitempty"`
			Since     string                `json:"since,omitempty"`
		}{orNull(plan.Package), orNull(plan.Ecosystem), orNull(plan.Version), plan.Question, plan.URL, plan.Since}, func() {
			a.table([][]string{
				{"package", cmp.Or(plan.Package, plan.URL, request.Dir)}, {"ecosystem", cmp.Or(string(plan.Ecosystem), "not named")},
				{"version", cmp.Or(plan.Version, "not named")}, {"question", plan.Question},
			})
		})
	}
	return cmd
}

// orNull makes an empty string null in JSON.
func orNull[S ~string](s S) *S {
	if s == "" {
		return nil
	}
	return &s
}

func (a *app) resolveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "resolve NAME[@WISH]", Short: "Show the exact version and source that a name means", Args: cobra.MaximumNArgs(1)}
	request := sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := a.machine()
		if err != nil {
			return err
		}
		live := a.watch()
		request.OnEvent = live.onEvent
		pin, err := m.Resolve(cmd.Context(), withSpec(*request, args))
		live.stop()
		if err != nil {
			return err
		}
		a.warn(pin.Warnings...)
		return a.print(struct {
			searchdocs.Metadata
			Warnings []string `json:"warnings,omitempty"`
		}{pin.Metadata, pin.Warnings}, func() { a.printf("%s (%s)\n", pin.Metadata.Label(), describeSource(pin.Metadata)) })
	}
	return cmd
}

func (a *app) pathCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "path NAME[@WISH]", Short: "Fetch a package's source and print its folder", Args: cobra.MaximumNArgs(1)}
	request := sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := a.machine()
		if err != nil {
			return err
		}
		source, err := a.fetch(cmd.Context(), m, withSpec(*request, args))
		if err != nil {
			return err
		}
		return a.print(struct {
			Path     string              `json:"path"`
			Cached   bool                `json:"cached"`
			Metadata searchdocs.Metadata `json:"metadata"`
		}{source.Dir, source.Cached, source.Metadata}, func() {
			a.notef("%s (%s)\n", source.Metadata.Label(), describeSource(source.Metadata))
			a.printf("%s\n", source.Dir)
		})
	}
	return cmd
}
