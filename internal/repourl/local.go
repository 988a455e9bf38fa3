package repourl

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// LocalPath returns the folder that address names, if it is written as a path
// or a file URL. Outside Windows a drive path is read through WSL's mount.
func LocalPath(address string) (string, bool) {
	path := strings.TrimPrefix(strings.TrimSpace(address), "git+")
	if u, err := url.Parse(path); err == nil && u.Scheme == "file" {
		path = u.Path + u.Opaque
		if path != "" && hasDrive(path[1:]) {
			path = path[1:]
		}
		return Native(path), path != ""
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(path, `\`, "/"), "/")
	isPath := path != "" && (first == "" || first == "." || first == ".." || first == "~" || hasDrive(path))
	return Native(path), isPath
}

// Native spells a folder's path as this system does, with "~" expanded.
func Native(path string) string {
	if hasDrive(path) && runtime.GOOS != "windows" {
		return "/mnt/" + strings.ToLower(path[:1]) + strings.ReplaceAll(path[2:], `\`, "/")
	}
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	return filepath.FromSlash(path)
}

func hasDrive(path string) bool {
	return len(path) > 2 && path[1] == ':' && (path[2] == '\\' || path[2] == '/') && 'a' <= path[0]|0x20 && path[0]|0x20 <= 'z'
}
