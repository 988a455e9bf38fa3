package syntax

import "bytes"

type builder struct{ file *File }

func newBuilder(language Language, content []byte) *builder {
	return &builder{&File{Language: language, Lines: bytes.Count(content, []byte("\n"))}}
}
