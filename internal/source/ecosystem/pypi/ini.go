package pypi

import (
	"iter"
	"strings"
)

// iniEntry is one line of a value in an INI file. A value may go on over indented lines.
type iniEntry struct{ section, key, value string }

// iniEntries reads the format of setup.cfg and pip.conf. A key's dashes become underscores.
func iniEntries(content string) iter.Seq[iniEntry] {
	return func(yield func(iniEntry) bool) {
		var section, key string
		for line := range strings.Lines(content) {
			value, _, _ := strings.Cut(" "+line, " #")
			switch value = strings.TrimSpace(value); {
			case value == "" || value[0] == ';':
				continue
			case line[0] == '[':
				section, key = strings.Trim(value, "[]"), ""
				continue
			case line[0] != ' ' && line[0] != '\t':
				end := strings.IndexAny(value+"=", "=:")
				key, value = strings.ReplaceAll(strings.TrimSpace(value[:end]), "-", "_"), strings.TrimSpace(value[min(end+1, len(value)):])
			}
			if !yield(iniEntry{section, key, value}) {
				return
			}
		}
	}
}
