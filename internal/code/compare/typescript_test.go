//go:build integration

package main

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func TestIntegrationTheSolverAgreesWithTheTypeScriptCompiler(t *testing.T) {
	dir := testkit.Folder(t, testkit.Files{
		".gitignore":                    "node_modules",
		"package.json":                  `{"name": "app"}`,
		"typed.ts":                      "import { Lamp } from 'kit';\nconst é = new Lamp();\né.dim({ level: 1 }).toString();\n",
		"plain.js":                      "const { Lamp } = require('kit');\nnew Lamp().dim();\n",
		"node_modules/kit/package.json": `{"name": "kit", "version": "1.0.0"}`,
		"node_modules/kit/index.d.ts":   "export class Lamp { dim(options?: { level: number }): this }\n",
	})
	var out strings.Builder
	testkit.OK(t, run(t.Context(), options{dir: dir, verbose: true}, &out))
	for _, want := range []string{"dependencies 8 100.00% (8)", "project 1 100.00% (1)"} {
		if !strings.Contains(text.Collapse(out.String()), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
