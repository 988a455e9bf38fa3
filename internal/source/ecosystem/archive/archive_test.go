package archive_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/archive"
)

// Each entry holds its own name. One that ends in "@" is a link, and one that
// ends in "!" claims to be larger than any package may be.
func tarOf(names ...string) []byte {
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	w := tar.NewWriter(zipped)
	for _, name := range names {
		header := &tar.Header{Name: strings.TrimRight(name, "@!"), Size: int64(len(name)), Mode: 0o4777}
		if strings.HasSuffix(name, "@") {
			header.Typeflag, header.Linkname, header.Size = tar.TypeSymlink, "../..", 0
		} else if strings.HasSuffix(name, "!") {
			header.Size = limit.ArchiveBytes + 1
		}
		_ = w.WriteHeader(header)
		fmt.Fprint(w, name)
	}
	w.Close()
	zipped.Close()
	return buffer.Bytes()
}

func zipOf(names ...string) []byte {
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for _, name := range names {
		header, create := &zip.FileHeader{Name: strings.TrimRight(name, "@!")}, w.CreateHeader
		if strings.HasSuffix(name, "@") {
			header.SetMode(fs.ModeSymlink)
		} else if strings.HasSuffix(name, "!") {
			header.UncompressedSize64, create = limit.ArchiveBytes+1, w.CreateRaw
		}
		entry, _ := create(header)
		fmt.Fprint(entry, name)
	}
	w.Close()
	return buffer.Bytes()
}

// unpack returns every file that was written anywhere near the target.
func unpack(t *testing.T, data []byte) (written []string, err error) {
	file, around := filepath.Join(t.TempDir(), "archive"), t.TempDir()
	if err := os.WriteFile(file, data, 0o644); err != nil {
		t.Fatal(err)
	}
	if dir := filepath.Join(around, "in", "p"); bytes.HasPrefix(data, []byte("PK")) {
		err = archive.Unzip(file, dir, "p/")
	} else {
		err = archive.Untar(file, dir)
	}
	_ = fs.WalkDir(os.DirFS(around), ".", func(name string, entry fs.DirEntry, _ error) error {
		if info, _ := entry.Info(); !entry.IsDir() {
			inner, ok := strings.CutPrefix(name, "in/p/")
			if written = append(written, inner); !ok || info.Mode()&^0o666 != 0 {
				t.Errorf("wrote %s as %v", name, info.Mode())
			}
		}
		return nil
	})
	return written, err
}

func TestUnpack(t *testing.T) {
	for _, c := range []struct {
		name, entries, want string
		code                searchdocs.Code
	}{
		{"plain", `p/a.js ./p/lib/b.js p\lib\c.js`, "a.js lib/b.js lib/c.js", ""},
		{"links", "p/link@ p/link/a.js", "link/a.js", ""},
		{"case", "p/Read.me p/READ.ME p/lib/a p/LIB/b p/é p/e\u0301", "Read.me lib/a é", ""},
		{"file or folder", "p/a p/a/b p/c/d p/c p/a", "a c/d", ""},
		{"Windows", "p/aux.js p/COM1/a p/dot. p/a:b p/console.js", "console.js", ""},
		{"git's folder", "p/.git/config p/.gitignore", ".gitignore", ""},
		{"climbing", "p/../../a", "", searchdocs.CodeInvalidInput},
		{"climbing by backslash", `p\..\..\a`, "", searchdocs.CodeInvalidInput},
		{"absolute", "/p/a", "", searchdocs.CodeInvalidInput},
		{"bomb", "p/a!", "", searchdocs.CodeLimitExceeded},
		{"deep", strings.Repeat("p/", limit.PathDepth+1) + "a", "", searchdocs.CodeLimitExceeded},
	} {
		for kind, pack := range map[string]func(...string) []byte{"tar": tarOf, "zip": zipOf} {
			written, err := unpack(t, pack(strings.Fields(c.entries)...))
			if got := strings.Join(written, " "); got != c.want || (err != nil || c.code != "") && !searchdocs.HasCode(err, c.code) {
				t.Errorf("%s, %s: wrote %q, %v; want %q, %s", c.name, kind, got, err, c.want, c.code)
			}
		}
	}
}

func TestACutArchiveIsDamaged(t *testing.T) {
	for _, whole := range [][]byte{tarOf("p/a", "p/b"), zipOf("p/a", "p/b")} {
		if _, err := unpack(t, whole[:len(whole)/2]); !searchdocs.HasCode(err, searchdocs.CodeInvalidInput) {
			t.Errorf("got %v", err)
		}
	}
}

func TestVerify(t *testing.T) {
	file := filepath.Join(t.TempDir(), "empty")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	const right = "sha1-da39a3ee5e6b4b0d3255bfef95601890afd80709"
	digest, _ := archive.Digest(file)
	for checksums, good := range map[string]bool{right: true, "sha1-2jmj7l5rSw0yVb/vlWAYkK/YBwk=": true, digest: true, right + " sha512-AAAA": false, "md5-00": false, "": false} {
		if err := archive.Verify(file, checksums); (err == nil) != good {
			t.Errorf("%q: got %v", checksums, err)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("p/a", "p/A/b")
	f.Add("p/l@", "p/l/../x")
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, data := range [][]byte{tarOf(first, second), zipOf(first, second)} {
			if _, err := unpack(t, data); searchdocs.HasCode(err, searchdocs.CodeDisk) {
				t.Errorf("a name reached the disk and failed there: %v", err)
			}
		}
	})
}
