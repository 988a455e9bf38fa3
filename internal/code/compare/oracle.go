package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// oracle is a compiler or a language server.
type oracle interface {
	// References returns every use of a name in the files that it can resolve. It
	// leaves out declarations, local variables, parameters and what is built in.
	References(ctx context.Context, project *model.Source, files []string) ([]reference, error)
}

// oracles has a row for each language that can be compared, under its name in lang.All.
func oracles() map[string]oracle {
	return map[string]oracle{
		"go":         goToolchain{},
		"java":       javaCompiler{},
		"python":     pyright(),
		"rust":       rustAnalyzer(),
		"typescript": typeScriptCompiler{},
	}
}

// reference is one use of a name, and what the oracle says that it means.
type reference struct {
	Name string
	// At is where the name starts. Its File is relative to the project.
	At place
	// Declarations are all that count as right: overloads, merged parts, a stub and
	// its source. Their files are real, absolute paths; one in an archive is the
	// archive's path joined with its own.
	Declarations []place
	// Standard says that the name is from the standard library.
	Standard bool `json:",omitempty"`
	// Kind, if set, gives a kind of use a row of its own, such as "keyword arguments".
	Kind string `json:",omitempty"`
}

// place counts lines and columns from 1, and columns in bytes. In a declaration, a
// Column of 0 stands for anywhere on the line, and a Line of 0 for a module as a
// whole, whose File may be a folder.
type place struct {
	File         string
	Line, Column int
}

func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// isInstalled reports whether a file inside a project is a copy of a dependency.
func isInstalled(file string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(file), "/"), func(folder string) bool {
		return folder == "vendor" || folder == "node_modules" || folder == "site-packages"
	})
}

// answer is what the cache keeps of one file.
type answer struct {
	Digest     string
	References []reference
}

// ask asks the oracle about those files that the cache lacks in their present
// state. The cache does not notice a change in other files or in dependencies.
func ask(ctx context.Context, o oracle, project *model.Source, files []string, cache string) ([]reference, error) {
	answers := map[string]answer{}
	if saved, err := os.ReadFile(cache); err == nil {
		if err := json.Unmarshal(saved, &answers); err != nil {
			return nil, fmt.Errorf("%s is not a cache of answers: %w", cache, err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var unknown []string
	for _, file := range files {
		if digest := fmt.Sprintf("%x", sha256.Sum256(project.Read(file))); answers[file].Digest != digest {
			unknown, answers[file] = append(unknown, file), answer{Digest: digest}
		}
	}
	if len(unknown) > 0 {
		references, err := o.References(ctx, project, unknown)
		if err != nil {
			return nil, err
		}
		for _, r := range references {
			if _, asked := slices.BinarySearch(unknown, r.At.File); asked {
				answers[r.At.File] = answer{answers[r.At.File].Digest, append(answers[r.At.File].References, r)}
			}
		}
		if err := save(cache, answers); err != nil {
			return nil, err
		}
	}
	var all []reference
	for _, file := range files {
		all = append(all, answers[file].References...)
	}
	return all, nil
}

func save(cache string, answers map[string]answer) error {
	if cache == "" {
		return nil
	}
	encoded, err := json.Marshal(answers)
	if err != nil {
		return err
	}
	return os.WriteFile(cache, encoded, 0o644)
}
