package proc

import (
	"context"
	"os"
)

// Process is a long-lived child, such as a language server. It is an
// [io.ReadWriteCloser] over the child's standard output and input.
type Process struct {
	stdin, stdout *os.File
	stderr        *tail
	pid           int
	stop          context.CancelFunc
	done          <-chan struct{}
}

// Start starts c, which runs until it exits, ctx ends or the Process is closed.
// The caller must close it.
func Start(ctx context.Context, c Command) (*Process, error) {
	// The pipes are ours and not exec's, which would close them at the child's
	// exit and lose its last words.
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, c.startError(ctx, err)
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		stdin.Close()
		return nil, c.startError(ctx, err)
	}
	defer childOut.Close()

	running, stop := context.WithCancel(ctx)
	p := &Process{stdin: stdin, stdout: stdout, stderr: &tail{}, stop: stop}
	cmd := c.build(running)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, p.stderr
	if p.done, err = launch(cmd); err != nil {
		p.Close()
		return nil, c.startError(ctx, err)
	}
	p.pid = cmd.Process.Pid
	return p, nil
}

// Read reads the child's standard output.
func (p *Process) Read(b []byte) (int, error) { return p.stdout.Read(b) }

// Write writes to the child's standard input.
func (p *Process) Write(b []byte) (int, error) { return p.stdin.Write(b) }

// Close kills the child's group and waits for it. It may be called again.
func (p *Process) Close() error {
	p.stop()
	<-p.done
	p.stdin.Close()
	p.stdout.Close()
	return nil
}

// Done is closed when the child has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Stderr returns the end of what the child has written to standard error.
func (p *Process) Stderr() string { return p.stderr.String() }

// PID returns the child's process id.
func (p *Process) PID() int { return p.pid }
