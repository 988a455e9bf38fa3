//go:build unix

package ecosystem

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestSettingsInASharedFolderAreRefused(t *testing.T) {
	dir := testkit.Folder(t, testkit.Files{".cargo/config.toml": ""})
	scratch := filepath.Join(dir, "deeper", "scratch")
	if err := checkAbove(scratch); err != nil {
		t.Errorf("in the user's own folder: %v", err)
	}
	if err := os.Chmod(dir, 0o777|os.ModeSticky); err != nil {
		t.Fatal(err)
	}
	if checkAbove(scratch) == nil {
		t.Error("settings that anyone could have written were accepted")
	}
}
