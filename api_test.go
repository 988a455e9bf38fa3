package searchdocs_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// foreign lists the types of other modules that the public API may show.
var foreign = []string{
	"github.com/tmc/langchaingo/llms.Model",
	"github.com/tmc/langchaingo/tools.Tool",
	"github.com/tmc/langchaingo/embeddings.Embedder",
	"github.com/tmc/langchaingo/agents.Executor", // what package langchain adapts
	"google.golang.org/genai.Client",             // and package gemini
}

func TestThePublicAPIShowsNoInternalOrVendorType(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if ne .Name "main"}}{{range .GoFiles}}{{$.ImportPath}}|{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		pkg, name, ok := strings.Cut(strings.TrimSpace(line), "|")
		if !ok || strings.Contains(pkg, "/internal/") {
			continue
		}
		for _, shown := range shownTypes(t, name) {
			host, _, hasPath := strings.Cut(shown, "/")
			isStandard := !hasPath || !strings.Contains(host, ".")
			isPublic := strings.HasPrefix(shown, module) && !strings.Contains(shown, "/internal/")
			if !isStandard && !isPublic && !slices.Contains(foreign, shown) {
				t.Errorf("%s shows %s in %s", pkg, shown, filepath.Base(name))
			}
		}
	}
}

// shownTypes returns the imported names in a file's exported declarations, as path.Name.
func shownTypes(t *testing.T, name string) (shown []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		imports[path.Base(majorSuffix.ReplaceAllString(imported, ""))] = imported
		if spec.Name != nil {
			imports[spec.Name.Name] = imported
		}
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.FuncDecl:
			return node.Recv == nil || ast.IsExported(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"))
		case *ast.SelectorExpr:
			if imported, ok := imports[types.ExprString(node.X)]; ok {
				shown = append(shown, imported+"."+node.Sel.Name)
			}
		}
		return true
	})
	return shown
}

var majorSuffix = regexp.MustCompile(`/v\d+$`)
