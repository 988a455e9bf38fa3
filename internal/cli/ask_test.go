package cli

import (
	"bytes"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
	"github.com/searchdocs/searchdocs/research"
)

func TestAConversationKeepsItsLibraryUntilCleared(t *testing.T) {
	project := testkit.Folder(t, testkit.Files{
		"package.json":                       `{"dependencies": {"doorbell": "1.2.0"}}`,
		"node_modules/doorbell/package.json": `{"name": "doorbell", "version": "1.2.0"}`,
		"node_modules/doorbell/index.js":     "/** Sounds the bell, twice by default. */\nexport function ring(times = 2) {}\n",
	})
	const typed = "/help\nHow does ring work in doorbell?\n\nand its default?\n/clear\nhow many times?\nexit\nring in doorbell\n"
	var answers, notes bytes.Buffer
	a := &app{stdin: strings.NewReader(typed), stdout: &answers, stderr: &notes}
	m, err := research.NewMachine(research.Options{Offline: true, ProjectDir: project, CacheDir: t.TempDir(), ConfigDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	if err := a.converse(t.Context(), m, research.Request{}); err != nil {
		t.Fatal(err)
	}
	if strings.Count(answers.String(), "# doorbell@1.2.0") != 2 || strings.Count(notes.String(), "/clear starts afresh") != 2 ||
		!strings.Contains(notes.String(), "Which package") {
		t.Errorf("got\n%s\n%s", &answers, &notes)
	}
}
