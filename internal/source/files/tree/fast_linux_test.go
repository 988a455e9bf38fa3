package tree

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestFastListingEqualsThePortableOne(t *testing.T) {
	dir := t.TempDir()
	for i := range 700 { // more than one batch of records
		if err := os.WriteFile(filepath.Join(dir, strings.Repeat("é", i%100)+strconv.Itoa(i)), make([]byte, i), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if os.Mkdir(filepath.Join(dir, "sub"), 0o755) != nil || os.Symlink("sub", filepath.Join(dir, "link")) != nil || syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o644) != nil {
		t.Fatal("cannot make the fixture")
	}
	source, err := Open(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	if _, err := source.ReadFile("pipe"); err == nil {
		t.Error("a named pipe was read")
	}
	for _, stat := range []bool{false, true} {
		fast, ok := listFolder(source.top, "", stat)
		if !ok {
			t.Skip("this kernel has no openat2")
		}
		slices.SortFunc(fast, func(a, b child) int { return strings.Compare(a.Path, b.Path) })
		if portable, _ := source.listPortably("", stat); len(fast) != 702 || !reflect.DeepEqual(fast, portable) {
			t.Errorf("stat %v: the %d entries differ from the %d portable ones", stat, len(fast), len(portable))
		}
	}
}
