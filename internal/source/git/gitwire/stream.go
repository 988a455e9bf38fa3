package gitwire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"sync"

	"github.com/searchdocs/searchdocs"
)

// stream is the output of one git-upload-pack process, here or over SSH.
type stream struct {
	output io.Reader
	said   *complaint
	wait   func() error
	stop   func()
}

// Read turns a failed exit into what the process said about it.
func (s *stream) Read(p []byte) (int, error) {
	n, err := s.output.Read(p)
	if errors.Is(err, io.EOF) && s.wait() != nil && s.said.String() != "" {
		return n, refusal(s.said.String())
	}
	return n, err
}

func (s *stream) Close() error {
	s.stop()
	_ = s.wait() // it was stopped, so its status says nothing
	return nil
}

// complaint keeps the start of a process's standard error.
type complaint struct {
	mu   sync.Mutex
	text []byte
}

func (c *complaint) Write(p []byte) (int, error) {
	const keep = 1024
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text = append(c.text, p[:min(len(p), keep-len(c.text))]...)
	return len(p), nil
}

func (c *complaint) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.text)
}

// localWire reads a repository on this machine through git itself.
type localWire struct{ dir string }

func (w localWire) Close() error { return nil }

func (w localWire) advertise(ctx context.Context) (io.ReadCloser, error) {
	return w.run(ctx, nil, "--advertise-refs")
}

func (w localWire) request(ctx context.Context, body []byte, _ bool) (io.ReadCloser, error) {
	return w.run(ctx, body)
}

func (w localWire) run(ctx context.Context, body []byte, flags ...string) (io.ReadCloser, error) {
	args := append([]string{"-c", "uploadpack.allowFilter=true", "upload-pack", "--stateless-rpc"}, flags...)
	ctx, stop := context.WithCancel(ctx)
	cmd, said := gitCommand(ctx, append(args, "--", w.dir)...), &complaint{}
	cmd.Env = append(cmd.Env, "GIT_PROTOCOL=version=2", "GIT_NO_LAZY_FETCH=1")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(body), said
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		return &stream{output: output, said: said, wait: sync.OnceValue(cmd.Wait), stop: stop}, nil
	}
	stop()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeToolMissing, "reading the history of %s needs git", w.dir).
			WithHint("Install git, or read the folder as it is with --dir.")
	}
	return nil, err
}
