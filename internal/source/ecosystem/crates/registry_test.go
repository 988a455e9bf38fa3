package crates

import (
	"slices"
	"testing"
)

// Damage in cargo's cache of the index costs no entry that follows it.
func FuzzIndexCache(f *testing.F) {
	f.Add([]byte("\x03\x02\x00\x00\x00etag: x\x001.0.0\x00{\"vers\":\"1.0.0\",\"cksum\":\"ab\",\"yanked\":true}\x00{\"vers\":[]}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		read := fetched{index: parseIndex(slices.Concat(data, []byte("\x00{\"vers\":\"7.7.7\"}\x00")))}
		if _, found := read.entry("7.7.7"); !found || !slices.Contains(read.listing().Versions, "7.7.7") {
			t.Errorf("got %+v", read.index)
		}
	})
}
