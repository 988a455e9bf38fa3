package golang

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

func setting(key string) string { return settingIn(os.Getenv, key) }

// settingIn reads the environment, and then the file that `go env -w` writes.
func settingIn(getenv func(string) string, key string) string {
	value := getenv(key)
	if value != "" || getenv("GOENV") == "off" {
		return value
	}
	config, _ := os.UserConfigDir()
	data, _ := dep.ReadFile(cmp.Or(getenv("GOENV"), filepath.Join(config, "go", "env")))
	for line := range strings.Lines(string(data)) {
		if last, ok := strings.CutPrefix(line, key+"="); ok {
			value = strings.TrimSpace(last)
		}
	}
	return value
}

// private reports whether the user's settings keep a module from the public
// proxy or from the checksum database.
func private(c *dep.Client, name string) bool {
	return slices.ContainsFunc([]string{"GOPRIVATE", "GONOPROXY", "GONOSUMDB"}, func(key string) bool {
		return module.MatchPrefixPatterns(settingIn(c.Getenv, key), name)
	})
}

// registries tells apart private modules only: a public one is the same from every proxy.
func registries(c *dep.Client, name string) []string {
	if !private(c, name) {
		return nil
	}
	return []string{settingIn(c.Getenv, "GOPROXY")}
}

// environment pins the toolchain, and says when go may turn to a git host: for
// modules that the user's settings keep from every proxy, and never after a
// proxy's refusal, which would let any name send it to any host.
func environment(ctx context.Context, c *dep.Client, name string) ([]string, error) {
	env := []string{"GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=on", "GOFLAGS=-mod=mod", "GIT_TERMINAL_PROMPT=0"}
	// With a go.mod here, go looks no higher for one.
	if err := c.Write("go.mod", "module scratch\n"); err != nil {
		return nil, err
	}
	out, err := c.Run(ctx, env, "go", "env", "-json", "GOPROXY", "GONOPROXY")
	if err != nil {
		return nil, err
	}
	settings, err := dep.JSON[struct{ GOPROXY, GONOPROXY string }](out.Stdout)
	if out.ExitCode != 0 {
		return nil, dep.Failure("go", name, out.Stderr, nil)
	} else if err != nil || settings.GOPROXY == "" {
		return nil, dep.Unreadable("go", name, "`go env` gives no GOPROXY")
	}
	proxies, _, _ := strings.Cut(strings.Replace(","+settings.GOPROXY, "|direct", ",direct", 1), ",direct")
	proxies = strings.TrimPrefix(proxies, ",")
	switch direct := proxies == "" || module.MatchPrefixPatterns(settings.GONOPROXY, name); {
	case !direct:
		return append(env, "GOPROXY="+proxies, "GOVCS=*:off"), nil
	case c.NoGit:
		return nil, searchdocs.Errorf(searchdocs.TypeDiscovery, searchdocs.CodeRepoNotFound, "go is set to fetch %s from its repository, and not from a proxy", name).
			WithHint("Use --source auto or git, or change GOPROXY and GOPRIVATE.")
	}
	return env, nil
}
