package lsp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// Place is where a name starts. Lines and columns count from 1, columns in bytes
// of UTF-8. The zero Place is anywhere outside the source.
type Place struct {
	File         string
	Line, Column int
}

// Definitions returns where the name at a place is declared, or nothing if the
// server does not know.
func (s *Session) Definitions(ctx context.Context, at Place) ([]Place, error) {
	return s.definitions(ctx, at, false)
}

// DefinitionsAnywhere is [Session.Definitions], but a place outside the source is
// given too, by its absolute path.
func (s *Session) DefinitionsAnywhere(ctx context.Context, at Place) ([]Place, error) {
	return s.definitions(ctx, at, true)
}

func (s *Session) definitions(ctx context.Context, at Place, anywhere bool) ([]Place, error) {
	places, err := s.places(ctx, "textDocument/definition", at, anywhere)
	if refusal := new(jsonrpc2.Error); errors.As(err, &refusal) {
		return nil, nil // gopls says "no identifier found" this way
	}
	return places, err
}

// References returns where the name at a place is used.
func (s *Session) References(ctx context.Context, at Place) ([]Place, error) {
	return s.places(ctx, "textDocument/references", at, false)
}

// Implementations returns what implements the type or method at a place. Not
// every server has this query: pyright gives nothing.
func (s *Session) Implementations(ctx context.Context, at Place) ([]Place, error) {
	if !s.canImplement {
		return nil, nil
	}
	return s.places(ctx, "textDocument/implementation", at, false)
}

// position counts from 0, and characters in units of UTF-16.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type queryParams struct {
	TextDocument document `json:"textDocument"`
	Position     position `json:"position"`
	Context      struct {
		IncludeDeclaration bool `json:"includeDeclaration"`
	} `json:"context"`
}

// location is the protocol's Location or its LocationLink.
type location struct {
	URI, TargetURI              string
	Range, TargetSelectionRange struct{ Start position }
}

func (s *Session) places(ctx context.Context, method string, at Place, anywhere bool) ([]Place, error) {
	if s.languageID(at.File) == "" {
		return nil, nil
	}
	if err := s.open(ctx, at.File); err != nil {
		return nil, err
	}
	params := queryParams{TextDocument: document{URI: s.uri(at.File)}, Position: position{at.Line - 1, toUnits(s.Line(at.File, at.Line), at.Column-1)}}
	var reply json.RawMessage
	if err := s.call(ctx, method, params, &reply); err != nil {
		return nil, Failure("%s failed at %s:%d: %w", s.name, at.File, at.Line, err)
	}
	if bytes.HasPrefix(reply, []byte("{")) {
		reply = slices.Concat([]byte("["), reply, []byte("]"))
	}
	var locations []location
	if err := json.Unmarshal(reply, &locations); err != nil && len(reply) > 0 {
		return nil, Failure("%s answered with %s", s.name, text.Clip(string(reply), 100))
	}
	places := make([]Place, len(locations))
	for i, l := range locations {
		start := cmp.Or(l.TargetSelectionRange, l.Range).Start
		if file := s.fileOf(cmp.Or(l.TargetURI, l.URI)); file != "" && (anywhere || !filepath.IsAbs(file)) {
			places[i] = Place{file, start.Line + 1, toBytes(s.Line(file, start.Line+1), start.Character) + 1}
		}
	}
	slices.SortFunc(places, Place.Compare)
	return slices.Compact(places), nil
}

// Compare orders places by file, then as in the text.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.File, other.File), p.Line-other.Line, p.Column-other.Column)
}

func (s *Session) uri(file string) string {
	name := filepath.ToSlash(filepath.Join(s.Root, file))
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(name, "/")}).String()
}

// fileOf returns the absolute path of a file that is not the source's, and "" for
// what is no file.
func (s *Session) fileOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	name := parsed.Path
	if filepath.VolumeName(s.Root) != "" {
		name = strings.TrimPrefix(name, "/")
	}
	rel, err := filepath.Rel(s.Root, filepath.FromSlash(name))
	if _, ok := s.Files[filepath.ToSlash(rel)]; err != nil || !ok {
		return filepath.FromSlash(name)
	}
	return filepath.ToSlash(rel)
}

// toUnits turns an offset in bytes into one in units of UTF-16.
func toUnits(line string, offset int) (units int) {
	for _, r := range line[:max(0, min(offset, len(line)))] {
		units += utf16.RuneLen(r)
	}
	return units
}

func toBytes(line string, units int) int {
	for offset, r := range line {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(line)
}
