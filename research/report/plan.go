package report

import (
	"context"
	"errors"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/search/token"
	"github.com/searchdocs/searchdocs/machine"
	"github.com/searchdocs/searchdocs/research"
)

const (
	maxQueryBytes = 400
	// overview is what a library is asked when the topic is only its name.
	overview = "overview, features and usage"
)

type gatherTask struct {
	Topic   string `json:"topic"`
	Queries int    `json:"queries"`
}

type gatherReply struct {
	Queries []string `json:"queries"`
}

// plan settles which libraries to read, and what to search for: the topic
// itself, unless the gatherer has better queries.
func (m *Machine) plan(ctx context.Context, j job) (none machine.Outcome[job], _ error) {
	r := j.Request
	named, rest, err := m.library.Libraries(context.WithoutCancel(ctx), research.Request{Query: r.Topic, Ecosystem: r.Ecosystem, ProjectDir: r.ProjectDir})
	if err != nil {
		return none, err
	}
	if j.Libraries, j.Aspect = r.Libraries, aspectOf(rest, r); len(j.Libraries) == 0 {
		j.Libraries = named[:min(len(named), r.Bounds.Sources)]
	}
	queries := []string{r.Topic}
	if m.options.Model != nil && len(m.options.Search) > 0 {
		reply, err := ask(ctx, m, &j, gatherer, gatherTask{r.Topic, r.Bounds.Breadth}, func(reply gatherReply) error {
			if len(j.fresh(reply.Queries)) == 0 {
				return errors.New("it holds no query")
			}
			return nil
		})
		if err == nil {
			queries = reply.Queries
		} else {
			j.limit("Only the topic itself was searched for, as the gatherer failed: " + sentence(err.Error()))
		}
	}
	return planned.With(searching{j, j.fresh(queries)}), nil
}

// fresh returns as many of the queries as a round may have, less those already asked.
func (j *job) fresh(queries []string) []string {
	all := append([]string{""}, j.Asked...)
	asked := len(all)
	for _, query := range queries {
		all = text.AppendDistinct(all, text.Clip(text.Collapse(query), maxQueryBytes))
	}
	return all[asked:min(len(all), asked+j.Request.Bounds.Breadth)]
}

var (
	// framing is the words that ask for a report, rather than say what it is about.
	framing = text.Pattern(`(?i)\b(compar(es?|ed|ing|ison)|contrast|differ(s|ences?)?|handl(es?|ed|ing)|work(s)?|approach(es)?|versus|vs|between|across|(these|those)( \w+)? (libraries|packages)|(a )?report on)\b`)
	// dangling is what a list of names leaves behind at either end.
	dangling = text.Pattern(`(?i)^(\W|(and|or|of|in|on|how|do|does)\b)+|([\s,.:;?]|\b(and|or|of|in|on|for|with|by|to))+$`)
)

// aspectOf returns what to ask each library: "retry handling", of "compare retry handling in , and".
func aspectOf(rest string, r Request) string {
	var kept []string
	for word := range strings.FieldsSeq(framing().ReplaceAllString(rest, " ")) {
		if !r.names(strings.Trim(word, ",.?:;")) {
			kept = append(kept, word)
		}
	}
	if aspect := dangling().ReplaceAllString(strings.Join(kept, " "), ""); len(token.Terms(aspect)) > 0 {
		return aspect
	}
	return overview
}

// names reports whether word is one of the libraries that the request lists, or nothing at all.
func (r Request) names(word string) bool {
	for _, library := range r.Libraries {
		if strings.EqualFold(library.Package, word) {
			return true
		}
	}
	return word == ""
}
