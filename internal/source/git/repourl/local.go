package repourl

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// LocalPath returns the folder that address names, if it is written as a path
// or a file URL. Outside Windows a drive path is read through WSL's mount.
func LocalPath(address string) (string, bool) {
	name := strings.TrimPrefix(strings.TrimSpace(address), "git+")
	if u, err := url.Parse(name); err == nil && u.Scheme == "file" {
		name = u.Path + u.Opaque
		if name != "" && hasDrive(name[1:]) {
			name = name[1:]
		}
		return Native(name), name != ""
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(name, `\`, "/"), "/")
	isPath := name != "" && (first == "" || first == "." || first == ".." || first == "~" || hasDrive(name))
	return Native(name), isPath
}

// Native spells a folder's path as this system does, with "~" expanded.
func Native(name string) string {
	if hasDrive(name) && runtime.GOOS != "windows" {
		return "/mnt/" + strings.ToLower(name[:1]) + strings.ReplaceAll(name[2:], `\`, "/")
	}
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		return filepath.Join(home, name[1:])
	}
	return filepath.FromSlash(name)
}

func hasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/') && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}

// Folder tidies the path of a folder in a repository. The root is "".
func Folder(spelled string) (string, error) {
	folder := path.Clean(strings.Trim(strings.ReplaceAll(strings.TrimSpace(spelled), `\`, "/"), "/"))
	if folder == ".." || strings.HasPrefix(folder, "../") || hasDrive(folder) {
		return "", limit.InvalidInput("the path %q is outside the repository", spelled).
			WithHint("Name a folder from the repository's root, such as packages/core.")
	}
	if folder == "." {
		return "", nil
	}
	return folder, nil
}
