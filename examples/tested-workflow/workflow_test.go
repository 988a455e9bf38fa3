package workflow

import (
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

func TestUpgradeNote(t *testing.T) {
	url := researchtest.Repository(t,
		researchtest.Release{Tag: "v1.0.0", Files: researchtest.Files{"bell.go": "package bell\n\nfunc Ring() {}\n"}},
		researchtest.Release{Tag: "v2.0.0", Files: researchtest.Files{"bell.go": "package bell\n\nfunc Chime() {}\n"}},
	)
	model := researchtest.NewModel(
		researchtest.Call("file_read", `{"path": "bell.go"}`),
		researchtest.Say("Call Chime [bell.go:3-3]."),
	)
	var events researchtest.Recorder
	m := researchtest.NewMachine(t, research.Options{Model: model, OnEvent: events.Record})

	note, err := UpgradeNote(t.Context(), m, url, "2", "Ring")
	if note != "In 2.0.0: Call Chime [bell.go:3-3]." || err != nil {
		t.Errorf("got %q, %v", note, err)
	}
	if !strings.Contains(model.Prompts()[1], "func Chime") || slices.Contains(events.Triggers(), "Unsupported") {
		t.Errorf("the model read %q, and the run took %v", model.Prompts()[1], events.Triggers())
	}
	if _, err := UpgradeNote(t.Context(), m, url, "2", "Ring"); err == nil {
		t.Error("the script has ended, so the model fails, and that must be refused")
	}
}
