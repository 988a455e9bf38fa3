package proc_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/proc"
)

// child is this binary, acting a role.
func child(role string, args ...string) proc.Command {
	self, _ := os.Executable()
	return proc.Command{Name: self, Args: args, Env: []string{"ROLE=" + role, "GORACE=atexit_sleep_ms=0"}}
}

func TestMain(m *testing.M) {
	switch role := os.Getenv("ROLE"); role {
	case "":
		goleak.VerifyTestMain(m)
	case "echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
		fmt.Fprint(os.Stderr, strings.Repeat("noise\n", 100_000), strings.Join(os.Args[1:], "|"))
		os.Exit(3)
	case "flood":
		for {
			fmt.Println(strings.Repeat("x", 1000))
		}
	case "linger": // holds a connection open for as long as it lives
		conn, _ := net.Dial("tcp", os.Args[1])
		fmt.Println("connected")
		_, _ = io.Copy(io.Discard, conn)
	case "parent", "deserter":
		cmd := exec.Command(child("").Name, os.Args[1])
		cmd.Env = append(os.Environ(), "ROLE=linger")
		out, _ := cmd.StdoutPipe()
		_ = cmd.Start()
		_, _ = bufio.NewReader(out).ReadString('\n')
		if role == "parent" {
			_ = cmd.Wait()
		}
	case "host":
		_, _ = proc.Run(context.Background(), child("linger", os.Args[1]))
	}
}

func TestRun(t *testing.T) {
	c := child("echo", "a b", "$(x); *")
	c.Stdin = []byte("in")
	out, err := proc.Run(t.Context(), c)
	if err != nil || string(out.Stdout) != "in" || out.ExitCode != 3 || !strings.HasSuffix(out.Stderr, "\na b|$(x); *") || len(out.Stderr) > 64<<10 {
		t.Errorf("got %q, exit %d, %d bytes of stderr, %v", out.Stdout, out.ExitCode, len(out.Stderr), err)
	}
}

func TestRunFails(t *testing.T) {
	flood, slow := child("flood"), child("flood")
	flood.MaxOutput, slow.Timeout = 5000, time.Millisecond
	for want, c := range map[searchdocs.Code]proc.Command{
		searchdocs.CodeToolMissing: {Name: "no-such-program"}, searchdocs.CodeLimitExceeded: flood, searchdocs.CodeTimeout: slow,
	} {
		if _, err := proc.Run(t.Context(), c); !searchdocs.HasCode(err, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// expectDeath has start bring a lingering process about, calls end, and waits
// for that process's connection to drop.
func expectDeath(t *testing.T, start func(address string), end func()) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	start(listener.Addr().String())
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	end()
	_ = conn.SetReadDeadline(time.Now().Add(20 * time.Second))
	if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the process lives on")
	}
}

func TestCancellingKillsAGrandchild(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	expectDeath(t, func(address string) {
		go func() { _, err := proc.Run(ctx, child("parent", address)); result <- err }()
	}, cancel)
	if err := <-result; !searchdocs.HasCode(err, searchdocs.CodeCancelled) || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWhatAChildLeavesBehindIsKilled(t *testing.T) {
	expectDeath(t, func(address string) {
		if _, err := proc.Run(t.Context(), child("deserter", address)); err != nil {
			t.Fatal(err)
		}
	}, func() {})
}

func TestAChildDiesWithThisProcess(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("only Linux and Windows can do this")
	}
	host := exec.Command(child("").Name)
	expectDeath(t, func(address string) {
		host.Args, host.Env = append(host.Args, address), append(os.Environ(), "ROLE=host")
		if err := host.Start(); err != nil {
			t.Fatal(err)
		}
	}, func() { _ = host.Process.Kill(); _ = host.Wait() })
}

func TestStart(t *testing.T) {
	p, err := proc.Start(t.Context(), child("echo"))
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(p, "ping")
	if line, err := bufio.NewReader(p).ReadString('\n'); line != "ping\n" {
		t.Errorf("got %q, %v", line, err)
	}
	p.Close()
	p.Close()
	select {
	case <-p.Done():
	default:
		t.Error("it outlived Close")
	}
	if _, err := proc.Start(t.Context(), proc.Command{Name: "no-such-program"}); !searchdocs.HasCode(err, searchdocs.CodeToolMissing) {
		t.Errorf("got %v", err)
	}
}
