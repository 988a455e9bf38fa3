package codetool

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func graphFixture(t *testing.T) fixture {
	return newFixture(t, map[string]string{
		"package.json": `{"name": "shop"}`,
		"README.md":    "# Shop\n\n## Use\n",
		"logo.png":     "\x00",
		"src/store.ts": `export interface Store { get(): void }
/** Disk keeps rows.
 * On disk. */
export class Disk implements Store {
  get() { flush(); flush() }
}
function flush() {}
function idle() {}
`,
		"src/app.ts": `import express from "express"
import { Disk, type Store } from "./store"
const app = express()
app.get("/rows", list)
app.post("/rows", () => {})
function list(disk: Disk, store: Store, other) {
  disk.get()
  store.get()
  other.get()
}
`,
	})
}

// brief drops from a result the ids, the quotes and what a symbol says of its place.
func brief(result string) string {
	noise := regexp.MustCompile(`"id":"\w+",|,"kind":"\w+"|,"file":"[^"]+","startLine":\d+,"endLine":\d+|,"tier":"builtin"|"`)
	return noise.ReplaceAllString(result, "")
}

func TestGraphTools(t *testing.T) {
	f := graphFixture(t)
	for _, tt := range [][3]string{
		{"lookup_symbol", `{"name": "Disk"}`, `{symbols:[{name:Disk,signature:class Disk implements Store,doc:Disk keeps rows.\nOn disk.,exported:true}],truncated:false}`},
		{"lookup_symbol", `{"name": "get", "limit": 1}`, `truncated:true`},
		{"lookup_symbol", `{"name": "flsuh"}`, `{symbols:[],near:[flush],`},
		{"lookup_symbol", `{"name": "Disk", "file": "src/app.ts"}`, `{symbols:[],`},
		{"lookup_symbol", `{"name": "Disk", "file": "../x"}`, `INVALID_INPUT`},
		{"get_symbol", `{"name": "Store"}`, `outgoing:[{edge:contains,total:1,uses:[{symbol:{name:Store.get},file:src/store.ts,line:1}]}]`},
		{"get_symbol", `{"name": "Store"}`, `{edge:implements,total:1,uses:[{symbol:{name:Disk},file:src/store.ts,line:4}]}`},
		{"get_symbol", `{"name": "Disk"}`, `spans:[{file:src/store.ts,startLine:2,endLine:6}]`},
		{"get_symbol", `{"name": "src/app.ts"}`, `{edge:imports,total:5,uses:[{symbol:{name:default,package:express}`},
		{"get_symbol", `{"name": "get"}`, `AMBIGUOUS`},
		{"get_symbol", `{"name": "Dsik"}`, `TYPE_NOT_FOUND`},
		{"get_symbol", `{}`, `INVALID_INPUT`},
		{"get_callers", `{"name": "Disk.get"}`, `callers:[{symbol:{name:list},file:src/app.ts,line:7}],indirect:[{symbol:{name:list},file:src/app.ts,line:8}],possible:[`},
		{"get_callers", `{"name": "Disk.get"}`, `line:9}],truncated:false`},
		{"get_callers", `{"name": "Disk.get", "limit": 1}`, `line:7}],truncated:true`},
		{"get_callers", `{"name": "idle"}`, `callers:[],`},
		{"get_callees", `{"name": "Disk.get"}`, `callees:[{symbol:{name:flush},file:src/store.ts,line:5}],`},
		{"get_file_outline", `{"path": "./src/store.ts"}`, `{name:Disk,startLine:4,endLine:6,signature:class Disk implements Store,doc:Disk keeps rows.,exported:true}`},
		{"get_file_outline", `{"path": "README.md"}`, `symbols:[],sections:[{title:Shop,level:1,startLine:1,`},
		{"get_file_outline", `{"path": "logo.png"}`, `skipped:binary`},
		{"get_file_outline", `{"path": "src"}`, `INVALID_INPUT`},
		{"get_file_outline", `{"path": "src/stor.ts"}`, `FILE_NOT_FOUND`},
		{"find_dead_code", `{}`, `{symbols:[{name:idle}],total:1,truncated:false}`},
		{"find_endpoints", `{"method": "get"}`, `{endpoints:[{method:GET,route:/rows,framework:express,file:src/app.ts,line:4,handler:{name:list}}],`},
		{"find_endpoints", `{"route": "/none"}`, `{endpoints:[],`},
		{"get_status", `{}`, `languages:{markdown:1,text:1,typescript:2},projects:[{kind:npm,name:shop,manifest:package.json}],skippedFiles:[{file:logo.png,language:text,size:1,skipped:binary}],errorFiles:[],topSymbols:[{name:`},
		{"index_files", `{}`, `skipped:1,withErrors:0,added:0,`},
	} {
		if got, _ := f.call(t.Context(), tt[0], tt[1]); !strings.Contains(brief(got), tt[2]) {
			t.Errorf("%s %s:\n got %s\nwant %s", tt[0], tt[1], brief(got), tt[2])
		}
	}
}

func TestAnIDOutlivesARenameAndNoAnswerIsStale(t *testing.T) {
	f := newFixture(t, map[string]string{"a.py": "def old(): ...\ndef one(): old()"})
	result, _ := f.call(t.Context(), "lookup_symbol", `{"name": "old"}`)
	var found lookupResult
	if err := json.Unmarshal([]byte(result), &found); err != nil {
		t.Fatal(result)
	}
	testkit.Write(t, f.dir, map[string]string{"a.py": "def new(): ...\n\ndef one(): new()"})
	got, _ := f.call(t.Context(), "get_callers", `{"id": "`+found.Symbols[0].ID+`"}`)
	if want := `{symbol:{name:new},callers:[{symbol:{name:one},file:a.py,line:3}],truncated:false}`; brief(got) != want {
		t.Errorf("got %s, want %s", brief(got), want)
	}
}

func TestABareNameMeansTheProductsOwnDeclaration(t *testing.T) {
	for extension, code := range map[string]string{".ts": "export function open() {}\n", ".py": "def open(): ...\n", ".go": "package a\nfunc open() {}\n"} {
		files := map[string]string{}
		for _, name := range []string{"src/door", "e2e/door", "spec/door", "demo/door", "playground/door", "scripts/door", "src/door_test"} {
			files[name+extension] = code
		}
		f := newFixture(t, files)
		for tool, args := range map[string]string{"get_symbol": `{"name": "open"}`, "ast_query": `{"queryType": "get_signature", "target": "open"}`} {
			if got, _ := f.call(t.Context(), tool, args); !strings.Contains(got, `"file":"src/door`+extension) {
				t.Errorf("%s of %s: got %s", tool, extension, got)
			}
		}
		testkit.Write(t, f.dir, map[string]string{"core/hatch" + extension: code})
		if got, _ := f.call(t.Context(), "get_symbol", `{"name": "open"}`); got != string(searchdocs.CodeAmbiguous) {
			t.Errorf("with two in the product's %s, got %s", extension, got)
		}
	}
}
