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
	// deprecationNote finds the text in #[deprecated(note = "…")] and [Obsolete("…")].
	deprecationNote = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:note\s*=|deprecated\s*[=(]|Obsolete\s*\()\s*"((?:[^"\\]|\\(?s:.))*)"`)
	})
)

func plainType(written string) string { return decoration().ReplaceAllString(written, "") }

// FormOf returns what users can depend on in a declaration.
func (c *Checker) FormOf(s model.Symbol) model.Form {
	form := model.Form{Head: plainType(s.Type), Awaited: s.Flags.Has(model.Async)}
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
	for _, p := range s.Params {
		slot := model.Slot{Default: plainType(p.Default), Optional: p.Optional, Rest: p.Rest}
		if p.Type != "" {
			slot.Types = []string{strings.ReplaceAll(plainType(p.Type), "?", "")}
		}
		if strings.HasSuffix(p.Type, "?") {
			slot.Types = append(slot.Types, "null")
		}
		form.Slots = append(form.Slots, slot)
	}
	if c.rules.Amend != nil {
		c.rules.Amend(c, s, &form)
	}
	return form
}

// deprecation returns the note of a deprecated symbol, from its doc or its attribute.
func (c *Checker) deprecation(s model.Symbol) string {
	if note, _ := model.Deprecation(s.Doc); note != "" || !s.Flags.Has(model.Deprecated) {
		return note
	}
	lines := text.Lines(string(s.Source.Read(s.File)))
	attributes := lines[min(s.DocLine-1, len(lines)):min(s.Line, len(lines))]
	if match := deprecationNote().FindStringSubmatch(strings.Join(attributes, "\n")); match != nil {
		return model.Summary(match[1])
	}
	return ""
}
