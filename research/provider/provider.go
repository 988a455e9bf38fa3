// Package provider makes a langchaingo llms.Model from a name such as
// "zai:glm-4.7", for Z.ai, OpenAI and compatible servers, Anthropic, Gemini and
// Ollama.
//
// The models use langchaingo's clients, with what those get wrong put right on
// the wire: no message part is dropped, no field that a provider refuses is sent,
// and the reasoning that a provider wants back is echoed. A failed call is tried
// twice more, honouring Retry-After, and then returns a [*searchdocs.Error] that
// never holds the key. Replies are not streamed.
package provider

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tmc/langchaingo/llms"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// Config adjusts a model. The zero value takes the key from the provider's usual variable.
type Config struct {
	APIKey string
	// BaseURL replaces the provider's address, up to and including any /v1. With
	// it, openai stands for any compatible server, and needs no key.
	BaseURL string
	// ContextTokens is the size of the model's context window, if it is not the provider's usual.
	ContextTokens int
	// Timeout bounds one attempt, five minutes by default.
	Timeout time.Duration
	// RetryDelay is the first pause before a retry when the server names none, a second by default.
	RetryDelay time.Duration
	// Transport replaces [http.DefaultTransport].
	Transport http.RoundTripper
}

// service is one row of the table of providers.
type service struct {
	name, baseURL string
	keys          []string // the variables that may hold its key; none if it needs no key
	model         string   // the default, if there is an obvious one
	contextTokens int
	dialect       func(Config) dialect
}

func services() []service {
	chat := func(d chatDialect) func(Config) dialect {
		return func(Config) dialect { return d.withEchoes() }
	}
	return []service{
		{"zai", "https://api.z.ai/api/paas/v4", []string{"ZAI_API_KEY"}, "glm-4.7", 200_000, chat(chatDialect{keepsThinking: true})},
		{"openai", "https://api.openai.com/v1", []string{"OPENAI_API_KEY"}, "", 128_000, openAIOrCompatible},
		{"anthropic", "https://api.anthropic.com/v1", []string{"ANTHROPIC_API_KEY"}, "", 200_000, newMessagesDialect},
		{"gemini", "https://generativelanguage.googleapis.com/v1beta/openai", []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, "gemini-3.7-flash", 1_000_000, chat(chatDialect{signsThoughts: true})},
		{"ollama", ollamaURL(), nil, "", 32_000, chat(chatDialect{})},
	}
}

// Default names the model to use when none is named: zai:glm-4.7 if ZAI_API_KEY
// is set, and otherwise "none".
func Default() string {
	if first := services()[0]; first.key() != "" {
		return first.name + ":" + first.model
	}
	return "none"
}

// New returns the model that name, as PROVIDER:NAME, stands for, and nil for
// "none". zai and gemini have a default NAME. It does no I/O.
func New(name string, config Config) (llms.Model, error) {
	provider, modelName, _ := strings.Cut(strings.TrimSpace(name), ":")
	if strings.EqualFold(provider, "none") {
		return nil, nil
	}
	all := services()
	at := slices.IndexFunc(all, func(s service) bool { return strings.EqualFold(s.name, provider) })
	if at < 0 {
		names := make([]string, len(all))
		for i, s := range all {
			names[i] = s.name
		}
		return nil, limit.InvalidInput("%q is no model provider", provider).WithHint("Write PROVIDER:NAME with one of %s, or none.", strings.Join(names, ", "))
	}
	s := all[at]
	if modelName = cmp.Or(modelName, s.model); modelName == "" {
		return nil, limit.InvalidInput("%s has no default model", s.name).WithHint("Write %s:NAME.", s.name)
	}
	d := s.dialect(config)
	config, err := s.complete(config)
	if err != nil {
		return nil, err
	}
	client, err := d.client(modelName, config, newWire(s, config, d))
	if err != nil {
		return nil, limit.InvalidInput("%s cannot be set up: %w", name, err)
	}
	return &model{client: client, dialect: d, contextTokens: config.ContextTokens}, nil
}

func (s service) complete(config Config) (Config, error) {
	config.APIKey = cmp.Or(strings.TrimSpace(config.APIKey), s.key())
	if config.APIKey == "" && len(s.keys) > 0 && config.BaseURL == "" {
		return config, searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeAuthRequired, "%s needs a key", s.name).
			WithHint("Set %s, or use the model none.", s.keys[0])
	}
	config.BaseURL = strings.TrimRight(cmp.Or(strings.TrimSpace(config.BaseURL), s.baseURL), "/")
	if u, err := url.Parse(config.BaseURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return config, searchdocs.Errorf(searchdocs.TypeInput, searchdocs.CodeInvalidURL, "the base URL for %s is not an HTTP address", s.name).
			WithHint("Write one such as http://localhost:8080/v1.")
	}
	config.ContextTokens = cmp.Or(config.ContextTokens, s.contextTokens)
	config.Timeout, config.RetryDelay = cmp.Or(config.Timeout, 5*time.Minute), cmp.Or(config.RetryDelay, time.Second)
	return config, nil
}

func (s service) key() string {
	for _, variable := range s.keys {
		if key := strings.TrimSpace(os.Getenv(variable)); key != "" {
			return key
		}
	}
	return ""
}

// ollamaURL reads OLLAMA_HOST as Ollama does: a bare host has its usual port.
func ollamaURL() string {
	host := strings.TrimRight(cmp.Or(strings.TrimSpace(os.Getenv("OLLAMA_HOST")), "localhost"), "/")
	if strings.Contains(host, "://") {
		return host + "/v1"
	}
	if (&url.URL{Host: host}).Port() == "" {
		host += ":11434"
	}
	return "http://" + host + "/v1"
}
