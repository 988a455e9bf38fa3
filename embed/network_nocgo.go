//go:build !cgo

package embed

import "github.com/searchdocs/searchdocs"

// CheckRuntime fails, since only cgo can load the ONNX Runtime library.
func CheckRuntime(string) (version string, err error) {
	return "", searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeToolMissing, "ONNX Runtime needs a build with cgo").
		WithHint("Build again with CGO_ENABLED=1, or choose a static model.")
}

func newNetwork(library string, _ files, _ *tokenizer) (encoder, error) {
	_, err := CheckRuntime(library)
	return nil, err
}
