package mcpserver

import (
	"cmp"
	"context"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/tools"
)

type health struct {
	OK      bool   `json:"ok"`
	Version string `json:"version"`
}

func (s *Server) healthTool() tools.Tool {
	return tools.New(healthName, "Check that the server answers.", func(context.Context, struct{}) (health, error) {
		return health{OK: true, Version: s.options.Version}, nil
	})
}

// info holds switches only. Keys, URLs and folders stay out of it.
type info struct {
	Name       string                `json:"name"`
	Version    string                `json:"version"`
	Tools      []string              `json:"tools"`
	Model      bool                  `json:"model"`
	Embeddings bool                  `json:"embeddings"`
	WebSearch  bool                  `json:"webSearch"`
	Memory     bool                  `json:"memory"`
	Project    bool                  `json:"project"`
	Offline    bool                  `json:"offline"`
	Source     searchdocs.SourceMode `json:"source"`
	Auth       bool                  `json:"auth"`
	MaxRuns    int                   `json:"maxRuns"`
	MaxSteps   int                   `json:"maxSteps"`
}

func (s *Server) infoTool() tools.Tool {
	return tools.New(infoName, "Say which of the server's features are switched on.", func(context.Context, struct{}) (info, error) {
		o := s.machine.Options()
		return info{
			Name: serverName, Version: s.options.Version, Tools: s.offered,
			Model: o.Model != nil, Embeddings: o.Embedder != nil, WebSearch: o.WebSearch != nil, Memory: o.Memory,
			Project: o.ProjectDir != "", Offline: o.Offline, Source: cmp.Or(o.Source, searchdocs.SourceAuto),
			Auth: s.options.Token != "", MaxRuns: s.options.MaxRuns, MaxSteps: o.Budget.Steps,
		}, nil
	})
}
