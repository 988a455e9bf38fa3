package gitpin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/files/classify"
)

// verdict is what a tag's commit says of the tag, from worst to best.
type verdict int

const (
	foreign   verdict = iota // not this package's
	skipped                  // a release that left this package at an earlier version
	plausible                // the manifest neither confirms nor refutes it
	confirmed                // the manifest states the tag's version
)

// judge weighs a tag against the manifests at its commit.
func (s *search) judge(ctx context.Context, t tag) (*survey, verdict, error) {
	at, err := s.survey(ctx, t.commit)
	if searchdocs.HasCode(err, searchdocs.CodeBranchNotFound) { // a tag may point at a tree or a blob
		return nil, foreign, nil
	} else if err != nil {
		return nil, foreign, err
	}
	if group, err := s.otherGroup(ctx, at); err != nil || group != "" && t.name != s.Tag {
		if s.regrouped.name == "" && t.kind >= shared {
			s.regrouped.name, s.regrouped.version = group+":"+artifact(s.Name), t.version
		}
		return at, foreign, err
	}
	var ok bool
	switch stated := at.version(); {
	case s.isPath():
		return at, s.judgeByFolder(at, t), nil
	case s.same(stated, t.version):
		return at, confirmed, nil
	case t.kind == named:
		ok = true
	case t.kind == partial && stated != "" && s.scheme.Compare(stated, t.version) < 0:
		return at, skipped, nil
	case t.kind < shared:
	case at.own == nil:
		ok, err = s.acceptUnnamed(ctx, at, t)
	case stated == "":
		ok = t.kind == short || !s.ownTags || s.leads(at)
	default:
		ok, err = s.acceptMismatch(ctx, at, t)
		if !ok && s.scheme.Compare(stated, t.version) < 0 {
			return at, skipped, err
		}
	}
	if ok {
		return at, plausible, err
	}
	return at, foreign, err
}

// leads reports whether the package is the one that the repository is about.
func (s *search) leads(at *survey) bool { return at.own.folder == "" || s.namesake() }

// acceptUnnamed decides for a commit where no manifest bears the package's name:
// either the package did not exist then, or the manifests cannot tell.
func (s *search) acceptUnnamed(ctx context.Context, at *survey, t tag) (bool, error) {
	switch {
	case s.Single:
		return true, nil
	case s.Name == "":
		return Holds(at.tree, s.Folder), nil
	case at.verifiable():
		return false, nil
	case t.kind == short || s.namesake():
		return true, nil
	case s.ownTags || !s.Unconfirmed && !Holds(at.tree, s.Folder):
		return false, nil
	case s.refs.Head == "":
		return true, nil
	}
	head, err := s.survey(ctx, s.refs.Head)
	if err != nil || head.own == nil {
		return err == nil, err
	}
	return Holds(at.tree, head.own.folder), nil // it was added, or only given its manifest, later
}

// acceptMismatch decides for a manifest that states another version than its
// tag. Some projects tag before or after the bump, and some never bump. But a
// tag whose version another package states is that package's.
func (s *search) acceptMismatch(ctx context.Context, at *survey, t tag) (bool, error) {
	if err := s.read(ctx, at, len(at.unread)); err != nil {
		return false, err
	}
	stated := at.version()
	if numbersOf(stated) == numbersOf(t.version) && !s.scheme.Prerelease(t.version) && s.leads(at) {
		return true, nil
	}
	if slices.ContainsFunc(at.read, func(m manifest) bool {
		return !s.isOwn(m) && !classify.IsSample(m.folder) && s.same(m.Version, t.version)
	}) {
		return false, nil
	}
	before, after := s.neighbours(t)
	notBefore := s.scheme.Compare(stated, before.version) >= 0 && (before.name != "" || majorOf(stated) == majorOf(t.version))
	notAfter := s.scheme.Compare(stated, after.version) <= 0 || after.name == "" && majorOf(stated) == majorOf(t.version)
	if notBefore && notAfter || numbersOf(stated) == numbersOf(t.version) {
		return true, nil
	}
	if s.ownTags && !s.leads(at) {
		return false, nil
	}
	other := before.commit
	if other == "" {
		other = after.commit
	}
	if other == "" {
		return s.leads(at), nil
	}
	neighbour, err := s.survey(ctx, other)
	return err == nil && neighbour.version() == stated, err
}

// neighbours returns the stable tags of t's family on either side of it.
func (s *search) neighbours(t tag) (before, after tag) {
	family := t.family()
	for _, other := range s.tags {
		if other.kind != t.kind || other.family() != family || s.scheme.Prerelease(other.version) {
			continue
		}
		switch order := s.scheme.Compare(other.version, t.version); {
		case order < 0 && (before.name == "" || s.scheme.Compare(other.version, before.version) > 0):
			before = other
		case order > 0 && (after.name == "" || s.scheme.Compare(other.version, after.version) < 0):
			after = other
		}
	}
	return before, after
}

// judgeByFolder follows the go command. go.mod states no version, but it must be in
// the folder that the tag names, and name the module.
func (s *search) judgeByFolder(at *survey, t tag) verdict {
	folder := strings.TrimSuffix(strings.TrimSuffix(t.prefix, "v"), "/")
	_, major := s.paths().SplitMajor(s.Name)
	fits := s.paths().FitsMajor(s.Name, t.version)
	hasManifest := slices.ContainsFunc(at.read, func(m manifest) bool { return m.folder == folder })
	switch {
	case at.own != nil && fits && (at.own.folder == folder || "/"+at.own.folder == strings.TrimSuffix("/"+folder, "/")+major):
		return confirmed
	case at.own != nil || t.kind != shared:
	case !s.ownTags && at.holdsImport(s.Name):
		return plausible
	case !hasManifest && !strings.HasPrefix(major, "/") && (fits || major == "") && (s.namesake() || !s.ownTags): // older than modules
		return plausible
	}
	return foreign
}

// accepted describes the commit of a tag that was judged to be the package's.
func (s *search) accepted(at *survey, t tag) Match {
	match := s.match(at, t.name, t.version)
	if stated := at.version(); stated != "" && !s.same(stated, t.version) {
		match.Warnings = append(match.Warnings, fmt.Sprintf("at the tag %s, the manifest of %s says %s", t.name, s.title(), stated))
	}
	return match
}

// versionAt returns the version that a tag named by the user stands for, if it
// is a release of the package.
func (s *search) versionAt(at *survey, name string) string {
	t, ok := s.split(name, s.classifier())
	stated := at.version()
	silent := stated == "" && t.kind >= shared && (at.own != nil || !at.verifiable() || s.Name == "")
	if !ok || t.kind != named && !s.same(stated, t.version) && !silent || s.isPath() && s.judgeByFolder(at, t) == foreign {
		return ""
	}
	return s.accepted(at, t).Version
}
