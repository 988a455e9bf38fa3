package question_test

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/ask/question"
)

func TestAll(t *testing.T) {
	known, _ := contextOf("")
	for topic, want := range map[string]string{
		"compare routing in koa 2, express and fastify": "koa@2 express@ fastify@",
		"requests vs httpx: timeouts":                   "requests@ httpx@",
		"koa 1 vs 2 middleware":                         "koa@1 koa@2",
		"koa, sprocketeer and errors":                   "koa@ sprocketeer@",
		"how do cache eviction policies differ?":        "",
		"retrying requests and errors":                  "",
	} {
		found, rest, err := question.All(t.Context(), topic, known)
		var got []string
		for _, m := range found {
			if got = append(got, m.Package+"@"+m.Version); strings.Contains(rest, m.Package) {
				t.Errorf("%q leaves %q", topic, rest)
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q names %q, want %q (error %v)", topic, got, want, err)
		}
	}
}
