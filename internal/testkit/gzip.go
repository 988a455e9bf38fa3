package testkit

import (
	"compress/gzip"
	"strings"
)

// Gzip returns content as a .gz file holds it.
func Gzip(content string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(content)) // writing to memory cannot fail
	_ = w.Close()
	return packed.String()
}
