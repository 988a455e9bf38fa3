package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// Interpreter returns the program that a script's #! line runs, without its folder
// and version: "python" for "#!/usr/bin/env -S python3.13 -u".
func Interpreter(content []byte) string {
	const longestLine = 256
	line, isScript := bytes.CutPrefix(content[:min(len(content), longestLine)], []byte("#!"))
	if !isScript {
		return ""
	}
	line, _, _ = bytes.Cut(line, []byte("\n"))
	words := slices.DeleteFunc(strings.Fields(string(line)), func(word string) bool {
		return path.Base(word) == "env" || word[0] == '-' || strings.Contains(word, "=")
	})
	if len(words) == 0 {
		return ""
	}
	return strings.TrimRight(path.Base(words[0]), "0123456789.")
}
