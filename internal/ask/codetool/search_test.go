package codetool

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

const potteryGo = `package pottery

type Kiln struct{}

type Glaze struct{}

func NewKiln() *Kiln { return nil }

func (k *Kiln) FireSlowly(g Glaze) error { return nil }

func fireWatch() {}

func totalWeight(pots []Pot) (sum int) {
	for _, pot := range pots {
		sum += pot.Clay.Grams
	}
	return sum
}
`

func TestSearchTools(t *testing.T) {
	f := newFixture(t, map[string]string{
		"pottery.go":     potteryGo,
		"shop/weight.go": "package shop\n\nfunc heft(pots []Pot) (n int) {\n\tfor _, pot := range pots {\n\t\tn += pot.Clay.Grams\n\t}\n\treturn n\n}\n",
	})
	for _, c := range []struct{ tool, args, want, shown string }{
		{"search_code", `{"query": "NewKiln", "limit": 1}`, `"symbol":"NewKiln"`, "0:pottery.go:7-7"},
		{"search_code", `{"query": "NewKiln", "limit": 1, "explain": true}`, `definition +`, "0:pottery.go:7-7"},
		{"search_code", `{"query": "clay grams", "path": "./shop"}`, `"truncated":false`, "0:shop/weight.go:3-8"},
		{"search_code", `{"query": "sourdough"}`, `"results":[]`, ""},
		{"search_code", `{"query": "clay", "path": "shops"}`, "FILE_NOT_FOUND", ""},
		{"search_code", `{"query": "clay", "tokenBudget": -1}`, "INVALID_INPUT", ""},
		{"search_symbols", `{"query": "fire", "limit": 1}`, `"name":"Kiln.FireSlowly"`, ""},
		{"search_symbols", `{"query": "fire", "kind": "function"}`, `"name":"fireWatch"`, ""},
		{"search_symbols", `{"query": "Kiln.fi"}`, `"name":"Kiln.FireSlowly"`, ""},
		{"search_symbols", `{"query": "weight total"}`, `"name":"totalWeight"`, ""},
		{"search_symbols", `{"query": "NewKlin"}`, `"name":"NewKiln"`, ""},
		{"search_symbols", `{"returns": "*Kiln"}`, `"name":"NewKiln"`, ""},
		{"search_symbols", `{"takes": "Glaze", "returns": "error"}`, `"name":"Kiln.FireSlowly"`, ""},
		{"search_symbols", `{"takes": "Kiln"}`, `"results":[]`, ""},
		{"search_symbols", `{}`, "INVALID_INPUT", ""},
		{"find_similar", `{"name": "totalWeight"}`, `"symbol":"heft"`, "0:shop/weight.go:3-8"},
		{"find_similar", `{"file": "pottery.go", "startLine": 15}`, `"symbol":"heft"`, "0:shop/weight.go:3-8"},
		{"find_similar", `{"code": "sum += pot.Clay.Grams", "limit": 1}`, `"truncated":true`, "0:pottery.go:13-18"},
		{"find_similar", `{"name": "totalWeigth"}`, "TYPE_NOT_FOUND", ""},
		{"find_similar", `{"file": "pottery.go", "startLine": 99}`, "INVALID_INPUT", ""},
		{"find_similar", `{}`, "INVALID_INPUT", ""},
	} {
		if got, shown := f.call(t.Context(), c.tool, c.args); !strings.Contains(got, c.want) || shown != c.shown {
			t.Errorf("%s %s: got %s showing %q, want %s showing %q", c.tool, c.args, got, shown, c.want, c.shown)
		}
	}
}

func TestSearchCodeKeepsToItsBudget(t *testing.T) {
	files := map[string]string{}
	for i := range 12 {
		files[fmt.Sprintf("%d.md", i)] = fmt.Sprintf("%[1]sglaze\n%[1]s", strings.Repeat(fmt.Sprintf("line of batch %d that says nothing\n", i), 12))
	}
	f := newFixture(t, files)
	for _, budget := range []int{60, 300, 1000} {
		raw, _ := f.call(t.Context(), "search_code", fmt.Sprintf(`{"query": "glaze", "tokenBudget": %d}`, budget))
		var got rankedHits
		if err := json.Unmarshal([]byte(raw), &got); err != nil {
			t.Fatal(raw)
		}
		spent := 0
		for _, hit := range got.Results {
			if spent += text.Tokens(hit.Excerpt) + hitTokens; !strings.Contains(hit.Excerpt, "glaze") {
				t.Errorf("budget %d: an excerpt lost its match: %q", budget, hit.Excerpt)
			}
		}
		if spent == 0 || spent > budget || !got.Truncated {
			t.Errorf("budget %d: spent %d, truncated %t", budget, spent, got.Truncated)
		}
	}
}
