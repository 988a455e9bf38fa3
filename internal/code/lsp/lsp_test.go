package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	"pgregory.net/rapid"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/internal/testkit/property"
)

// TestMain lets the test binary stand in for a server, or for the host of one.
func TestMain(m *testing.M) {
	switch os.Args[min(1, len(os.Args)-1)] {
	case "serve":
		serve(os.Args[2], os.Args[3])
	case "host":
		source, _ := tree.Open(os.Args[3], false)
		_, _ = references(context.Background(), New(source, servers(), Config{Commands: map[string]string{"python": os.Args[2]}, Scratch: os.Args[3] + "-copy"}), Files{"a.py": ""})
	default:
		os.Exit(m.Run())
	}
}

// serve answers every query with the places of "x" in the last text it was sent,
// unless it has a fault. It holds a connection to the test for as long as it lives.
func serve(fault, address string) {
	life, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer life.Close()
	var content string
	isBusy := fault == "busy"
	handle := func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		var params documentParams
		_ = json.Unmarshal(*request.Params, &params)
		for _, doc := range append(params.ContentChanges, params.TextDocument) {
			if doc.Text != nil {
				content = *doc.Text
			}
		}
		switch {
		case request.Method == "initialize" && fault == "deaf":
			time.Sleep(time.Hour)
		case request.Method != "textDocument/references":
			return struct{}{}, nil
		case fault == "crash", fault == "crash-once" && os.Mkdir(filepath.Join("..", "crashed"), 0o700) == nil:
			fmt.Fprintln(os.Stderr, "error: out of cheese\nbacktrace:\n 0: main")
			os.Exit(1)
		case fault == "hang":
			time.Sleep(time.Hour)
		case fault == "grow":
			ballast := bytes.Repeat([]byte{1}, 300<<20)
			time.Sleep(time.Hour)
			runtime.KeepAlive(ballast)
		case fault == "babble":
			return "nonsense", nil
		case isBusy:
			isBusy = false
			return nil, &jsonrpc2.Error{Code: -32801}
		}
		found := []location{{URI: "file:///elsewhere/a.py"}}
		for i, line := range strings.Split(content, "\n") {
			if at := slices.Index(utf16.Encode([]rune(line)), 'x'); at >= 0 {
				l := location{URI: params.TextDocument.URI}
				l.Range.Start = position{i, at}
				found = append(found, l)
			}
		}
		return found, nil
	}
	stdio := struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}
	<-jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(stdio, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(handle)).DisconnectNotify()
}

type fixture struct {
	*Workspace
	t *testing.T
	// lives has a connection for each server that was started.
	lives chan net.Conn
}

func newFixture(t *testing.T, fault string, config Config, files testkit.Files) fixture {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	source, err := tree.Open(testkit.Folder(t, files), true)
	if err != nil {
		t.Fatal(err)
	}
	config.Scratch = t.TempDir()
	config.Commands = map[string]string{"python": fmt.Sprintf(`"%s"  serve %s %s`, os.Args[0], fault, listener.Addr())}
	f := fixture{New(source, servers(), config), t, make(chan net.Conn, 16)}
	go func() {
		for life, err := listener.Accept(); err == nil; life, err = listener.Accept() {
			f.lives <- life
		}
	}()
	t.Cleanup(func() { f.Close(); source.Close(); listener.Close() })
	return f
}

func references(ctx context.Context, w *Workspace, files Files) (found string, err error) {
	err = w.Use(ctx, "a.py", files, func(ctx context.Context, s *Session) error {
		places, err := s.References(ctx, Place{"a.py", 1, 1})
		found = fmt.Sprint(places)
		return err
	})
	return found, err
}

// ended checks that exactly n servers were started, and waits for each to end.
func (f fixture) ended(n int) {
	f.t.Helper()
	for range n {
		select {
		case life := <-f.lives:
			f.awaitEnd(life)
		case <-time.After(20 * time.Second):
			f.t.Fatalf("fewer than %d servers were started", n)
		}
	}
	if len(f.lives) > 0 {
		f.t.Errorf("more than %d servers were started", n)
	}
}

