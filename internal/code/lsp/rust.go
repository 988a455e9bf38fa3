package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/proc"
)

// maxCargoRuns bounds the workspaces of one source that cargo is asked about.
const maxCargoRuns = 20

func configureRust(ctx context.Context, l *launch) error {
	if !l.trusted {
		l.env = []string{"CARGO_NET_OFFLINE=true", "RUSTUP_AUTO_INSTALL=0"}
	}
	library, err := l.rustLibrary(ctx)
	if err != nil {
		return err
	}
	projects := []byte("[]")
	if !l.trusted {
		if projects, err = l.rustProjects(ctx, library); err != nil {
			return err
		}
	}
	l.options = fmt.Sprintf(`{
		"linkedProjects": %[4]s, "procMacro": {"enable": %[1]t},
		"cargo": {"buildScripts": {"enable": %[1]t}, "features": "all", "sysrootSrc": %[2]s, "targetDir": %[3]s},
		"checkOnSave": false, "cachePriming": {"enable": false}, "diagnostics": {"enable": false}
	}`, l.trusted, quote(library), quote(filepath.Join(l.scratch, "target")), projects)
	l.sections = map[string]string{"rust-analyzer": l.options}
	return nil
}

// rustLibrary finds the standard library's source. Without it most types are
// unknown, and rust-analyzer would have rustup download it.
func (l *launch) rustLibrary(ctx context.Context) (string, error) {
	library := os.Getenv("RUST_SRC_PATH")
	if library == "" {
		out, err := proc.Run(ctx, proc.Command{Name: "rustc", Args: []string{"--print", "sysroot"}, Dir: l.root, Env: l.env})
		if err != nil {
			return "", err
		}
		library = filepath.Join(strings.TrimSpace(string(out.Stdout)), "lib", "rustlib", "src", "rust", "library")
	}
	if !disk.Exists(filepath.Join(library, "core")) {
		return "", missing("the source of Rust's standard library is not installed").WithHint("Run `rustup component add rust-src`, or set RUST_SRC_PATH.")
	}
	return library, nil
}

// rustProject is the format of rust-project.json.
type rustProject struct {
	Library        string       `json:"sysroot_src,omitempty"`
	LibraryProject *rustProject `json:"sysroot_project,omitempty"`
	Crates         []crate      `json:"crates"`
}

type crate struct {
	Name     string       `json:"display_name"`
	Root     string       `json:"root_module"`
	Edition  string       `json:"edition"`
	Deps     []dependency `json:"deps"`
	Cfg      []string     `json:"cfg,omitempty"`
	IsMember bool         `json:"is_workspace_member"`
}

type dependency struct {
	Crate int    `json:"crate"`
	Name  string `json:"name"`
}

// rustProjects describes the crates outright. Left to cargo with no network,
// rust-analyzer would lose every link between crates, and every feature, for one
// dependency that is not cached, even one of the standard library's.
func (l *launch) rustProjects(ctx context.Context, library string) ([]byte, error) {
	packages, err := l.cargoPackages(ctx)
	if err != nil {
		return nil, err
	}
	standard, below := &rustProject{}, []dependency{}
	for i, name := range []string{"core", "alloc", "std"} {
		standard.Crates = append(standard.Crates, crate{Name: name, Root: filepath.Join(library, name, "src", "lib.rs"), Edition: "2024", Deps: below})
		below = append(slices.Clip(below), dependency{i, name})
	}
	return json.Marshal([]rustProject{{library, standard, cratesOf(packages)}})
}

// cargoPackage is a package as `cargo metadata` prints it.
type cargoPackage struct {
	Manifest     string `json:"manifest_path"`
	Features     map[string][]string
	Dependencies []struct{ Path, Rename, Kind string }
	Targets      []struct {
		Name, Edition string
		Kind          []string
		Root          string `json:"src_path"`
	}
}

// cargoPackages reads the manifests of the copy, outermost first.
func (l *launch) cargoPackages(ctx context.Context) (packages []cargoPackage, err error) {
	manifests := slices.DeleteFunc(slices.Sorted(maps.Keys(l.files)), func(file string) bool { return path.Base(file) != "Cargo.toml" })
	slices.SortStableFunc(manifests, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	runs, cause := 0, ""
	for _, file := range manifests {
		manifest := filepath.Join(l.root, filepath.FromSlash(file))
		if runs == maxCargoRuns || slices.ContainsFunc(packages, func(p cargoPackage) bool { return p.Manifest == manifest }) {
			continue
		}
		runs++
		out, err := proc.Run(ctx, proc.Command{
			Name: "cargo", Args: []string{"metadata", "--no-deps", "--format-version=1", "--manifest-path", manifest}, Dir: l.scratch, Env: l.env,
		})
		if err != nil {
			return nil, err
		}
		var workspace struct{ Packages []cargoPackage }
		if json.Unmarshal(out.Stdout, &workspace) != nil {
			cause = cmp.Or(cause, complaint(out.Stderr))
		}
		packages = append(packages, workspace.Packages...)
	}
	if len(packages) == 0 {
		return nil, failure("cargo found no package: %s", cmp.Or(cause, "there is no Cargo.toml"))
	}
	return packages, nil
}

// cratesOf makes a crate of each target, with all features on.
func cratesOf(packages []cargoPackage) (crates []crate) {
	libraries := map[string]dependency{} // by the package's folder
	var owners []cargoPackage
	for _, p := range packages {
		cfg := []string{"test"}
		for _, feature := range slices.Sorted(maps.Keys(p.Features)) {
			cfg = append(cfg, fmt.Sprintf("feature=%q", feature))
		}
		for _, target := range p.Targets {
			name := strings.ReplaceAll(target.Name, "-", "_")
			if slices.ContainsFunc(target.Kind, func(kind string) bool { return strings.HasSuffix(kind, "lib") || kind == "proc-macro" }) {
				libraries[filepath.Dir(p.Manifest)] = dependency{len(crates), name}
			}
			crates, owners = append(crates, crate{name, target.Root, target.Edition, []dependency{}, cfg, true}), append(owners, p)
		}
	}
	for i, p := range owners {
		own, hasLibrary := libraries[filepath.Dir(p.Manifest)]
		isLibrary := hasLibrary && own.Crate == i
		if hasLibrary && !isLibrary {
			crates[i].Deps = append(crates[i].Deps, own)
		}
		for _, d := range p.Dependencies {
			// A library's dev-dependencies may depend on it in turn.
			if on, ok := libraries[d.Path]; ok && (!isLibrary || d.Kind == "") {
				crates[i].Deps = append(crates[i].Deps, dependency{on.Crate, cmp.Or(strings.ReplaceAll(d.Rename, "-", "_"), on.Name)})
			}
		}
	}
	return crates
}
