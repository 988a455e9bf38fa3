package testkit

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tmc/langchaingo/llms"
)

// Roles returns a model that plays a report's four roles by [PlayRole], but for
// the roles that have a script, while it lasts.
func Roles(scripts map[string][]Turn) *Model {
	scripted := map[string]*Model{}
	for role, script := range scripts {
		scripted[role] = NewModel(script...)
	}
	return Always(func(ctx context.Context, prompt Prompt) (*llms.ContentChoice, error) {
		role := RoleOf(prompt.Text())
		if model := scripted[role]; model != nil && len(model.Prompts()) < len(scripts[role]) {
			return model.next(prompt)(ctx, prompt)
		}
		return &llms.ContentChoice{Content: PlayRole(prompt.Text())}, nil
	})
}

// RoleOf returns the role that a prompt gives the model.
func RoleOf(prompt string) string {
	role, _, _ := strings.Cut(strings.TrimPrefix(prompt, "You are the "), " ")
	return role
}

// PlayRole returns a valid reply to the prompt of one of a report's roles.
func PlayRole(prompt string) string {
	switch RoleOf(prompt) {
	case "gatherer":
		return `{"queries": ["widget cache policy", "widget cache size"]}`
	case "analyzer":
		var task struct{ Passages []struct{ ID, Text string } }
		_ = json.NewDecoder(strings.NewReader(prompt[max(0, strings.Index(prompt, `{"topic":`)):])).Decode(&task) // else there are no findings
		var findings []string
		for _, p := range task.Passages {
			quote, _, _ := strings.Cut(p.Text, ". ")
			findings = append(findings, fmt.Sprintf(`{"claim": "It evicts.", "passage": %q, "quote": %q}`, p.ID, quote))
		}
		return `{"findings": [` + strings.Join(findings, ",") + `]}`
	case "synthesizer":
		return Draft("[F2, F3]")
	}
	return `{"tone": true, "supported": true}`
}

// Draft returns a synthesizer's reply whose last section has the given ending.
func Draft(ending string) string {
	prose := strings.Repeat("Widget caches keep what was used last and drop the rest. ", 3)
	return fmt.Sprintf(`{"title": "Widget caches", "abstract": %q, "introduction": %q, "learnings": ["Old entries go [F1].", "Size matters [F3]."],
		"sections": [{"title": "Policy", "body": %q}, {"title": "Size", "body": %q}]}`, prose, prose+"[F1] [F3]", prose+"[F1][F2]", prose+ending)
}
