package solver

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/grammar"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// showing is what the text of a package's files does with a name. It is read from
// the bytes around each occurrence, so that minified code counts too.
type showing struct {
	// defined is a file that may define a member of that name or could not be read,
	// and assigned one that assigns such a member.
	defined, assigned string
	// typed says that a declaration file has the name.
	typed bool
}

func (s *solver) showing(p *pkg, name string) showing {
	shown, known := p.shown[name]
	if known {
		return shown
	}
	for _, file := range p.source.Paths {
		if s.ctx.Err() != nil || !layout.IsCode(file) && !grammar.IsComponent(file) && path.Ext(file) != ".node" || p != s.root && classify.IsAuxiliary(file) {
			continue
		}
		content := p.source.Read(file)
		defines, assigns := occurrences(content, name)
		switch {
		case layout.IsDeclarations(file):
			shown.typed = shown.typed || defines
		case assigns:
			shown.defined, shown.assigned = file, file
		case defines || content == nil:
			shown.defined = file
		}
	}
	p.shown[name] = shown
	return shown
}

// occurrences reports whether code may define a name, and whether it assigns it as a member.
func occurrences(content []byte, name string) (defines, assigns bool) {
	for end := 0; name != ""; {
		i := bytes.Index(content[end:], []byte(name))
		if i < 0 {
			break
		}
		start := end + i
		end = start + len(name)
		if start > 0 && isNameByte(content[start-1]) || end < len(content) && isNameByte(content[end]) {
			continue
		}
		const reach = 200
		before, after := string(content[max(0, start-reach):start]), string(content[end:min(len(content), end+reach)])
		if line := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]); (start <= reach || strings.Contains(before, "\n")) && isCommentLine(line) {
			continue
		}
		mayDefine, isAssigned := classifyWords(strings.TrimRight(before, " \t"), strings.TrimLeft(after, " \t"))
		defines, assigns = defines || mayDefine || isAssigned, assigns || isAssigned
	}
	return defines, assigns
}

func isCommentLine(line string) bool {
	return strings.HasPrefix(line, "//") || (strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "/*")) && !strings.Contains(line, "*/")
}

// classifyWords judges one occurrence by the text on either side of it.
func classifyWords(before, after string) (mayDefine, isAssigned bool) {
	isSet := func(rest string) bool {
		rest = strings.TrimLeft(strings.TrimLeft(rest, " "), "|?")
		return strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
	}
	line, _, _ := strings.Cut(after, "\n")
	switch {
	case strings.HasSuffix(before, ".") && !strings.HasSuffix(before, ".."):
		return false, isSet(after)
	case declaresVariable().MatchString(before):
		return false, false // were it exported, it would occur again
	case before != "" && after != "" && isQuote(after[0]) && before[len(before)-1] == after[0]:
		return true, strings.HasPrefix(after[1:], "]") && isSet(after[2:]) || slices.ContainsFunc([]string{"define", "decorate"}, func(verb string) bool {
			return strings.Contains(before[strings.LastIndexAny(before, ";\n")+1:], verb)
		})
	}
	return line == "" || strings.ContainsAny(line[:1], ":(=,};<?!\r{") || strings.HasPrefix(line, "extends") || strings.Contains(line, ".split("), false
}

var declaresVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\n;{(]\s*(const|let|var)$`) })
