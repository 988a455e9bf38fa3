package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

//go:embed typescript.js
var typeScriptQuery string

// typeScriptCompiler asks the compiler whose tsc is on the PATH, through node. It
// serves plain JavaScript too, with the settings that an editor would infer.
type typeScriptCompiler struct{}

func (typeScriptCompiler) References(ctx context.Context, project *model.Source, files []string) (found []reference, err error) {
	tsc, err := exec.LookPath("tsc")
	if err == nil {
		tsc, err = filepath.EvalSymlinks(tsc)
	}
	if err != nil {
		return nil, fmt.Errorf("install typescript, and put its tsc on the PATH: %w", err)
	}
	names, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	node := exec.CommandContext(ctx, "node", "-e", typeScriptQuery, filepath.Dir(filepath.Dir(tsc)), project.Dir)
	node.Dir, node.Stdin, node.Stderr = project.Dir, bytes.NewReader(names), os.Stderr
	printed, err := node.Output()
	if err != nil {
		return nil, fmt.Errorf("the TypeScript compiler failed: %w", err)
	}
	return found, json.Unmarshal(printed, &found)
}
