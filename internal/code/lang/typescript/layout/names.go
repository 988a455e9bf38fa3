package layout

import (
	"path"
	"slices"
	"strings"
)

// IsCode reports whether file is TypeScript or JavaScript.
func IsCode(file string) bool { return IsTyped(file) || IsJavaScript(file) }

// IsTyped reports whether file is TypeScript, as source or as declarations.
func IsTyped(file string) bool { return hasExtension(file, ".ts", ".tsx", ".mts", ".cts") }

// IsJavaScript reports whether file is JavaScript.
func IsJavaScript(file string) bool { return hasExtension(file, ".js", ".jsx", ".mjs", ".cjs") }

// IsDeclarations reports whether file is a declaration file, such as a.d.ts.
func IsDeclarations(file string) bool {
	return strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d")
}

func hasExtension(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}

// IsBuilt reports whether file is build output, which may hold any source file's declarations.
func IsBuilt(file string) bool {
	first, _, _ := strings.Cut(file, "/")
	return (IsDeclarations(file) || IsJavaScript(file)) && (first != "src" && isBuildDir(first) || strings.Contains(file, "/dist/"))
}

// Unbuilt returns what the paths of a source file and of its builds have in
// common: "a/b" for both src/a/b.ts and dist/esm/a/b.d.ts.
func Unbuilt(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return path.Join(append(slices.DeleteFunc(strings.Split(path.Dir(file), "/"), isBuildDir), stem)...)
}

// isBuildDir reports whether a folder of that name usually holds one form of a
// package's code, its source included.
func isBuildDir(name string) bool {
	return slices.Contains([]string{"dist", "lib", "build", "out", "es", "esm", "cjs", "umd", "types", "declarations", "modern", "legacy", "src"}, name)
}

// IsRelative reports whether a specifier starts from its importer's folder.
func IsRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

// PackageOf returns the package in a specifier such as @scope/name/sub.
func PackageOf(specifier string) string {
	parts := strings.Split(specifier, "/")
	if len(parts) > 1 && strings.HasPrefix(specifier, "@") {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// TypesPrefix starts the names of DefinitelyTyped's packages.
const TypesPrefix = "@types/"

// TypesOf returns the specifier that has DefinitelyTyped's declarations for another.
func TypesOf(specifier string) string {
	if scoped, is := strings.CutPrefix(specifier, "@"); is {
		return TypesPrefix + strings.Replace(scoped, "/", "__", 1)
	}
	return TypesPrefix + specifier
}

// IsNodeModule reports whether a specifier names a module that Node.js has built in.
func IsNodeModule(specifier string) bool {
	const plain = ` assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
		dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path path/posix path/win32
		perf_hooks process punycode querystring readline readline/promises repl stream stream/consumers stream/promises stream/web
		string_decoder sys timers timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads zlib `
	return strings.HasPrefix(specifier, "node:") || slices.Contains(strings.Fields(plain), specifier)
}

// match matches name against a pattern with at most one *, and returns what that stands for.
func match(pattern, name string) (middle string, matches bool) {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	return middle, hasPrefix && hasSuffix && (wild || middle == "")
}

// Matches reports whether a module's name, which may hold one *, covers a specifier.
func Matches(pattern, specifier string) bool {
	_, matches := match(pattern, specifier)
	return matches
}