func (f fixture) awaitEnd(life net.Conn) {
	defer life.Close()
	_ = life.SetDeadline(time.Now().Add(20 * time.Second))
	if _, err := life.Read(make([]byte, 1)); os.IsTimeout(err) {
		f.t.Error("a server is still running")
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		fault  string
		config Config
		code   searchdocs.Code
		says   string
		starts int
	}{
		{fault: "busy", starts: 1},
		{fault: "crash-once", starts: 2},
		{fault: "crash", code: searchdocs.CodeToolFailed, says: "stopped: error: out of cheese", starts: maxFailures},
		{fault: "babble", code: searchdocs.CodeToolFailed, says: "nonsense", starts: 1},
		{fault: "hang", config: Config{Timeout: 2 * time.Second}, code: searchdocs.CodeTimeout, says: "within 2s", starts: 2},
		{fault: "deaf", config: Config{Timeout: 2 * time.Second}, code: searchdocs.CodeTimeout, says: "within 2s", starts: 2},
		{fault: "grow", config: Config{Memory: 200 << 20}, code: searchdocs.CodeLimitExceeded, says: "memory", starts: 2},
	} {
		t.Run(c.fault, func(t *testing.T) {
			if t.Parallel(); c.fault == "grow" && runtime.GOOS == "windows" {
				t.Skip("memory is not measured")
			}
			f := newFixture(t, c.fault, c.config, testkit.Files{"a.py": "x"})
			for range 2 {
				found, err := references(t.Context(), f.Workspace, Files{"a.py": ""})
				if c.code == "" && (err != nil || found != "[{ 0 0} {a.py 1 1}]") ||
					c.code != "" && (!searchdocs.HasCode(err, c.code) || !strings.Contains(err.Error(), c.says)) {
					t.Errorf("got %s, %v", found, err)
				}
			}
			f.Close()
			f.ended(c.starts)
			if left, _ := filepath.Glob(filepath.Join(f.config.Scratch, scratchPrefix+"*")); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestCancellingEndsTheServer(t *testing.T) {
	f := newFixture(t, "hang", Config{}, testkit.Files{"a.py": "x"})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { life := <-f.lives; f.lives <- life; cancel() }()
	if _, err := references(ctx, f.Workspace, Files{"a.py": ""}); !searchdocs.HasCode(err, searchdocs.CodeCancelled) {
		t.Errorf("got %v", err)
	}
	f.ended(1)
}

func TestServerDiesWithAKilledHost(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("here a server that reads no input cannot notice")
	}
	f := newFixture(t, "deaf", Config{}, testkit.Files{"a.py": "x"})
	host := exec.CommandContext(t.Context(), os.Args[0], "host", f.config.Commands["python"], f.source.Dir())
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	life := <-f.lives
	_ = host.Process.Kill()
	_ = host.Wait()
	f.awaitEnd(life)
}

func TestFollowsEditsAndRestartsForNewFiles(t *testing.T) {
	f := newFixture(t, "none", Config{}, testkit.Files{"a.py": "\xef\xbb\xbf😀é x\r\n", "b.py": ""})
	expect := func(files Files, want string) {
		t.Helper()
		if found, err := references(t.Context(), f.Workspace, files); err != nil || found != want {
			t.Errorf("got %s, %v; want %s", found, err, want)
		}
	}
	expect(Files{"a.py": "1"}, "[{ 0 0} {a.py 1 8}]")
	testkit.Write(t, f.source.Dir(), testkit.Files{"a.py": "\n\xe9x"})
	expect(Files{"a.py": "2", "notes.txt": ""}, "[{ 0 0} {a.py 2 3}]")
	expect(Files{"a.py": "2", "b.py": ""}, "[{ 0 0} {a.py 2 3}]")
	f.Close()
	f.ended(2)
}

func TestACopyHoldsOnlyCodeAndManifests(t *testing.T) {
	content, files := testkit.Files{}, Files{}
	for _, name := range []string{"a.py", "p/py.typed", "pyrightconfig.json", ".python-version", "x.pth", "node_modules/b.py"} {
		content[name], files[name] = "x", ""
	}
	f := newFixture(t, "none", Config{}, content)
	old := filepath.Join(f.config.Scratch, scratchPrefix+"old")
	testkit.Write(t, old, testkit.Files{"a.py": ""})
	_ = os.Chtimes(old, time.Time{}, time.Now().Add(-2*abandoned))
	if _, err := references(t.Context(), f.Workspace, files); err != nil {
		t.Fatal(err)
	}
	var copied []string
	_ = filepath.WalkDir(f.config.Scratch, func(_ string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			copied = append(copied, entry.Name())
		}
		return nil
	})
	if !slices.Equal(copied, []string{"a.py", "py.typed"}) {
		t.Errorf("the scratch folder holds %v", copied)
	}
}

func TestColumnsSurviveUTF16(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		before, after := rapid.String().Draw(t, "before"), rapid.String().Draw(t, "after")
		units := toUnits(before+after, len(before))
		if units != len(utf16.Encode([]rune(before))) || toBytes(before+after, units) != len(before) {
			t.Errorf("%d units", units)
		}
	})
}

func servers() []Server {
	return []Server{{
		Language: "python", IDs: map[string]string{".py": "python"}, Manifests: []string{"py.typed"},
		Configure: func(context.Context, *Launch) error { return nil },
	}}
}
