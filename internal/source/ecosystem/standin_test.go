package ecosystem_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// reply is what a stand-in manager does when its arguments contain When.
type reply struct {
	When, Stdout, Stderr string
	Exit                 int
	Files                map[string][]byte // relative to its working folder
}

// TestMain lets this binary stand in for a package manager.
func TestMain(m *testing.M) {
	script := os.Getenv("STAND_IN")
	if script == "" {
		os.Exit(m.Run())
	}
	var replies []reply
	data, _ := os.ReadFile(script)
	_ = json.Unmarshal(data, &replies)
	args := strings.Join(os.Args[1:], " ")
	record := "$ " + args + "\n" + os.Getenv("PIP_INDEX_URL") + "\n"
	for _, settings := range []string{".npmrc", ".cargo/config.toml", "nuget.config", "pom.xml", "settings.xml"} {
		content, _ := os.ReadFile(settings)
		record += string(content)
	}
	earlier, _ := os.ReadFile(script + ".log")
	_ = os.WriteFile(script+".log", append(earlier, record+"\n"...), 0o644)
	i := slices.IndexFunc(replies, func(r reply) bool { return strings.Contains(args, r.When) })
	if i < 0 {
		fmt.Fprintln(os.Stderr, "error: unexpected call:", args)
		os.Exit(9)
	}
	for name, content := range replies[i].Files {
		_ = os.MkdirAll(filepath.Dir(name), 0o755)
		_ = os.WriteFile(name, content, 0o644)
	}
	fmt.Print(replies[i].Stdout)
	fmt.Fprint(os.Stderr, replies[i].Stderr)
	os.Exit(replies[i].Exit)
}

// standIn makes manager the only program in PATH. The function that it returns
// gives each call so far, with the settings that the manager was handed.
func standIn(t *testing.T, manager string, replies ...reply) func() string {
	t.Helper()
	dir := t.TempDir()
	self, _ := os.Executable()
	if err := os.Symlink(self, filepath.Join(dir, manager+strings.TrimPrefix(filepath.Ext(self), ".test"))); err != nil {
		t.Skip(err)
	}
	data, _ := json.Marshal(replies)
	write(t, dir, "script", data)
	t.Setenv("PATH", dir)
	t.Setenv("STAND_IN", filepath.Join(dir, "script"))
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return func() string {
		log, _ := os.ReadFile(filepath.Join(dir, "script.log"))
		return string(log)
	}
}

func zipOf(t testing.TB, files map[string]string) []byte {
	t.Helper()
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, _ := w.Create(name)
		fmt.Fprint(entry, files[name])
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func tarOf(t testing.TB, files map[string]string) []byte {
	t.Helper()
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	w := tar.NewWriter(zipped)
	for name, content := range files {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
		fmt.Fprint(w, content)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	zipped.Close()
	return buffer.Bytes()
}
