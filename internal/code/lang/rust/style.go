package rust

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

func style() spec.Style {
	return spec.Style{
		KindNames:   map[model.Kind]string{model.Interface: "trait"},
		FolderFiles: []string{"mod", "lib"}, Entry: "lib.rs",
		MayReexport:    func(file string) bool { return strings.Count(file, "/") <= 2 },
		IsReexportLine: func(line string) bool { return strings.HasPrefix(line, "pub use ") },
	}
}
