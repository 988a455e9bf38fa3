package project

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Scripts finds the files that TypeScript and JavaScript imports name, by
// relative path, tsconfig.json and package.json. It learns of the source only
// through Has and Projects, so a caller can note what each answer rests on.
type Scripts struct {
	// Has reports whether the source holds a file.
	Has func(file string) bool
	// Projects returns a set that holds every project of that kind.
	Projects func(Kind) Set
	// SourceFirst leads a package's name to its src folder even where the build
	// output that its manifest names is there too.
	SourceFirst bool

	// untyped says that the importer is JavaScript, which imports built code and
	// not the declarations beside it.
	untyped bool
}

// Resolve returns the file that a specifier in importer names, or "".
func (s Scripts) Resolve(importer, specifier string) string {
	s.untyped = !IsTyped(importer)
	if first, _, _ := strings.Cut(specifier, "/"); first == "." || first == ".." {
		place := path.Join(path.Dir(importer), specifier)
		if _, last := path.Split(specifier); last == "" || last == "." || last == ".." {
			return s.inFolder(place) // and not a file named like it
		}
		return s.At(place)
	}
	if config := s.Projects(TypeScript).Owner(TypeScript, importer); config != nil {
		places := config.Expand(specifier)
		for _, root := range config.Roots {
			places = append(places, path.Join(root, specifier))
		}
		for _, place := range places {
			if file := s.At(place); file != "" {
				return file
			}
		}
	}
	return s.inPackage(importer, specifier)
}

func (s Scripts) inPackage(importer, specifier string) string {
	projects := s.Projects(NPM)
	if strings.HasPrefix(specifier, "#") {
		if p := projects.Owner(NPM, importer); p != nil {
			return s.First(p.Dir, p.Expand(specifier))
		}
		return ""
	}
	var named []*Project
	for i := range projects {
		if p := &projects[i]; p.Kind == NPM && p.Name != "" && Within(p.Name, specifier) {
			named = append(named, p)
		}
	}
	slices.SortStableFunc(named, ByDepth)
	for _, p := range named {
		if file := s.Entry(p, strings.TrimPrefix(specifier[len(p.Name):], "/")); file != "" {
			return file
		}
	}
	return ""
}

// At returns the file that a path with any extension or none means, or the entry
// point of the folder there, or "".
func (s Scripts) At(place string) string {
	if file := s.file(place); file != "" {
		return file
	}
	if file := s.inFolder(place); file != "" {
		return file
	}
	return s.existing(place, ".json", "") // data, or an asset
}

// inFolder returns a folder's entry point, or "".
func (s Scripts) inFolder(dir string) string {
	if manifest := path.Join(dir, "package.json"); s.Has(manifest) {
		if p := s.Projects(NPM).Owner(NPM, manifest); p != nil && p.Dir == dir {
			return s.Entry(p, "")
		}
	}
	return s.file(path.Join(dir, "index"))
}

// Entry returns the file behind a package's subpath, such as "react", or "" for
// its root. It is empty if there is none.
func (s Scripts) Entry(p *Project, subpath string) string {
	specifier := strings.TrimSuffix(p.Name+"/"+subpath, "/")
	return s.First(p.Dir, append(p.Expand(specifier), path.Join(p.Dir, cmp.Or(subpath, "index"))))
}

// First returns the first of a package's targets that is in the importer's
// language, or else that exists. A repository has no build output, so there the
// sources stand in.
func (s Scripts) First(dir string, targets []string) string {
	var inSrc, elsewhere []string
	for _, target := range targets {
		stem := Unbuilt(strings.TrimPrefix(target, dir+"/"))
		name := strings.TrimSuffix(strings.TrimSuffix(path.Base(target), path.Ext(target)), ".d") // a.node, where stem has a
		inSrc = append(inSrc, path.Join(dir, "src", path.Dir(stem), name), path.Join(dir, "src", stem))
		elsewhere = append(elsewhere, path.Join(dir, "source", stem), path.Join(dir, "lib", stem), path.Join(dir, stem))
	}
	places := slices.Concat(targets, inSrc, elsewhere)
	if s.SourceFirst {
		places = slices.Concat(inSrc, targets, elsewhere)
	}
	fallback := ""
	for _, place := range places {
		file := s.file(place)
		if file == "" {
			file = s.file(path.Join(place, "index"))
		}
		if file != "" && (s.SourceFirst || IsTyped(file) != s.untyped) {
			return file
		}
		fallback = cmp.Or(fallback, file)
	}
	return fallback
}

// file finds the code for a path, in the importer's language if there is a choice.
func (s Scripts) file(place string) string {
	typed, plain := []string{".ts", ".tsx", ".d.ts", ".mts", ".d.mts", ".cts", ".d.cts"}, []string{".js", ".jsx", ".mjs", ".cjs"}
	if IsTyped(place) && s.Has(place) {
		return place
	}
	stem, extension := place, path.Ext(place)
	if IsTyped(place) || slices.Contains(plain, extension) {
		stem = strings.TrimSuffix(place, extension)
	}
	// An extension that names a kind of module rules before the importer's language does.
	var named []string
	switch extension {
	case ".mjs", ".mts":
		named = s.preferred([]string{".mts", ".d.mts"}, []string{".mjs"})
	case ".cjs", ".cts":
		named = s.preferred([]string{".cts", ".d.cts"}, []string{".cjs"})
	case ".jsx":
		named = s.preferred([]string{".tsx", ".d.ts"}, []string{".jsx"})
	}
	return s.existing(stem, append(named, s.preferred(typed, plain)...)...)
}

// preferred puts the extensions of the importer's language first.
func (s Scripts) preferred(typed, plain []string) []string {
	if s.untyped {
		return slices.Concat(plain, typed)
	}
	return slices.Concat(typed, plain)
}

func (s Scripts) existing(stem string, extensions ...string) string {
	for _, extension := range extensions {
		if s.Has(stem + extension) {
			return stem + extension
		}
	}
	return ""
}

// IsTyped reports whether file is TypeScript, as source or as declarations.
func IsTyped(file string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, path.Ext(file))
}

// Unbuilt returns what the paths of a source file and of its builds have in
// common: "a/b" for both src/a/b.ts and dist/esm/a/b.d.ts.
func Unbuilt(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return path.Join(append(slices.DeleteFunc(strings.Split(path.Dir(file), "/"), IsBuildDir), stem)...)
}

// IsBuildDir reports whether a folder of that name usually holds one form of a
// package's code, its source included.
func IsBuildDir(name string) bool {
	return slices.Contains([]string{"dist", "lib", "build", "out", "es", "esm", "cjs", "umd", "types", "declarations", "modern", "legacy", "src"}, name)
}
