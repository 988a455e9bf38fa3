package embed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// The files of a model, named as on a hub.
const (
	tokenizerFile = "tokenizer.json"
	configFile    = "config.json"
	poolingFile   = "1_Pooling/config.json"
	tableFile     = "model.safetensors"
)

// files is the content of a model.
type files struct {
	tokenizer, weights []byte
	// static says that the weights are a table, and not a network.
	static bool
	// firstToken says that a text's vector is that of its first token, not the mean of all.
	firstToken bool
}

// gather picks a model's files, wherever they are. get fails with
// [fs.ErrNotExist] for one that the model lacks.
func gather(get func(name string) ([]byte, error)) (f files, err error) {
	var settings struct {
		Type       string `json:"model_type"`
		FirstToken bool   `json:"pooling_mode_cls_token"`
	}
	if f.tokenizer, err = get(tokenizerFile); err != nil {
		return f, err
	}
	for _, name := range []string{configFile, poolingFile} {
		data, err := get(name)
		if err == nil {
			if err = decodeJSON(data, &settings); err != nil {
				return f, fmt.Errorf("%s: %w", name, err)
			}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return f, err
		}
	}
	f.firstToken = settings.FirstToken
	// A quantized network is a quarter of the size, and faster.
	choices := []string{tableFile, "onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"}
	if settings.Type != "" && settings.Type != "model2vec" {
		choices = choices[1:] // a transformer's safetensors are of no use here
	}
	for _, name := range choices {
		if f.weights, err = get(name); !errors.Is(err, fs.ErrNotExist) {
			f.static = name == tableFile
			return f, err
		}
	}
	return f, fmt.Errorf("it has none of %s", strings.Join(choices, ", "))
}

func readFolder(dir string) (files, error) {
	return gather(func(name string) ([]byte, error) {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a file", name)
		case info.Size() > sizeLimit(name):
			return nil, tooLarge(name)
		}
		return os.ReadFile(path)
	})
}

func sizeLimit(name string) int64 {
	if strings.HasSuffix(name, ".json") {
		return limit.FileBytes
	}
	return limit.ModelBytes
}

func tooLarge(name string) error {
	return limit.Exceeded(searchdocs.TypeModel, "the embedding model's "+name, sizeLimit(name), "bytes", "Choose a smaller model.")
}

func decodeJSON[T any](raw []byte, into *T) error {
	decoded, _ := text.Decode(raw)
	return json.Unmarshal(decoded, into)
}
