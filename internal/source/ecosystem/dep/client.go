package dep

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs/internal/base/proc"
)

// managerTimeout allows for a large download, or for Maven's first run, which
// fetches its own plugins.
const managerTimeout = 5 * time.Minute

// Client runs package managers for one question, away from the project.
type Client struct {
	// Project is where registry settings are read from; its Dir may be empty.
	Project *Folder
	// Scratch is an empty folder, which is the managers' working folder.
	Scratch string
	// NoGit forbids a manager to turn to a git host.
	NoGit bool
	// Env holds KEY=value pairs for every manager.
	Env []string
}

// Run runs a manager in the scratch folder.
func (c *Client) Run(ctx context.Context, env []string, name string, args ...string) (proc.Output, error) {
	return proc.Run(ctx, proc.Command{
		Name: name, Args: args, Dir: c.Scratch, Env: slices.Concat(c.Env, env), Timeout: managerTimeout,
	})
}

// Getenv returns a variable as the managers will see it.
func (c *Client) Getenv(key string) string {
	for _, pair := range slices.Backward(c.Env) {
		if value, ok := strings.CutPrefix(pair, key+"="); ok {
			return value
		}
	}
	return os.Getenv(key)
}

// Write puts a file, readable by the user alone, in the scratch folder.
func (c *Client) Write(name, content string) error {
	file := filepath.Join(c.Scratch, filepath.FromSlash(name))
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = os.WriteFile(file, []byte(content), 0o600)
	}
	if err != nil {
		return DiskError(err)
	}
	return nil
}
