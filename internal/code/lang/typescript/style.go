package typescript

import (
	"path"
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/lang/spec"
	"github.com/searchdocs/searchdocs/internal/code/lang/typescript/layout"
)

func style() spec.Style {
	return spec.Style{
		HasCopies: true, IsTranspiled: true, FolderFiles: []string{"mod", "lib"}, Entry: "index.*",
		MayReexport: func(file string) bool {
			return strings.Count(file, "/") < 2 || strings.HasPrefix(path.Base(file), "index.")
		},
		IsReexportLine: isReexportLine, IsDeclarations: layout.IsDeclarations, IsTyped: layout.IsTyped,
		WordsForTypes: []string{"typescript", "typings", ".d.ts"},
		Helpers: strings.Fields("__assign __read __values __spread __spreadArray __spreadValues __spreadProps __rest __extends __awaiter __generator " +
			"__export __exportStar __importDefault __importStar __createBinding __publicField __privateGet __privateSet __privateAdd __esModule"),
	}
}

// isReexportLine also knows what compilers and bundlers turn exports into.
func isReexportLine(line string) bool {
	return extract.HasAnyPrefix(line, "export {", "export *", "export type {") || strings.Contains(line, "defineProperty(exports") ||
		strings.HasPrefix(line, "exports.") && strings.HasSuffix(line, ";") || strings.Contains(line, ": () => ") && !strings.Contains(line, "{")
}
