package tree_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/files/tree/treetest"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestExcludesAreThoseOfGit(t *testing.T) {
	const useB = "[core]\n\texcludesFile = ~/b.ignore\n"
	for _, c := range []struct {
		name, want string
		home       testkit.Files
	}{
		{"the default place", "b c", nil},
		{"the user's setting replaces it", "a c", testkit.Files{".gitconfig": "\ufeff[alias]\r\n\tl = \"!f() { x; }; f\"\r\n[Core]\r\n\tExcludesfile = \"~/b.ignore\" # mine\r\n"}},
		{"the setting beside the default place", "a c", testkit.Files{".config/git/config": useB}},
		{"an empty setting", "a b c", testkit.Files{".gitconfig": "[core]\nexcludesFile =\n"}},
		{"an include", "a c", testkit.Files{".gitconfig": "[include]\npath = more\n", "more": useB}},
		{"an include for this folder", "a c", testkit.Files{".gitconfig": "[includeIf \"gitdir:~/work/\"]\npath = more\n", "more": useB}},
		{"one for its name", "a c", testkit.Files{".gitconfig": "[includeIf \"gitdir/i:WORK/\"]\npath = more\n", "more": useB}},
		{"one for another", "b c", testkit.Files{".gitconfig": "[includeIf \"gitdir:~/play/\"]\npath = more\n", "more": useB}},
		{"the repository's setting", "a b", testkit.Files{".gitconfig": useB, "work/.git/config": "[core]\nexcludesFile = ../c.ignore\n"}},
		{"info/exclude outranks it", "a b", testkit.Files{"work/.git/info/exclude": "!a\nc\n"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := testkit.Files{".config/git/ignore": "a", "b.ignore": "b", "c.ignore": "c", "work/a": "", "work/b": "", "work/c": ""}
			maps.Copy(files, c.home)
			home := testkit.Must(filepath.EvalSymlinks(testkit.Folder(t, files)))(t)
			t.Setenv("HOME", home)
			t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			for _, name := range []string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"} {
				t.Setenv(name, "")
				os.Unsetenv(name)
			}
			dir := filepath.Join(home, "work")
			testkit.Must(exec.CommandContext(t.Context(), "git", "-C", dir, "init", "-q").Output())(t)
			listed := testkit.Must(exec.CommandContext(t.Context(), "git", "-C", dir, "ls-files", "--others", "--exclude-standard").Output())(t)
			got := paths(t, treetest.Open(t, dir, true), "")
			if want := strings.Fields(c.want); !slices.Equal(got, want) || !slices.Equal(strings.Fields(string(listed)), want) {
				t.Errorf("got %q and git lists %q, want %q", got, listed, want)
			}
		})
	}
}

func TestALinkedWorkTreeSharesTheExcludes(t *testing.T) {
	dir := testkit.Folder(t, testkit.Files{
		"main/.git/info/exclude": "x.scratch", "main/.git/worktrees/side/commondir": "../..\n", "main/.git/config": "[include]\npath = config\n",
		"side/.git": "gitdir: ../main/.git/worktrees/side\n", "side/x.scratch": "", "side/a.go": "",
	})
	if got := paths(t, treetest.Open(t, filepath.Join(dir, "side"), true), ""); !slices.Equal(got, []string{"a.go"}) {
		t.Errorf("got %q", got)
	}
}
