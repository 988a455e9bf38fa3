package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestDoctorTellsWorkingProgramsFromShims(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fake programs are shell scripts")
	}
	bin := t.TempDir()
	for name, script := range map[string]string{
		"npm": "echo 11.0.0", "cargo": "echo no default toolchain >&2; exit 1", "python3": `echo "pip via $1 $2"`, "acme-ls": "echo acme 2", "dotnet": `printf "\033[1macme 2\033[m"`,
	} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	t.Setenv("ZAI_API_KEY", "secret")
	t.Setenv("EXA_API_KEY", " ")
	doctor := Doctor{
		CacheDir:       filepath.Join(t.TempDir(), "new"),
		ServerCommands: map[string]string{"go": "acme-ls serve"},
	}
	got := map[string]string{}
	for _, check := range doctor.Run(t.Context()) {
		got[check.Name] = string(check.Status) + ": " + check.Detail
	}
	for name, want := range map[string]string{
		"cgo": "ok: SQLite 3.", "folder": "ok: ", "store": "ok: ", "npm": "ok: 11.0.0", "pypi": "ok: pip via -m pip",
		"crates": "absent: cargo does not run: no default toolchain", "maven": "absent: no mvn", "nuget": "ok: acme 2",
		"name": "absent: none", "ZAI_API_KEY": "ok: set (not tried)", "EXA_API_KEY": "absent: ", "go": "ok: ", "rust": "absent: rust-analyzer is not installed",
	} {
		if !strings.HasPrefix(got[name], want) {
			t.Errorf("%s: got %q, want %q", name, got[name], want)
		}
	}
}
