//go:build linux

package endtoend

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

// importable are the packages that a snippet may use without importing them.
var importable = strings.Fields(strings.ReplaceAll(`context encoding/json errors fmt log log/slog net/http os strings time
	@ @/discovery @/embed @/machine @/store @/tools @/research @/research/langchain @/research/mcpserver
	@/research/provider @/research/report @/research/websearch`, "@", module))

// snippetMain runs the snippet whose number is its argument.
const snippetMain = `package main

import (
	"context"
	"log"
	"os"

	"` + module + `/research"
)

var snippets = map[string]func(context.Context, *research.Machine){}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	m, err := research.NewMachine(research.Options{ProjectDir: ".", AllowHosts: []string{"127.0.0.1"}, GuessHosts: []string{}})
	must(err)
	defer m.Close()
	snippets[os.Args[1]](context.Background(), m)
}
`

// TestManualGo builds the manual's Go snippets into one program, and runs each.
// A snippet is statements. It is given ctx and a machine m, and any err that it
// assigns must be nil.
func TestManualGo(t *testing.T) {
	r := newReader(t)
	files, pageOf := map[string]string{"main.go": snippetMain}, []string{}
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			if b.language == "go" {
				files[fmt.Sprintf("%s-%d.go", filepath.Base(p.name), len(pageOf))] = snippetFile(t, len(pageOf), r.localized(b.text))
				pageOf = append(pageOf, p.name)
			}
		}
	}
	program := buildInModule(t, files)
	for i, name := range pageOf {
		if p := r.command(program, strconv.Itoa(i)); p.wait() != 0 {
			t.Errorf("%s: %s", name, p)
		}
	}
}

func snippetFile(t *testing.T, number int, snippet string) string {
	source := fmt.Sprintf("func init() { snippets[\"%d\"] = func(ctx context.Context, m *research.Machine) { {\n%s} } }\n", number, checked(t, snippet))
	code := regexp.MustCompile("`[^`]*`|\"[^\"\n]*\"|//.*").ReplaceAllString(source, "")
	imports := ""
	for _, pkg := range importable {
		if regexp.MustCompile(`[^\w.]` + path.Base(pkg) + `\.[A-Z]`).MatchString(code) {
			imports += fmt.Sprintf("import %q\n", pkg)
		}
	}
	return "package main\n" + imports + source
}

// checked adds what a snippet leaves out for brevity: a use of each variable, and a check of err.
func checked(t *testing.T, snippet string) string {
	const before = "package p; func _() {\n"
	file, err := parser.ParseFile(token.NewFileSet(), "", before+snippet+"}", parser.SkipObjectResolution)
	if err != nil {
		t.Fatalf("%v in\n%s", err, snippet)
	}
	var out strings.Builder
	copied := 0
	for _, statement := range file.Decls[0].(*ast.FuncDecl).Body.List {
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok {
			continue
		}
		end := int(statement.End()-file.FileStart) - len(before)
		out.WriteString(snippet[copied:end])
		copied = end
		for _, target := range assignment.Lhs {
			switch name, _ := target.(*ast.Ident); {
			case name == nil || name.Name == "_":
			case name.Name == "err":
				out.WriteString("; must(err)")
			default:
				out.WriteString("; _ = " + name.Name)
			}
		}
	}
	return out.String() + snippet[copied:]
}

// buildInModule builds files as a package of this module, and writes nothing into it.
func buildInModule(t *testing.T, files map[string]string) (program string) {
	dir, pkg := t.TempDir(), filepath.Join(repositoryRoot(t), "examples", "manual")
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for name, content := range files {
		overlay.Replace[filepath.Join(pkg, name)] = filepath.Join(dir, name)
		testkit.OK(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	encoded, err := json.Marshal(overlay)
	testkit.OK(t, err)
	program, overlayFile := filepath.Join(dir, "snippets"), filepath.Join(dir, "overlay.json")
	testkit.OK(t, os.WriteFile(overlayFile, encoded, 0o600))
	// Under the race detector it is built as the tests were, so that only it needs compiling.
	race := fmt.Sprint("-race=", overhead() > 1)
	build := exec.CommandContext(t.Context(), "go", "build", race, "-buildvcs=false", "-ldflags=-s", "-overlay", overlayFile, "-o", program, pkg)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}
