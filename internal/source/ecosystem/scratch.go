package ecosystem

import (
	"os"
	"path/filepath"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/disk"
)

// checkAbove refuses a scratch folder under settings that anyone on the machine
// could have left. Managers look upwards for these, and they can name programs to run.
func checkAbove(scratch string) error {
	var obeyed []string
	for _, rules := range table() {
		obeyed = append(obeyed, rules.Obeys...)
	}
	for dir := range disk.Upwards(filepath.Dir(scratch)) {
		if info, err := os.Stat(dir); err != nil || info.Mode()&os.ModeSticky == 0 { // not shared, as /tmp is
			continue
		}
		for _, name := range obeyed {
			if planted := filepath.Join(dir, name); disk.Exists(planted) {
				return searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeToolFailed, "a package manager would obey %s, which any user could have written", planted).
					WithHint("Remove it, or set TMPDIR to a folder of your own outside %s.", dir)
			}
		}
	}
	return nil
}
