package doctor

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/proc"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem"
)

// packageManager is the program that fetches one ecosystem's packages.
type packageManager struct {
	ecosystem searchdocs.Ecosystem
	// commands print its version. They are alternatives, best first.
	commands []string
}

func packageManagers() (all []packageManager) {
	for _, e := range searchdocs.Ecosystems() {
		all = append(all, packageManager{e, ecosystem.Probes(e)})
	}
	return all
}

// check runs the program, since version managers leave shims that do not work.
func (m packageManager) check(ctx context.Context) Check {
	const group = "package managers"
	var failures []string
	for _, command := range m.commands {
		words := strings.Fields(command)
		// Outside the project, whose files could make it fetch another toolchain.
		out, err := proc.Run(ctx, proc.Command{Name: words[0], Args: words[1:], Dir: os.TempDir(), Timeout: 20 * time.Second})
		switch {
		case searchdocs.HasCode(err, searchdocs.CodeToolMissing):
			failures = append(failures, "no "+words[0])
		case err != nil:
			failures = append(failures, err.Error())
		case out.ExitCode != 0:
			failures = append(failures, words[0]+" does not run: "+firstLine(out.Stderr))
		default:
			return Check{group, string(m.ecosystem), OK, firstLine(string(out.Stdout)), ""}
		}
	}
	return Check{group, string(m.ecosystem), Absent, failures[0], "Such packages then come only from installed copies and git."}
}

// firstLine drops colours too, which Maven writes even to a pipe.
func firstLine(output string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(ansi.Strip(output)), "\n")
	return text.Clip(strings.TrimSpace(line), 100)
}
