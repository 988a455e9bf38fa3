package general

import (
	"regexp"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

var (
	// decoration is what can change in a type's spelling while it stays the same type.
	decoration = text.Pattern(`\b\w+(::|\.\b)|\bfinal\b|@\w+|\s|"`)
	selfType   = text.Pattern(`Self\b`)
	// deprecationNote finds the text in #[deprecated(note = "…")] and [Obsolete("…")].
	deprecationNote = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:note\s*=|deprecated\s*[=(]|Obsolete\s*\()\s*"((?:[^"\\]|\\(?s:.))*)"`)
	})
)

func plainType(written string) string { return decoration().ReplaceAllString(written, "") }

func (c *Checker) formOf(s model.Symbol) model.Form {
	language := c.File(s.File).Language
	plainType := plainType
	if language == model.Rust {
		plainType = c.withoutSelf(s)
	}
	form := model.Form{Head: plainType(s.Type), Advisory: language == model.Python}
	if language == model.CSharp {
		form.Head = strings.ReplaceAll(form.Head, "?", "") // nearly always a hint about null
	}
	if s.Kind.IsType() && s.Kind != model.Type {
		form.Head = string(s.Kind)
		for _, parent := range c.ancestors(s)[1:] {
			if parent.Flags.Has(model.Exported) || parent.Foreign != "" {
				form.Parents = append(form.Parents, model.LastName(parent.Name)) // std::fmt::Debug is core::fmt::Debug
			}
		}
	}
	if s.Flags.Has(model.Static) && s.Kind.IsCallable() {
		form.Choices = append(form.Choices, "static")
	}
	form.Awaited = s.Flags.Has(model.Async) && language != model.CSharp
	byName := false
	for _, p := range s.Params {
		slot := model.Slot{Default: plainType(p.Default), Optional: p.Optional, Rest: p.Rest}
		if p.Type != "" {
			slot.Types = []string{strings.ReplaceAll(plainType(p.Type), "?", "")}
		}
		if strings.HasSuffix(p.Type, "?") {
			slot.Types = append(slot.Types, "null")
		}
		if language == model.Python { // callers can pass by name, and after a * they must
			byName = byName || p.Rest || keywordOnly(s.Signature, p.Name)
			if slot.Name, slot.ByName = p.Name, byName; p.Rest {
				slot.Name = "*"
			}
		}
		form.Slots = append(form.Slots, slot)
	}
	return form
}

// withoutSelf returns plainType for a Rust member, to which Self is its type's name.
func (c *Checker) withoutSelf(member model.Symbol) func(string) string {
	return func(written string) string {
		return selfType().ReplaceAllLiteralString(plainType(written), c.Container(member).Name)
	}
}

// keywordOnly reports whether a Python parameter is the first after a bare *.
func keywordOnly(signature, name string) bool {
	_, after, _ := strings.Cut(strings.ReplaceAll(signature, " ", ""), "*,"+name)
	return after != "" && !model.IsWordByte(after[0])
}

// deprecation returns the note of a deprecated symbol, from its doc or its attribute.
func (c *Checker) deprecation(s model.Symbol) string {
	if note, _ := model.Deprecation(s.Doc); note != "" || !s.Flags.Has(model.Deprecated) {
		return note
	}
	lines := text.Lines(string(c.Source().Read(s.File)))
	attributes := lines[min(s.DocLine-1, len(lines)):min(s.Line, len(lines))]
	if match := deprecationNote().FindStringSubmatch(strings.Join(attributes, "\n")); match != nil {
		return model.Summary(match[1])
	}
	return ""
}
