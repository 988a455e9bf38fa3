package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/searchdocs/searchdocs/internal/setup"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check cgo, the cache, package managers, keys, embeddings and language servers",
		Long:  "Check the installation. It fails only if something is broken, not for what is optional.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var checks []setup.Check
			m, err := a.machine()
			if err != nil { // the rest is still worth checking
				checks = append(checks, setup.Failure("settings", "model", err))
				a.settings.model, a.settings.fastModel = "none", ""
				if m, err = a.machine(); err != nil {
					return err
				}
			}
			doctor := setup.Doctor{CacheDir: m.Options().CacheDir, Getenv: os.Getenv, Keys: doctorKeys(), ServerCommands: m.Options().Exact.Commands}
			if config, ok := a.embedding(); ok {
				doctor.Embedding = config
			}
			doctor.Embedding.Runtime = a.settings.embedRuntime
			checks = append(checks, doctor.Run(cmd.Context())...)
			isWell := !slices.ContainsFunc(checks, func(c setup.Check) bool { return c.Status == setup.Failed })
			err = a.print(struct {
				OK     bool          `json:"ok"`
				Checks []setup.Check `json:"checks"`
			}{isWell, checks}, func() { a.showChecks(checks) })
			if err == nil && !isWell {
				return errReported
			}
			return err
		},
	}
}

func doctorKeys() []string {
	return []string{"ZAI_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY", "EXA_API_KEY", "GITHUB_TOKEN"}
}

func (a *app) showChecks(checks []setup.Check) {
	var rows [][]string
	for i, c := range checks {
		if c.Hint != "" {
			c.Detail += ". " + c.Hint
		}
		if i > 0 && checks[i-1].Group == c.Group {
			c.Group = ""
		}
		rows = append(rows, []string{c.Group, c.Name, string(c.Status), c.Detail})
	}
	a.table(rows)
}
