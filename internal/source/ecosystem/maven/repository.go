package maven

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

// centralID is the id of the repository that every POM inherits.
const centralID = "central"

// remote is a repository, as a POM spells it.
type remote struct {
	ID        string `xml:"id"`
	URL       string `xml:"url"`
	Releases  bool   `xml:"releases>enabled"`
	Snapshots bool   `xml:"snapshots>enabled"`
	// own marks one that the project chose, rather than the user or a downloaded parent.
	own bool
	// problem says why it cannot be asked.
	problem error
}

// central has no URL: mvn knows it.
func central() remote { return remote{ID: centralID, Releases: true} }

func (r remote) isCentral() bool { return r.ID == centralID && r.URL == "" && r.problem == nil }

// checked sets the problem of a repository that mvn cannot reach without an extension.
// Many builds spell out central, which only the form of its address tells from a chosen one.
func (r remote) checked(file string) remote {
	if address, err := url.Parse(r.URL); err == nil && strings.Trim(address.Path, "/") == "maven2" && disk.Fits(address.Host, "repo*.maven.*") {
		r.own = false
	}
	if r.URL == "" {
		r.problem = fmt.Errorf("%s computes the address of the repository %s", file, r.ID)
	} else if protocol, _, _ := strings.Cut(r.URL, ":"); !disk.Fits(protocol, "http", "https", "file") || strings.Contains(r.ID+r.URL, "${") {
		r.problem = fmt.Errorf("%s names the repository %s, which takes a plugin to reach", file, r.URL)
	}
	return r
}

// remotes is where a project's manager looks for a package, in order.
type remotes struct {
	list []remote
	// servers are the logins that the project supplies.
	servers []dep.Node
	// replacesSettings is set if the project's build does not use the user's mirrors.
	replacesSettings bool
	// missingParent is "group:artifact:version" of a POM that may name more repositories.
	missingParent string
	// problem says why the list is unknown.
	problem error
}

// remotesFor reads the project's files. Without a project there is only central.
func remotesFor(c *dep.Client, name string) remotes {
	f := &dep.Folder{Dir: c.Project.Dir}
	found := remotes{list: []remote{central()}}
	switch {
	case f.Dir == "":
	case disk.Exists(filepath.Join(f.Dir, manifestName)):
		if m, err := readProject(f, c.Getenv); err == nil {
			found = m.remotes()
		} else {
			found.problem = errors.New(cmp.Or(strings.Join(f.Warnings, "; "), err.Error()))
		}
	case len(disk.Match(f.Dir, "*.gradle", "*.gradle.kts")) > 0:
		found = readGradleBuild(f, c.Getenv).remotes(name)
	}
	return found
}

// remotes lists the repositories of the settings, the POM and its parents. The
// first of an id hides the others. A profile that may be active counts as active.
func (m model) remotes() remotes {
	var found remotes
	ofUser := map[string]bool{}
	for _, s := range m.settings {
		if ofUser[filepath.ToSlash(s.file)] = !s.ofProject; s.ofProject {
			found.servers = append(found.servers, s.All("servers", "server")...)
		}
	}
	found.replacesSettings, found.problem = m.ownSettings, m.settingsProblem
	seen := map[string]bool{}
	add := func(r remote) {
		if !seen[r.ID] {
			seen[r.ID], found.list = true, append(found.list, m.mirrored(r))
		}
	}
	for _, s := range m.sections {
		for _, entry := range s.All("repositories", "repository") {
			if s.active == dep.No {
				break
			}
			add(remote{
				ID: cmp.Or(m.expand(entry.Text("id")), "unnamed"), URL: m.expand(entry.Text("url")), own: !ofUser[s.file] && !strings.HasSuffix(s.file, ".pom"),
				Releases: m.expand(entry.Text("releases", "enabled")) != "false", Snapshots: m.expand(entry.Text("snapshots", "enabled")) != "false",
			}.checked(s.file))
		}
	}
	add(central())
	if errors.Is(m.gap, errNotDownloaded) {
		parent := m.poms[len(m.poms)-1].At("parent")
		found.missingParent = m.expand(parent.Text("groupId") + ":" + parent.Text("artifactId") + ":" + parent.Text("version"))
	}
	if found.missingParent == "" && m.gap != nil {
		found.problem = fmt.Errorf("a parent of %s may name repositories, and %w", m.poms[0].file, m.gap)
	}
	found.list = mergeMirrored(found.list)
	return found
}

// mirrored applies the mirrors of the project's settings. mvn is never handed
// those, as it would fetch the plugin that it runs from them.
func (m model) mirrored(r remote) remote {
	for _, fits := range []func(pattern string) bool{func(pattern string) bool { return pattern == r.ID }, r.fits} {
		for _, s := range m.settings {
			for _, mirror := range s.All("mirrors", "mirror") {
				if !fits(mirror.Text("mirrorOf")) {
					continue
				}
				if !s.ofProject {
					return r // mvn applies it
				}
				r.ID, r.URL, r.own, r.problem = cmp.Or(mirror.Text("id"), "default"), m.invocation.expand(mirror.Text("url")), true, nil
				if mirror.Text("blocked") == "true" {
					r.Releases, r.Snapshots = false, false
				}
				return r.checked(s.file)
			}
		}
	}
	return r
}

// fits reads a mirrorOf pattern.
func (r remote) fits(pattern string) bool {
	address, err := url.Parse(r.URL)
	external := err != nil || address.Scheme != "file" && address.Hostname() != "localhost" && address.Hostname() != "127.0.0.1"
	fits := false
	for part := range strings.SplitSeq(pattern, ",") {
		switch part = strings.TrimSpace(part); part {
		case r.ID, "!" + r.ID:
			return part == r.ID
		case "*":
			fits = true
		case "external:*", "external:http:*":
			fits = fits || external && (part == "external:*" || strings.HasPrefix(r.URL, "http:"))
		}
	}
	return fits
}

// mergeMirrored joins the repositories that share a mirror.
func mergeMirrored(list []remote) []remote {
	var all []remote
	for _, r := range list {
		if i := slices.IndexFunc(all, func(other remote) bool { return other.ID == r.ID }); i >= 0 {
			all[i].Releases, all[i].Snapshots = all[i].Releases || r.Releases, all[i].Snapshots || r.Snapshots
		} else {
			all = append(all, r)
		}
	}
	return all
}

// stages cuts the list after each of the project's own repositories. A stage is
// asked only if those before it lack the package, so that a private name does not
// go on to a public repository after a success, a refusal or an outage.
func (all remotes) stages(snapshot bool) [][]remote {
	var stages [][]remote
	var stage []remote
	for _, r := range all.list {
		if snapshot && !r.Snapshots || !snapshot && !r.Releases {
			continue
		}
		if r.own && len(stage) > 0 {
			stages, stage = append(stages, stage), nil
		}
		if stage = append(stage, r); r.own {
			stages, stage = append(stages, stage), nil
		}
	}
	if len(stage) > 0 {
		stages = append(stages, stage)
	}
	return stages
}

func registries(c *dep.Client, name string) []string {
	var addresses []string
	for _, r := range remotesFor(c, name).list {
		if r.URL != "" && r.Releases {
			addresses = append(addresses, r.ID+"::default::"+r.URL)
		}
	}
	return []string{strings.Join(addresses, ",")}
}

func private(c *dep.Client, name string) bool {
	all := remotesFor(c, name)
	return all.problem != nil || slices.ContainsFunc(all.list, func(r remote) bool { return r.own && r.Releases })
}
