package extract

import (
	"bytes"
	"strings"
)

const (
	// longLineBytes is longer than a line of code that a person would write.
	longLineBytes = 1000
	// longProseBytes allows for prose with one paragraph to a line.
	longProseBytes = 10_000
)

// IsMinified looks at where the bytes are, so that one long export list or
// inline source map does not condemn a readable file.
func IsMinified(base string, oftenMinified bool, content []byte) bool {
	if strings.HasSuffix(base, ".min.js") || strings.HasSuffix(base, ".min.mjs") || strings.HasSuffix(base, ".min.css") {
		return true
	}
	bound := longLineBytes
	if !oftenMinified {
		bound = longProseBytes
	}
	long, total := 0, 0
	for line := range bytes.Lines(content) {
		if bytes.HasPrefix(line, []byte("//# sourceMappingURL=")) {
			continue
		}
		total += len(line)
		isExportList := bytes.HasPrefix(line, []byte("export { ")) || bytes.HasPrefix(line, []byte("import { "))
		if len(line) > bound && !isExportList {
			long += len(line)
		}
	}
	return long*3 > total*2
}
