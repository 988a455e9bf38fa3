package project

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
)

func readGoMod(p *Project, content []byte, _ ReadFunc) error {
	p.Name = modfile.ModulePath(content)
	return nil
}

func readGoWork(p *Project, content []byte, _ ReadFunc) error {
	work, err := modfile.ParseWork(p.Manifest, content, nil)
	if err != nil {
		return err
	}
	for _, use := range work.Use {
		p.Members = append(p.Members, p.join(use.Path)...)
	}
	return nil
}

// readSetup assumes the usual layouts, since setup.py is a program.
func readSetup(p *Project, _ []byte, _ ReadFunc) error {
	p.Roots = p.join(".", "src", "lib")
	return nil
}

func readPyproject(p *Project, content []byte, _ ReadFunc) error {
	var manifest struct {
		Project struct {
			Name    string
			Scripts map[string]string
		}
		Tool struct {
			Poetry struct {
				Name     string
				Packages []struct{ From string }
			}
			Setuptools struct {
				PackageDir map[string]string `toml:"package-dir"`
			}
			UV struct{ Workspace struct{ Members []string } }
		}
	}
	p.Roots = p.join(".", "src", "lib")
	if err := toml.Unmarshal(content, &manifest); err != nil {
		return err
	}
	tool := manifest.Tool
	p.Name = cmp.Or(manifest.Project.Name, tool.Poetry.Name)
	p.Members = p.join(tool.UV.Workspace.Members...)
	p.Roots = append(p.Roots, p.join(tool.Setuptools.PackageDir[""])...)
	for _, pkg := range tool.Poetry.Packages {
		p.Roots = append(p.Roots, p.join(pkg.From)...)
	}
	for _, script := range slices.Sorted(maps.Values(manifest.Project.Scripts)) {
		module, _, _ := strings.Cut(script, ":")
		for _, root := range p.Roots {
			p.Entries = append(p.Entries, path.Join(root, strings.ReplaceAll(module, ".", "/")+".py"))
		}
	}
	return nil
}

// readCargo names the project as code does, and lists the library's root first.
func readCargo(p *Project, content []byte, _ ReadFunc) error {
	type target struct{ Name, Path string }
	var manifest struct {
		Package   struct{ Name string }
		Lib       target
		Bin       []target
		Workspace struct{ Members []string }
	}
	if err := toml.Unmarshal(content, &manifest); err != nil {
		return err
	}
	p.Name = strings.ReplaceAll(cmp.Or(manifest.Lib.Name, manifest.Package.Name), "-", "_")
	p.Members = p.join(manifest.Workspace.Members...)
	if p.Name != "" {
		p.Entries = p.join(cmp.Or(manifest.Lib.Path, "src/lib.rs"), "src/main.rs")
	}
	for _, bin := range manifest.Bin {
		p.Entries = append(p.Entries, p.join(bin.Path)...)
	}
	return nil
}

func readPOM(p *Project, content []byte, _ ReadFunc) error {
	var pom struct {
		Group       string   `xml:"groupId"`
		ParentGroup string   `xml:"parent>groupId"`
		Artifact    string   `xml:"artifactId"`
		Modules     []string `xml:"modules>module"`
	}
	if err := unmarshalXML(content, &pom); err != nil {
		return err
	}
	p.Name = cmp.Or(pom.Group, pom.ParentGroup) + ":" + pom.Artifact
	p.Members = p.join(pom.Modules...)
	return nil
}

// readGradle names the project after its folder, since the manifest is a program.
func readGradle(p *Project, _ []byte, _ ReadFunc) error {
	if p.Dir != "." {
		p.Name = path.Base(p.Dir)
	}
	return nil
}

func readCSProj(p *Project, content []byte, _ ReadFunc) error {
	var project struct {
		PackageID string `xml:"PropertyGroup>PackageId"`
		Usings    []struct {
			Include string `xml:",attr"`
		} `xml:"ItemGroup>Using"`
	}
	err := unmarshalXML(content, &project)
	p.Name = cmp.Or(project.PackageID, strings.TrimSuffix(path.Base(p.Manifest), ".csproj"))
	for _, using := range project.Usings {
		p.Usings = append(p.Usings, using.Include)
	}
	return err
}

// unmarshalXML ignores the declared encoding: the text is already decoded.
func unmarshalXML[T any](content []byte, into *T) error {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder.Decode(into)
}
