package terminal

import (
	"regexp"
	"slices"
	"strings"
)

// keywords are those of the languages that searchdocs parses, less the ones
// that are ordinary names in another of them.
const keywords = `abstract as async await break case catch chan class const continue declare def default defer
elif else enum except export extends false False final finally fn for from func function go if impl implements import in
interface is lambda let match mod mut namespace new nil None null override package private protected pub public raise range
readonly return sealed select self static struct super switch this throw throws trait true True try type typeof undefined
use using var void where while with yield`

// highlight colours the comments, strings, numbers and keywords of code. An
// excerpt may start anywhere, so it reads tokens and does not parse.
func highlight(code, language string) string {
	comment := `//.*|(?s:/\*.*?(?:\*/|\z))|(?m:^[ \t]*\*(?:[ /].*)?$)`
	single := `'(?:\\.|[^'\\\n])*'`
	switch language = strings.ToLower(language); {
	case slices.Contains([]string{"", "text", "txt", "md", "markdown", "mdx", "rst"}, language):
		return code
	case slices.Contains([]string{"python", "py", "sh", "bash", "shell", "yaml", "yml", "toml"}, language):
		comment = `#.*|(?s:""".*?(?:"""|\z))`
	case language == "rust" || language == "rs": // a lifetime opens no string
		single = `'(?:\\.|[^'\\\n])'`
	}
	tokens := regexp.MustCompile(`(` + comment + `)|("(?:\\.|[^"\\\n])*"|` + single + "|`[^`]*`" + `)|(\b\d[\w.]*)|(\.?[\pL_$][\pL\pN_$]*)`)
	reserved := strings.Fields(keywords)
	var out strings.Builder
	copied := 0
	for _, at := range tokens.FindAllStringSubmatchIndex(code, -1) {
		token := code[at[0]:at[1]]
		switch {
		case at[2] >= 0:
			token = paint(faint, token)
		case at[4] >= 0:
			token = paint(green, token)
		case at[6] >= 0:
			token = paint(yellow, token)
		case slices.Contains(reserved, token):
			token = paint(blue, token)
		}
		out.WriteString(code[copied:at[0]] + token)
		copied = at[1]
	}
	return out.String() + code[copied:]
}
