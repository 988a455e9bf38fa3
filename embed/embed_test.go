package embed

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/embeddings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

var _ embeddings.Embedder = (*Model)(nil)

func TestTokens(t *testing.T) {
	const uncased, cased = `"lowercase": true`, `"lowercase": false`
	for _, tt := range []struct{ normalizer, text, want string }{
		{uncased, "KILNS spining", "kiln ##s spin ##ing"},
		{uncased, "kiln.oven+wheel", "kiln . oven + wheel"},
		{uncased, "kilnx oven", "[UNK] oven"},
		{uncased, "Café陶陶", "cafe 陶 陶"},
		{uncased, "ki\u200bl\x00n\u00a0oven\r\nwh\xffeel", "kiln oven wheel"},
		{uncased, "kilnssssssss kilnsssssssss", "kiln ##s ##s ##s ##s ##s ##s ##s"},
		{uncased, "kilnsssssssss", "[UNK]"},
		{uncased, "[SEP]", "[ sep ]"},
		{uncased, " ", ""},
		{uncased + `, "strip_accents": false`, "CAFÉ", "café"},
		{cased, "Kiln café Oven", "Kiln café [UNK]"},
	} {
		words, err := newTokenizer([]byte("\ufeff" + tokenizerJSON(tt.normalizer)))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, id := range words.tokens(tt.text) {
			got = append(got, strings.Fields(pieces)[id])
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("%q: got %q, want %q", tt.text, got, tt.want)
		}
	}
}

func TestStaticModels(t *testing.T) {
	full, small, list := []int{16, 2}, []int{2, 2}, []int{16}
	identities := map[string]bool{}
	for name, arrays := range map[string]map[string]array{
		"float32": {"embeddings": numbers[float32]("F32", full, 9, 9, 3, 0, 1, 0, 0, -4)},
		"float16": {"embeddings": numbers[uint16]("F16", full, 0, 0, 0x4200, 0, 0, 0, 0, 0xc400)},
		"int8":    {"embeddings": numbers[int8]("I8", full, 9, 9, 3, 0, 1, 0, 0, -4)},
		"shared rows": {
			"embeddings": numbers[float32]("F32", small, 0, -1, 1, 0),
			"mapping":    numbers[int64]("I64", list, 0, 1, 1, 0), "weights": numbers[float64]("F64", list, 1, 3, 1, 4),
		},
	} {
		files := tinyModel()
		files[tableFile] = safetensors(arrays)
		model := opened(t, Config{Model: testkit.Folder(t, files)})
		got, err := model.EmbedDocuments(t.Context(), []string{"Kiln, wheel", "unheard of", "wheel"})
		want := [][]float32{{0.6, -0.8}, {0, 0}, {0, -1}}
		if err != nil || !slices.EqualFunc(got, want, func(a, b []float32) bool { return near(a, b, 1e-6) }) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		identities[model.Identity()] = true
	}
	if len(identities) != 4 {
		t.Errorf("four models share the identities %v", identities)
	}
}

func TestUnusableFolders(t *testing.T) {
	table := func(a array) string { return safetensors(map[string]array{"embeddings": a}) }
	for want, change := range map[string]testkit.Files{
		"not BERT's WordPiece": {tokenizerFile: `{"pre_tokenizer": {"type": "Metaspace"}, "model": {"vocab": [["a", 0.5]]}}`},
		"unexpected end":       {tokenizerFile: `{"model": `},
		"config.json: invalid": {configFile: "<html>"},
		"none of onnx/":        {configFile: `{"model_type": "bert"}`},
		"cut short":            {tableFile: tinyModel()[tableFile][:20]},
		"outside the file":     {tableFile: tinyModel()[tableFile][:100]},
		"no row for token":     {tableFile: table(numbers[float32]("F32", []int{3, 2}))},
		"no matrix":            {tableFile: safetensors(nil)},
		"smaller than its":     {tableFile: table(array{"F32", []int{1 << 30, 1 << 30}, make([]byte, 8)})},
		`type "BOOL"`:          {tableFile: table(array{"BOOL", []int{1, 1}, []byte{1}})},
	} {
		files := tinyModel()
		maps.Copy(files, change)
		_, err := opened(t, Config{Model: testkit.Folder(t, files)}).EmbedQuery(t.Context(), "kiln")
		if !searchdocs.HasCode(err, searchdocs.CodeModelFailed) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancelAndClose(t *testing.T) {
	model := opened(t, Config{Model: testkit.Folder(t, tinyModel())})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.EmbedQuery(cancelled, "kiln"); !searchdocs.HasCode(err, searchdocs.CodeCancelled) {
		t.Errorf("a cancelled call: %v", err)
	}
	if _, err := model.EmbedQuery(t.Context(), "kiln"); err != nil {
		t.Errorf("the next call: %v", err)
	}
	if err := model.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := model.EmbedQuery(t.Context(), "kiln"); !searchdocs.HasCode(err, searchdocs.CodeInvalidInput) {
		t.Errorf("a call after Close: %v", err)
	}
}

func FuzzModel(f *testing.F) {
	f.Add([]byte(tinyModel()[tokenizerFile]), []byte(tinyModel()[tableFile]), "Kilns 陶, wheel")
	f.Fuzz(func(t *testing.T, spec, weights []byte, text string) {
		words, err := newTokenizer(spec)
		if err != nil {
			return
		}
		tokens := words.tokens(text)
		if len(tokens) > maxTokens {
			t.Fatalf("%d tokens", len(tokens))
		}
		if table, err := newTable(weights, words); err == nil {
			if vector, err := table.encode(tokens); err != nil || len(vector) == 0 {
				t.Fatalf("an accepted table gave %v, %v", vector, err)
			}
		}
	})
}
