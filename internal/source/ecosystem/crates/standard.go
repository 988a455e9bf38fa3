package crates

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// standardName is the package that stands for std, core, alloc and their helpers.
const standardName = "std"

var compilerVersion = text.Pattern(`(?m)^\[pkg\.rustc\]\s+version = "(\S+)`)

func (e *imports) standardProvider(name string) ([]dep.Provider, error) {
	if e.standard == nil {
		sysroot := e.toolchain()
		e.standard = &dep.Provider{Standard: true, Dependency: dep.Dependency{Package: standardName}}
		library := filepath.Join(sysroot, "lib", "rustlib", "src", "rust", "library")
		if own := os.Getenv("RUST_SRC_PATH"); own != "" {
			library, sysroot = own, filepath.Join(own, "..", "..", "..", "..", "..")
		}
		if e.Watch.Add(library); filepath.IsAbs(library) && disk.Exists(filepath.Join(library, "core")) {
			e.standard.Copy.Dir = library
		}
		components, _ := dep.ReadFile(filepath.Join(sysroot, "lib", "rustlib", "multirust-channel-manifest.toml"))
		if found := compilerVersion().FindSubmatch(components); found != nil {
			e.standard.Version = string(found[1])
		}
	}
	if !e.standard.OnDisk() {
		return nil, errors.New("the source of Rust's standard library is not installed; `rustup component add rust-src` installs it")
	}
	p, root := *e.standard, path.Join(name, "src", "lib.rs")
	p.Locate = func(files dep.Files) (dep.Place, bool) { return dep.Place{Subpath: root}, files.Has(root) }
	return []dep.Provider{p}, nil
}

// toolchain returns the folder of the toolchain that rustup would choose for the
// project, or else of the rustc on the PATH. Neither is run.
func (e *imports) toolchain() string {
	home := disk.Home("RUSTUP_HOME", ".rustup")
	settings, _ := dep.Load(&dep.Folder{}, filepath.Join(home, "settings.toml"), dep.ParseValue)
	channel := os.Getenv("RUSTUP_TOOLCHAIN")
	for dir := range disk.Upwards(e.Dir) {
		channel = cmp.Or(channel, settings.Text("overrides", dir), channelIn(dir, "rust-toolchain"), channelIn(dir, "rust-toolchain.toml"))
	}
	if channel = cmp.Or(channel, settings.Text("default_toolchain")); dep.IsWord(channel, ".-") {
		// The host follows the channel, and a date would make it another one.
		return append(disk.Match(filepath.Join(home, "toolchains"), channel, channel+"-[a-z]*"), "")[0]
	}
	command, _ := exec.LookPath("rustc")
	if command, err := filepath.EvalSymlinks(command); err == nil {
		return filepath.Dir(filepath.Dir(command))
	}
	return ""
}

// channelIn reads a toolchain file, which is TOML or the channel alone.
func channelIn(dir, name string) string {
	data, _ := dep.ReadFile(filepath.Join(dir, name))
	if doc, err := dep.ParseValue(data); err == nil {
		return doc.Text("toolchain", "channel")
	}
	return strings.TrimSpace(string(data))
}
