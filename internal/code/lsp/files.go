package lsp

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

const (
	scratchPrefix = "search-docs-server-"
	// abandoned is the age at which a copy is taken for one that a killed process left.
	abandoned = 24 * time.Hour
)

// prepare makes the session's scratch folder in parent, and the copy if one is needed.
func (s *Session) prepare(ctx context.Context, parent string) (err error) {
	// Servers look upwards for configuration, so the copy must not be in the source.
	if rel, err := filepath.Rel(s.source.Dir(), parent); parent == "" || err == nil && filepath.IsLocal(rel) {
		parent = os.TempDir()
	}
	if s.Scratch, err = newScratch(parent); err != nil {
		return searchdocs.Errorf(searchdocs.TypeAST, searchdocs.CodeDisk, "cannot make a folder for %s: %w", s.name, err).
			WithHint("Check that the cache folder can be written.")
	}
	if s.Trusted || s.source.Working() && s.name == s.Harmless {
		s.Root, err = filepath.EvalSymlinks(s.source.Dir())
		return err
	}
	s.Root = s.copyDir()
	for file := range s.Files {
		if err := s.copy(ctx, file); err != nil {
			return err
		}
	}
	return nil
}

func newScratch(parent string) (string, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(parent) // sweeping is a courtesy
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
	dir, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir) // servers answer with real paths
}

func (s *Session) copyDir() string { return filepath.Join(s.Scratch, "source") }

// copy writes a file as UTF-8, the one encoding that every server reads.
func (s *Session) copy(ctx context.Context, file string) error {
	content, err := s.source.ReadFile(file)
	if err != nil || s.Root != s.copyDir() {
		return ctx.Err() // a file that is not text is of no use to a server
	}
	name := filepath.Join(s.Root, filepath.FromSlash(file))
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(name, content, 0o600); err != nil {
		return err
	}
	return ctx.Err()
}

// canFollow reports whether nothing changed but the text of code. Servers learn
// of new files and manifests in their own time, and answer from the old ones
// until then, so for those a new server is the only sure way.
func (s *Session) canFollow(files Files) bool {
	for file, version := range files {
		if old, ok := s.Files[file]; !ok || old != version && s.languageID(file) == "" {
			return false
		}
	}
	return len(files) == len(s.Files) && s.alive()
}

// follow tells the server of edits.
func (s *Session) follow(ctx context.Context, files Files) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	_ = os.Chtimes(s.Scratch, now, now) // in use, and not to be swept
	for file, version := range files {
		if s.Files[file] == version {
			continue
		}
		if err := s.copy(ctx, file); err != nil {
			return err
		}
		if err := s.send(ctx, file); err != nil {
			return err
		}
	}
	s.Files = files
	return nil
}

type document struct {
	URI        string  `json:"uri,omitempty"`
	LanguageID string  `json:"languageId,omitempty"`
	Version    int     `json:"version,omitempty"`
	Text       *string `json:"text,omitempty"`
}

type documentParams struct {
	TextDocument   document   `json:"textDocument"`
	ContentChanges []document `json:"contentChanges,omitempty"`
}

// open has the server load a file, unless it has.
func (s *Session) open(ctx context.Context, file string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.versions[file] > 0 {
		return nil
	}
	return s.send(ctx, file)
}

func (s *Session) send(ctx context.Context, file string) error {
	raw, err := s.source.ReadFile(file)
	if err != nil {
		return err
	}
	content := string(raw)
	s.lines[file] = text.Lines(content)
	s.versions[file]++
	doc := document{URI: s.uri(file), Version: s.versions[file]}
	if doc.Version > 1 {
		return s.conn.Notify(ctx, "textDocument/didChange", documentParams{doc, []document{{Text: &content}}})
	}
	doc.LanguageID, doc.Text = s.languageID(file), &content
	return s.conn.Notify(ctx, "textDocument/didOpen", documentParams{TextDocument: doc})
}

// Line returns the text of a line, counted from 1, as the server has it.
func (s *Session) Line(file string, line int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines, ok := s.lines[file]
	if !ok {
		content, _ := s.source.ReadFile(file) // a file that is gone has no lines
		if content == nil && filepath.IsAbs(file) {
			content, _ = os.ReadFile(file)
		}
		lines = text.Lines(string(content))
		s.lines[file] = lines
	}
	if line < 1 || line > len(lines) {
		return ""
	}
	return lines[line-1]
}
