package gitwire

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// packed encodes an object that declares the given size. base is a delta's.
func packed(kind plumbing.ObjectType, size uint64, base, content []byte) []byte {
	out := bytes.NewBuffer(append(binary.AppendUvarint([]byte{0x80 | byte(kind)<<4 | byte(size&15)}, size>>4), base...))
	w, _ := zlib.NewWriterLevel(out, zlib.BestSpeed)
	_, _ = w.Write(content)
	w.Close()
	return out.Bytes()
}

func packOf(count uint32, objects ...[]byte) []byte {
	pack := append(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), count), slices.Concat(objects...)...)
	sum := sha1.Sum(pack)
	return append(pack, sum[:]...)
}

func TestPackLimits(t *testing.T) {
	base := plumbing.ComputeHash(plumbing.BlobObject, []byte("base"))
	blob := packed(plumbing.BlobObject, 4, nil, []byte("base"))
	swelling := append(binary.AppendUvarint([]byte{4}, 1<<40), 0x90, 4)
	for name, pack := range map[string][]byte{
		"too many objects":    packOf(limit.GitObjects + 1),
		"a terabyte":          packOf(1, packed(plumbing.BlobObject, 1<<40, nil, nil)),
		"a delta that swells": packOf(2, blob, packed(plumbing.REFDeltaObject, uint64(len(swelling)), base[:], swelling)),
	} {
		if err := readPack(t.Context(), bytes.NewBuffer(pack), newObjects()); !searchdocs.HasCode(err, searchdocs.CodeLimitExceeded) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := readPack(t.Context(), bytes.NewBuffer(packOf(1, packed(plumbing.BlobObject, 1, nil, make([]byte, 1<<20)))), newObjects()); err == nil {
		t.Error("an object larger than it declared was read")
	}
}

func TestAFileTooLargeToSearchIsDropped(t *testing.T) {
	into := newObjects()
	huge := packed(plumbing.BlobObject, limit.FileBytes+1, nil, make([]byte, limit.FileBytes+1))
	err := readPack(t.Context(), bytes.NewBuffer(packOf(2, huge, packed(plumbing.BlobObject, 1, nil, []byte("x")))), into)
	if err != nil || !into.dropped || len(into.byHash) != 1 {
		t.Errorf("got %d objects, %v", len(into.byHash), err)
	}
}

func TestObjectsSpillToAFile(t *testing.T) {
	store := newObjects()
	defer store.close()
	store.inMemory = memoryBytes
	for _, content := range []string{"first", "", "second"} {
		name, err := store.put(plumbing.BlobObject, []byte(content))
		if _, got, _ := store.get(name); err != nil || string(got) != content {
			t.Errorf("got %q, %v; want %q", got, err, content)
		}
	}
	if store.spilled != int64(len("firstsecond")) {
		t.Errorf("%d bytes were spilled", store.spilled)
	}
}

// FuzzReply gives the same bytes to every reader of a server's words.
func FuzzReply(f *testing.F) {
	f.Add([]byte("000eversion 2\n0019fetch=shallow filter\n0000"))
	f.Add([]byte("0039" + strings.Repeat("a", 40) + " refs/tags/v1" + "0000"))
	f.Add([]byte("100644 a\x00" + strings.Repeat("a", 20)))
	f.Add(packOf(1, packed(plumbing.BlobObject, 1, nil, []byte("x"))))
	f.Fuzz(func(t *testing.T, reply []byte) {
		_ = skipToPack(bytes.NewReader(reply))
		_ = readPack(t.Context(), bytes.NewBuffer(reply), newObjects())
		if server, err := readAdvertisement(bytes.NewReader(reply)); err == nil {
			for name, commit := range server.refs.Tags {
				if !sendable(name) || !plumbing.IsHash(commit) {
					t.Errorf("tag %q at %q", name, commit)
				}
			}
		}
		tree := &Tree{remote: &Remote{objects: newObjects()}, blobs: map[string]hash{}}
		name, _ := tree.remote.objects.put(plumbing.TreeObject, reply)
		_ = tree.walk(name, "", 0)
		for _, file := range tree.Files {
			if strings.ContainsAny(file, `/\`) || file == ".." || strings.EqualFold(file, ".git") {
				t.Errorf("file %q", file)
			}
		}
	})
}
