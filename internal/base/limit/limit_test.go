package limit_test

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func TestTheDocsStateEveryLimit(t *testing.T) {
	page, err := os.ReadFile("../../../docs/security.md")
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), "limit.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			want = append(want, fmt.Sprintf("| `%s` | %s |", spec.Names[0], spell(t, spec)))
		}
	}
	if got := regexp.MustCompile("(?m)^\\| `\\w+` \\|.*?\\|").FindAllString(string(page), -1); !slices.Equal(got, want) {
		t.Errorf("the rows in docs/security.md must start:\n%s", strings.Join(want, "\n"))
	}
}

// spell writes a constant as a time, a size or a count.
func spell(t *testing.T, spec *ast.ValueSpec) string {
	source := types.ExprString(spec.Values[0])
	plain := strings.NewReplacer("time.Second", "1e9", "time.Minute", "60e9").Replace(source)
	value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, plain)
	if err != nil {
		t.Fatal(err)
	}
	n, _ := constant.Int64Val(constant.ToInt(value.Value))
	switch {
	case plain != source:
		return time.Duration(n).String()
	case !strings.HasSuffix(spec.Names[0].Name, "Bytes"):
		return message.NewPrinter(language.English).Sprint(n)
	}
	units := []string{"B", "KiB", "MiB", "GiB"}
	for ; n%1024 == 0 && len(units) > 1; units = units[1:] {
		n /= 1024
	}
	return fmt.Sprint(n, " ", units[0])
}
