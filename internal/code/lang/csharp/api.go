package csharp

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/general"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func apiRules() general.Rules { return general.Rules{Amend: amendForm, ImportLine: importLine} }

// amendForm knows that a ? on a result is nearly always a hint about null, and that
// async does not change a signature.
func amendForm(_ *general.Checker, _ model.Symbol, form *model.Form) {
	form.Head, form.Awaited = strings.ReplaceAll(form.Head, "?", ""), false
}

func importLine(c *general.Checker, s model.Symbol) string {
	if space := c.File(s.File).Namespace(s.Index); space != "" {
		return "using " + space + ";"
	}
	return ""
}
