package tree

import (
	"strings"
	"testing"
)

func FuzzParseIndex(f *testing.F) {
	entry := strings.Repeat("\x01", 60) + "\x00\x03"
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x09" + entry + "a/b\x00"))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry + "\x00a/b\x00" + entry + "\x81\x01c\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range parseIndex(data, "a/") {
			if len(file.Blob) != 20 || strings.Contains(file.Path, "\x00") {
				t.Fatalf("malformed entry %q", file)
			}
		}
	})
}
