package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs/embed"
	"github.com/searchdocs/searchdocs/internal/codebase"
	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/provider"
)

// addModels sets the models that the settings name.
func (a *app) addModels(options *research.Options) (err error) {
	name := cmp.Or(a.settings.model, provider.Default())
	if options.Model, err = a.model(name, name); err == nil && a.settings.fastModel != "" && options.Model != nil {
		options.FastModel, err = a.model(a.settings.fastModel, name)
	}
	return err
}

// model returns the named model, or nil for none. The base URL is the main
// model's, so another provider's key is never sent there.
func (a *app) model(name, main string) (llms.Model, error) {
	config := provider.Config{ContextTokens: a.settings.contextTokens}
	if providerOf(name) == providerOf(main) {
		config.BaseURL = a.settings.baseURL
	}
	model, err := provider.New(name, config)
	if err != nil || model == nil || !a.settings.replyCache {
		return model, err
	}
	_, db, err := a.storage()
	if err != nil {
		return nil, err
	}
	return provider.WithCache(model, name+" "+config.BaseURL, db), nil
}

// embedding describes the embedding model that the settings name, if they name one.
func (a *app) embedding() (embed.Config, bool) {
	s := &a.settings
	config := embed.Config{
		Model: s.embedModel, Runtime: s.embedRuntime, CacheDir: s.cacheDir, Offline: s.offline,
		Progress: func(ctx context.Context, done, total int64) {
			codebase.Progress(ctx, "KiB of the embedding model", done>>10, total>>10)
		},
	}
	if strings.EqualFold(s.embedModel, "default") {
		config.Model = embed.DefaultModel
	}
	return config, s.embedModel != "" && !strings.EqualFold(s.embedModel, "none")
}

func providerOf(name string) string {
	before, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
	return before
}
