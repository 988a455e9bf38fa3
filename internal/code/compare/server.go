package main

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/searchdocs/searchdocs/internal/code/lang"
	"github.com/searchdocs/searchdocs/internal/code/lsp"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

// server is an oracle that asks a language server about every word of a file.
type server struct {
	// tokens matches words in its first group, and otherwise text that holds no use.
	tokens *regexp.Regexp
	// keywords are not asked about.
	keywords []string
	// standard matches the paths of the standard library's files.
	standard *regexp.Regexp
	// kind returns a [reference.Kind], from the text around a name on its line.
	kind func(before, name, after string) string
	// rekind, if set, returns the kind of a use that has none yet, from the answer and its line.
	rekind func(r reference, line string) string
	// prepare, if set, lets the server find the project's dependencies.
	prepare func(dir string) error
}

// References implements [oracle].
func (s server) References(ctx context.Context, project *model.Source, files []string) (all []reference, err error) {
	if s.prepare != nil {
		if err := s.prepare(project.Dir); err != nil {
			return nil, err
		}
	}
	folder, err := tree.Open(project.Dir, true)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	workspace := lsp.New(folder, lang.Servers(), lsp.Config{Trust: true, Timeout: time.Hour})
	defer workspace.Close()
	listed := lsp.Files{}
	for _, file := range project.Paths {
		listed[file] = ""
	}
	for _, file := range files {
		var its []reference
		err := workspace.Use(ctx, file, listed, func(ctx context.Context, session *lsp.Session) (err error) {
			its, err = s.resolve(ctx, session, project, file)
			return err
		})
		if err != nil {
			return nil, err
		}
		all = append(all, its...)
	}
	return all, nil
}

func (s server) resolve(ctx context.Context, session *lsp.Session, project *model.Source, file string) ([]reference, error) {
	const atOnce = 8
	words := s.words(file, string(project.Read(file)))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := range words {
		group.Go(func() error {
			places, err := session.DefinitionsAnywhere(groupCtx, lsp.Place(words[i].At))
			for _, p := range places {
				if p.File != "" {
					words[i].Declarations = append(words[i].Declarations, place(p))
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	facts := project.Facts(ctx, file)
	words = slices.DeleteFunc(words, func(r reference) bool {
		isMember := strings.HasSuffix(session.Line(file, r.At.Line)[:r.At.Column-1], ".")
		elsewhere := func(d place) bool { return d.File != file || isMember || !isLocal(facts, d, r.At) }
		return slices.Contains(r.Declarations, r.At) || !slices.ContainsFunc(r.Declarations, elsewhere)
	})
	for i, r := range words {
		for j, d := range r.Declarations {
			// A server gives a module as the start of its file.
			if d.Line == 1 && d.Column == 1 && !strings.HasPrefix(session.Line(d.File, 1), r.Name) {
				d.Line, d.Column = 0, 0
			}
			if !filepath.IsAbs(d.File) {
				d.File = filepath.Join(project.Dir, d.File)
			}
			if actual, err := filepath.EvalSymlinks(d.File); err == nil {
				d.File = actual
			}
			r.Declarations[j] = d
			words[i].Standard = words[i].Standard || s.standard.MatchString(filepath.ToSlash(d.File))
		}
	}
	return words, nil
}

// words returns the places in a file that may be uses.
func (s server) words(file, content string) (words []reference) {
	line, counted := 1, 0
	for _, match := range s.tokens.FindAllStringSubmatchIndex(content, -1) {
		start, end := match[2], match[3]
		if start < 0 || slices.Contains(s.keywords, content[start:end]) {
			continue
		}
		line, counted = line+strings.Count(content[counted:start], "\n"), start
		before := content[strings.LastIndexByte(content[:start], '\n')+1 : start]
		after, _, _ := strings.Cut(content[end:], "\n")
		words = append(words, reference{Name: content[start:end], At: place{file, line, len(before) + 1}, Kind: s.kind(before, content[start:end], after)})
	}
	return words
}

// isLocal reports whether a declaration in the file of a use is a parameter or a
// local name, which the protocol does not say: it is inside the function that the
// use is in, or on the use's own line.
func isLocal(facts *model.File, declaration, use place) bool {
	return declaration.Line == use.Line || slices.ContainsFunc(facts.Symbols, func(s model.Declaration) bool {
		inside := func(p place) bool { return s.StartLine <= p.Line && p.Line <= s.EndLine }
		isItself := s.Line == declaration.Line && s.Column == declaration.Column
		return s.Kind.IsCallable() && inside(declaration) && inside(use) && !isItself
	})
}
