package embed

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

// pieces is the vocabulary of the test models.
const pieces = "[UNK] kiln oven wheel ##s ##ing spin cafe café Kiln . + 陶 [ ] sep"

func tokenizerJSON(normalizer string) string {
	vocabulary := map[string]int{}
	for id, piece := range strings.Fields(pieces) {
		vocabulary[piece] = id
	}
	encoded, _ := json.Marshal(vocabulary)
	return fmt.Sprintf(`{"truncation": {"max_length": 8}, "pre_tokenizer": {"type": "BertPreTokenizer"},
		"normalizer": {"type": "BertNormalizer", "handle_chinese_chars": true, %s},
		"model": {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 12, "vocab": %s}}`, normalizer, encoded)
}

type array struct {
	kind  string
	shape []int
	data  []byte
}

func numbers[T float32 | float64 | uint16 | int64 | int32 | int8](kind string, shape []int, values ...T) array {
	count := 1
	for _, length := range shape {
		count *= length
	}
	data, _ := binary.Append(nil, binary.LittleEndian, append(values, make([]T, count-len(values))...))
	return array{kind, shape, data}
}

func safetensors(arrays map[string]array) string {
	header, body := map[string]tensor{}, []byte{}
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		a := arrays[name]
		header[name] = tensor{Type: a.kind, Shape: a.shape, Offsets: [2]int{len(body), len(body) + len(a.data)}}
		body = append(body, a.data...)
	}
	encoded, _ := json.Marshal(header)
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(encoded)))) + string(encoded) + string(body)
}

// tinyModel puts kiln and oven on one axis, and wheel on the other.
func tinyModel() testkit.Files {
	return testkit.Files{
		tokenizerFile: tokenizerJSON(`"lowercase": true`),
		configFile:    `{"model_type": "model2vec"}`,
		tableFile:     safetensors(map[string]array{"embeddings": numbers[float32]("F32", []int{16, 2}, 9, 9, 3, 0, 1, 0, 0, -4)}),
	}
}

func opened(t *testing.T, config Config) *Model {
	model := New(config)
	t.Cleanup(func() {
		if err := model.Close(); err != nil {
			t.Error(err)
		}
	})
	return model
}

func near(a, b []float32, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) <= tolerance })
}
