package codetool

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/source/files/grep"
)

func TestFileAndFolderTools(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n", "empty": "", "src/b.ts": "bee", "src/deep/c.ts": "sea\n"})
	for _, tc := range []struct{ tool, args, want, shown string }{
		{"grep_search", `{"pattern":"4","source":1}`, `{"matches":[{"file":"a.txt","line":4,"text":"4","before":["2","3"],"after":["5","6"]}],"truncated":false}`, "1:a.txt:2-6"},
		{"grep_search", `{"pattern":"\\d","contextLines":0,"limit":1}`, `{"matches":[{"file":"a.txt","line":1,"text":"1","before":[],"after":[]}],"truncated":true}`, "0:a.txt:1-1"},
		{"grep_search", `{"pattern":"absent"}`, `{"matches":[],"truncated":false}`, ""},
		{"grep_search", `{"pattern":"1","contextLines":-1}`, "INVALID_INPUT", ""},
		{"grep_search", `{"pattern":"1","limit":-1}`, "INVALID_INPUT", ""},
		{"grep_search", `{"pattern":"1","limit":10001}`, "LIMIT_EXCEEDED", ""},
		{"grep_search", `{"pattern":"1","package":"other"}`, "INVALID_INPUT", ""},
		{"file_read", `{"path":"./a.txt","startLine":5,"endLine":99}`, `{"file":"a.txt","startLine":5,"endLine":6,"totalLines":6,"content":"5\n6","truncated":false}`, "0:a.txt:5-6"},
		{"read_file", `{"path":"a.txt","limit":2,"lineNumbers":true}`, `{"file":"a.txt","startLine":1,"endLine":2,"totalLines":6,"content":"1| 1\n2| 2","truncated":true}`, "0:a.txt:1-2"},
		{"file_read", `{"path":"src/deep/c.ts","startColumn":2}`, `{"file":"src/deep/c.ts","startLine":1,"endLine":1,"totalLines":1,"content":"…ea","truncated":false}`, "0:src/deep/c.ts:1-1"},
		{"file_read", `{"path":"src/deep/c.ts","startColumn":4}`, "INVALID_INPUT", ""},
		{"file_read", `{"path":"empty"}`, `{"file":"empty","startLine":1,"endLine":0,"totalLines":0,"content":"","truncated":false}`, ""},
		{"file_read", `{"path":"a.txt","startLine":7}`, "INVALID_INPUT", ""},
		{"file_read", `{"path":"a.txt","startLine":3,"endLine":2}`, "INVALID_INPUT", ""},
		{"file_read", `{"path":"b.ts"}`, "FILE_NOT_FOUND", ""},
		{"get_source_spans", `{"spans":[{"file":"src/b.ts"},{"file":"a.txt","startLine":2},{"file":"src/deep/c.ts"}],"limit":2}`,
			`{"spans":[{"file":"src/b.ts","startLine":1,"endLine":1,"totalLines":1,"content":"bee","truncated":false},` +
				`{"file":"a.txt","startLine":2,"endLine":2,"totalLines":6,"content":"2","truncated":true}],"truncated":true}`, "0:src/b.ts:1-1 0:a.txt:2-2"},
		{"get_source_spans", `{"spans":[{"file":"a.txt"},{"file":"gone"}]}`, "FILE_NOT_FOUND", ""},
		{"list_directory", `{"path":"src"}`, `{"path":"src","entries":[{"path":"src/b.ts","type":"file","size":3},{"path":"src/deep","type":"directory","size":4,"files":1}],"truncated":false}`, ""},
		{"list_directory", `{"pattern":"*.ts","limit":1}`, `{"path":".","entries":[{"path":"src/b.ts","type":"file","size":3}],"truncated":true}`, ""},
		{"list_directory", `{"pattern":"*.go"}`, `{"path":".","entries":[],"truncated":false}`, ""},
		{"list_directory", `{"path":"a.txt"}`, "INVALID_INPUT", ""},
		{"get_directory_tree", `{}`, `{"path":".","tree":"a.txt\nempty\nsrc/ (2)\n  b.ts\n  deep/ (1)\n    c.ts\n","files":4,"truncated":false}`, ""},
		{"get_directory_tree", `{"limit":2}`, `{"path":".","tree":"a.txt\nsrc/ (2)\n","files":4,"truncated":true}`, ""},
		{"get_directory_tree", `{"path":"src","depth":1}`, `{"path":"src","tree":"b.ts\ndeep/ (1)\n","files":2,"truncated":true}`, ""},
	} {
		if got, shown := f.call(t.Context(), tc.tool, tc.args); got != tc.want || shown != tc.shown {
			t.Errorf("%s %s:\n got %s, showing %q\nwant %s, showing %q", tc.tool, tc.args, got, shown, tc.want, tc.shown)
		}
	}
	if got, _ := f.call(NumberLines(t.Context()), "file_read", `{"path":"src/b.ts"}`); !strings.Contains(got, `"1| bee"`) {
		t.Errorf("not numbered: %s", got)
	}
}

func TestOutputIsBoundedAndOnlyThatIsShown(t *testing.T) {
	f := newFixture(t, map[string]string{"min.js": strings.Repeat(strings.Repeat("x", 20_000)+"\n", 100)})
	var found grep.Result
	out, shown := f.call(t.Context(), "grep_search", `{"pattern":"x"}`)
	if err := json.Unmarshal([]byte(out), &found); err != nil || len(out) > 50<<10 || !found.Truncated || len(strings.Fields(shown)) != len(found.Matches) {
		t.Errorf("grep gave %d bytes and %d matches, showing %s", len(out), len(found.Matches), shown)
	}
	var read fileText
	out, shown = f.call(t.Context(), "file_read", `{"path":"min.js"}`)
	if err := json.Unmarshal([]byte(out), &read); err != nil || len(out) > 50<<10 || !read.Truncated || read.EndLine != 11 || shown != "0:min.js:1-11" {
		t.Errorf("the read gave %d bytes to line %d, showing %s", len(out), read.EndLine, shown)
	}
}
