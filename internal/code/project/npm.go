package project

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"

	"github.com/searchdocs/searchdocs/internal/base/jsonc"
)

// These readers only list projects. The language's own folder reads what its
// imports need from the same files.

func readPackageJSON(p *Project, content []byte, _ ReadFunc) error {
	var manifest struct {
		Name       string
		Workspaces json.RawMessage
	}
	standard, err := jsonc.Standard(content)
	if err == nil {
		err = json.Unmarshal(standard, &manifest)
	}
	var workspaces struct{ Packages []string }
	if json.Unmarshal(manifest.Workspaces, &workspaces) != nil {
		_ = json.Unmarshal(manifest.Workspaces, &workspaces.Packages) // any other form names no members
	}
	p.Name, p.Members = manifest.Name, p.join(workspaces.Packages...)
	return err
}

func readPnpmWorkspace(p *Project, content []byte, _ ReadFunc) error {
	var workspace struct{ Packages []string }
	err := yaml.Unmarshal(content, &workspace)
	p.Members = p.join(workspace.Packages...)
	return err
}

func readTSConfig(_ *Project, content []byte, _ ReadFunc) error {
	_, err := jsonc.Parse(content)
	return err
}
