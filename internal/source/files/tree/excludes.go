package tree

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/gcfg"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// maxConfigFiles bounds the files of git's configuration that are read, since they may include each other.
const maxConfigFiles = 32

// excludeRules returns the rules that hold for a whole work tree: those of
// core.excludesFile, and then those of info/exclude, which outrank them.
func excludeRules(root string) []rule {
	c := gitConfig{gitDir: gitDirOf(root)}
	shared := c.gitDir // by all the work trees of a repository
	if link := strings.TrimSpace(string(readOutside(filepath.Join(c.gitDir, "commondir")))); link != "" {
		shared = resolvePath(c.gitDir, link)
	}
	own := resolvePath(root, cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config")+"/git")
	c.excludesFile = filepath.Join(own, "ignore")
	if skip, _ := strconv.ParseBool(os.Getenv("GIT_CONFIG_NOSYSTEM")); !skip {
		c.read(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, isSet := os.LookupEnv("GIT_CONFIG_GLOBAL"); isSet {
		c.read(global)
	} else {
		c.read(filepath.Join(own, "config"))
		c.read(resolvePath(root, "~/.gitconfig"))
	}
	c.read(filepath.Join(shared, "config"))
	c.read(filepath.Join(c.gitDir, "config.worktree"))
	return slices.Concat(readRules(resolvePath(root, c.excludesFile)), readRules(filepath.Join(shared, "info", "exclude")))
}

// gitConfig finds the last value of core.excludesFile; see git-config(1).
type gitConfig struct {
	gitDir, excludesFile string
	filesRead            int
}

func (c *gitConfig) read(file string) {
	if c.filesRead++; c.filesRead > maxConfigFiles {
		return
	}
	content, _ := text.Decode(readOutside(file))
	// Of a file with an error, the part before the error counts.
	_ = gcfg.ReadWithCallback(bytes.NewReader(content), func(section, subsection, key, value string, _ bool) error {
		switch name := strings.ToLower(section + "." + key); {
		case name == "core.excludesfile" && subsection == "":
			c.excludesFile = value
		case name == "include.path", name == "includeif.path" && c.meets(subsection, filepath.Dir(file)):
			c.read(resolvePath(filepath.Dir(file), value))
		}
		return nil
	})
}

// meets reports whether the repository meets a gitdir or onbranch condition in a file in dir.
func (c *gitConfig) meets(condition, dir string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if kind == "onbranch" {
		branch, isBranch := strings.CutPrefix(strings.TrimSpace(string(readOutside(filepath.Join(c.gitDir, "HEAD")))), "ref: refs/heads/")
		return isBranch && doublestar.MatchUnvalidated(pattern, branch)
	}
	if strings.HasPrefix(pattern, "~/") || strings.HasPrefix(pattern, "./") {
		pattern = filepath.ToSlash(resolvePath(dir, pattern))
	} else if !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	subject := filepath.ToSlash(c.gitDir)
	if kind == "gitdir/i" {
		pattern, subject = strings.ToLower(pattern), strings.ToLower(subject)
	}
	return (kind == "gitdir" || kind == "gitdir/i") && doublestar.MatchUnvalidated(pattern, subject)
}

// resolvePath reads a path as git does: from the home folder after "~/", or else from dir.
func resolvePath(dir, name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		home, _ := os.UserHomeDir() // without one, nothing is found
		return filepath.Join(cmp.Or(os.Getenv("HOME"), home, os.DevNull), rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
